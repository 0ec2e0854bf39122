import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '@/lib/db/connect';
import { migrate } from '@/lib/db/migrate';
import { listSources } from '@/lib/intake/sources/status';
import { DIALECTS, MIGRATIONS, placeFor } from '@/test/databases';
import { ask } from '@/test/faults/history';

test.each(DIALECTS)(
  "the sources that format 1 took from the file are still the file's (%s)",
  async (dialect) => {
    const place = await placeFor(dialect);
    const then = join(place.dataDir, 'migrations');
    cpSync(MIGRATIONS, then, {
      recursive: true,
      filter: (path) => !/\.sql$/.test(path) || /0001-[^/\\]*$/.test(path),
    });
    await migrate(place, then);
    const now = new Date();
    for (const [name, fileHash] of [
      ['filed', "'a hash'"],
      ['typed', 'NULL'],
    ])
      await ask(
        place,
        `INSERT INTO "Source" ("id", "name", "kind", "settings", "secrets", "hosts", "target", "everyMinutes", "paused", "fileHash",
            "createdAt", "dueAt", "forced", "notes", "progress", "workspaces", "rejectedCount", "rejected")
          VALUES ('${name}', '${name}', 'adf', '{}', '{}', '[]', '', 5, FALSE, ${fileHash}, '${now.toISOString()}', '${now.toISOString()}',
            FALSE, '[]', '[]', '[]', 0, '[]') RETURNING "id"`,
      );
    await migrate(place, MIGRATIONS);
    const db = connect(place);
    onTestFinished(() => db.close());
    expect(await listSources(db, now)).toMatchObject([{ inConfigFile: true }, { inConfigFile: false }]);
    expect(await db.client.fileEntry.findMany()).toEqual([
      { section: 'sources', id: 'filed', adopted: false, places: {} },
    ]);
  },
);
