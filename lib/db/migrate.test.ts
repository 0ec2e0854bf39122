import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diffSchemas } from '@/scripts/schema';
import { start } from '@/test/command';
import { DIALECTS, MIGRATIONS, placeFor } from '@/test/databases';
import { ask } from '@/test/faults/history';
import { program } from '@/test/programs/build';
import { until } from '@/test/wait';
import { getSqliteFile } from './connect';
import { getBackupsFolder } from './backup-shelf';
import { migrate } from './migrate';
import { countRows } from './transfer';

const migrator = program('migrator');
const SCHEMA = readFileSync(join(MIGRATIONS, '../schema.prisma'), 'utf8');

const CATALOG = {
  sqlite: `SELECT t.name AS a, c.name AS b, c.type || c."notnull" || c.pk || COALESCE(c.dflt_value, '') AS c
           FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'
           UNION SELECT tbl_name, name, sql FROM sqlite_schema WHERE type = 'index' ORDER BY 1, 2`,
  postgres: `SELECT table_name AS a, column_name AS b, concat(data_type, is_nullable, column_default) AS c
             FROM information_schema.columns WHERE table_schema = 'public'
             UNION SELECT tablename, indexname, indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1, 2`,
};

const FIRST = `CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept');`;
const SECOND = `INSERT INTO notes VALUES ('added');`;
const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT COUNT(*) FROM n;';

describe.each(DIALECTS)('migrations (%s)', (dialect) => {
  /** A folder of migrations with just these scripts. */
  function release({ dataDir }, ...scripts) {
    const folder = join(dataDir, 'migrations');
    cpSync(MIGRATIONS, folder, { recursive: true });
    // A backup of either database is made with SQLite's.
    for (const kind of [dialect, 'sqlite']) {
      for (const name of readdirSync(join(folder, kind))) rmSync(join(folder, kind, name));
      scripts.forEach((script, i) => writeFileSync(join(folder, kind, `000${i + 1}-test.sql`), script));
    }
    return folder;
  }
  const notes = async (place) => (await ask(place, 'SELECT text FROM notes')).map(({ text }) => text);

  test('the schema has no change that lacks a migration', async () =>
    expect(
      await diffSchemas(dialect, readFileSync(join(MIGRATIONS, 'latest.prisma'), 'utf8'), SCHEMA),
    ).toBeNull());

  test('replaying them all gives the schema', async () => {
    const [replayed, direct] = [await placeFor(dialect), await placeFor(dialect)];
    await migrate(replayed, MIGRATIONS);
    await migrate(direct, release(direct, await diffSchemas(dialect, null, SCHEMA)));
    const catalog = await ask(replayed, CATALOG[dialect]);
    expect(catalog.length).toBeGreaterThan(200);
    expect(catalog).toEqual(await ask(direct, CATALOG[dialect]));
  });

  test('three simultaneous starts apply each once', async () => {
    const place = await placeFor(dialect);
    const folder = release(place, FIRST, SECOND);
    const ended = await Promise.all([1, 2, 3].map(() => start(place, [...migrator, folder]).ended));
    expect(ended).toMatchObject(Array(3).fill({ code: 0, stderr: '' }));
    expect(await notes(place)).toEqual(['kept', 'added']);
  });

  test('a newer database or an edited migration is refused, and a failing one changes nothing', async () => {
    const place = await placeFor(dialect);
    await migrate(place, release(place, FIRST, SECOND));
    await expect(migrate(place, release(place, FIRST))).rejects.toThrow('newer Failpath');
    await expect(migrate(place, release(place, FIRST, `${SECOND} `))).rejects.toThrow(
      '0002-test.sql differs',
    );
    await expect(
      migrate(place, release(place, FIRST, SECOND, 'DELETE FROM notes;', 'NONSENSE;')),
    ).rejects.toThrow('syntax');
    expect(await notes(place)).toEqual(['kept', 'added']);
  });

  test('one that is killed half-way changes nothing, and the next start applies it', async () => {
    const place = await placeFor(dialect);
    await migrate(place, release(place, FIRST));
    // Each script ends in something that the test can see it waiting in.
    const [setting, wait, isStalled] =
      dialect === 'sqlite'
        ? [
            'SELECT 1;',
            `CREATE TABLE big AS SELECT zeroblob(40000000); ${ENDLESS}`,
            () => readFileSync(`${getSqliteFile(place.dataDir)}-wal`, { flag: 'a+' }).length > 1e6,
          ]
        : [
            'SET client_connection_check_interval = 50;',
            'SELECT pg_sleep(600);',
            async () =>
              (
                await ask(
                  place,
                  `SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()`,
                )
              ).length,
          ];
    const killed = start(place, [...migrator, release(place, FIRST, setting, `DELETE FROM notes; ${wait}`)]);
    await until(isStalled).finally(() => killed.child.kill('SIGKILL'));
    await killed.ended;
    expect(await notes(place)).toEqual(['kept']);
    await migrate(place, release(place, FIRST, SECOND));
    expect(await notes(place)).toEqual(['kept', 'added']);
  });

  test('a database is backed up before it is upgraded, in the format that it had', async () => {
    const place = await placeFor(dialect);
    await migrate(place, release(place, FIRST));
    await migrate(place, release(place, FIRST, `${SECOND} CREATE TABLE more (text TEXT);`));
    const backups = getBackupsFolder(place.dataDir);
    expect(readdirSync(backups)).toEqual(['before-0002-test.db']);
    expect(await countRows(join(backups, 'before-0002-test.db'))).toEqual({ notes: 1 });
  });

  test('the backup of an earlier upgrade is never lost, and a start that keeps failing fills no disk', async () => {
    const [place, emptied] = [await placeFor(dialect), await placeFor(dialect)];
    await migrate(place, release(place, FIRST));
    await migrate(place, release(place, FIRST, SECOND));
    // Someone goes back to the old version, and starts the new one again before restoring.
    const backups = getBackupsFolder(emptied.dataDir);
    cpSync(getBackupsFolder(place.dataDir), backups, { recursive: true });
    const empty = 'CREATE TABLE notes (text TEXT);';
    await migrate(emptied, release(emptied, empty));
    for (let tries = 3; tries--;)
      await expect(migrate(emptied, release(emptied, empty, 'NONSENSE;'))).rejects.toThrow('syntax');
    expect(await countRows(join(backups, 'before-0002-test.db'))).toEqual({ notes: 0 });
    const kept = await Promise.all(readdirSync(backups).map((name) => countRows(join(backups, name))));
    expect(kept.map(({ notes }) => notes).sort()).toEqual([0, 0, 1]);
  });

  test('one that cannot be backed up is not upgraded, unless that backup is turned off', async () => {
    const place = await placeFor(dialect);
    await migrate(place, release(place, FIRST));
    writeFileSync(getBackupsFolder(place.dataDir), 'a file in the way');
    await expect(migrate(place, release(place, FIRST, SECOND))).rejects.toThrow('was not upgraded');
    expect(await notes(place)).toEqual(['kept']);
    await migrate({ ...place, skipsUpgradeBackup: true }, release(place, FIRST, SECOND));
    expect(await notes(place)).toEqual(['kept', 'added']);
  });
});
