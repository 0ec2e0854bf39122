import { cpSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connect, sqliteFile } from '@/lib/db/connect';
import { migrate } from '@/lib/db/migrate';
import { importTables } from '@/lib/db/transfer';
import { judgePending, rebuild } from '@/lib/ingest/judge';
import { hasPending } from '@/lib/ingest/pending';
import { adoptRules } from '@/lib/ingest/rules-version';
import { storeValue } from '@/lib/settings/settings';
import { DIALECTS, MIGRATIONS, newLocation, placeFor } from '../databases';
import { snapshot } from '../snapshot';
import { answersOf, currentFormat, storeInstall } from './stored-install';

const released = readdirSync(import.meta.dirname).flatMap((name) => /^(\d+)\.db\.gz$/.exec(name)?.[1] ?? []);

let today;
beforeAll(async () => {
  today = await newLocation('sqlite');
  await storeInstall(today.dataDir, today.dataDir);
});
afterAll(() => today.remove());

describe.each(DIALECTS)('upgrades (%s)', (dialect) => {
  /** Puts a stored install in a database as its own release left it, then starts as today's does. */
  async function open(folder, format) {
    const place = await placeFor(dialect);
    const file = sqliteFile(place.dataDir);
    writeFileSync(file, gunzipSync(readFileSync(join(folder, `${format}.db.gz`))));
    if (dialect === 'postgres') {
      const then = join(place.dataDir, 'migrations');
      for (const name of readdirSync(join(MIGRATIONS, dialect)).sort().slice(0, format))
        cpSync(join(MIGRATIONS, dialect, name), join(then, dialect, name));
      await migrate(place, then);
      await importTables(place, file);
    }
    await migrate(place, MIGRATIONS);
    const db = connect(place);
    onTestFinished(() => db.close());
    const { rows, ...answers } = JSON.parse(readFileSync(join(folder, `${format}.json`), 'utf8'));
    return { db, rows, answers };
  }

  test.each([...released, 'of today'])('format %s opens whole', async (name) => {
    const { db, rows, answers } = await (released.includes(name)
      ? open(import.meta.dirname, Number(name))
      : open(today.dataDir, currentFormat()));
    const tables = await snapshot(db);
    for (const [table, count] of Object.entries(rows))
      expect(tables[table]?.length ?? 0, table).toBeGreaterThanOrEqual(count);
    expect(await answersOf(db)).toEqual(answers);
    await rebuild(db);
    expect(await answersOf(db)).toEqual(answers);
  });

  test('new rules judge everything again, and decisions stay with their incidents', async () => {
    const { db, answers } = await open(today.dataDir, currentFormat());
    await adoptRules(db);
    expect(await hasPending(db)).toBe(false);

    // As older rules would have left it: other signatures, and so other keys.
    await db.write(async (tx) => {
      await storeValue(tx, 'rules', { version: 0 });
      await tx.client
        .$executeRaw`UPDATE "Incident" SET "key" = 'old' || "key", "signature" = 'old' || "signature"`;
      await tx.client
        .$executeRaw`UPDATE "Occurrence" SET "id" = 'old' || "id", "signature" = 'old' || "signature"`;
      await tx.client.$executeRaw`UPDATE "RunCause" SET "occurrenceId" = 'old' || "occurrenceId"`;
    });
    const events = await db.client.incidentEvent.count();
    await adoptRules(db);
    expect(await answersOf(db)).toEqual(answers);
    await judgePending(db);
    expect(await db.client.occurrence.count({ where: { id: { startsWith: 'old' } } })).toBe(0);
    expect(await answersOf(db)).toEqual(answers);
    expect(await db.client.incidentEvent.count()).toBe(events);
  });
});
