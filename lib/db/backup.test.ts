import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storeValue } from '@/lib/store/loaders/settings';
import { DIALECTS, MIGRATIONS, databaseFor, onBothDatabases } from '@/test/databases';
import { incidentsOf, load } from '@/test/estate';
import { fillSampleInstall } from '@/test/sample-install';
import { snapshot } from '@/test/snapshot';
import { row, run } from '@/test/wire';
import { restoreBackup, writeBackup } from './backup';
import { withSqlite } from './drivers';
import { countRows } from './transfer';

onBothDatabases('backups', (db, location) => {
  const pathOf = (name) => join(location.dataDir, name);

  test('every table comes back whole in either database, which then carries on', async () => {
    await fillSampleInstall(db);
    const credential = {
      id: 'c',
      name: 'Company',
      settings: {},
      secrets: { clientSecret: 'v1.a.b.c' },
      hosts: [],
    };
    await db.write((tx) => tx.client.credential.create({ data: { ...credential, createdAt: new Date() } }));
    const [rows, incidents] = [await snapshot(db), await incidentsOf(db)];
    const written = await writeBackup(location, pathOf('whole.db'), MIGRATIONS);
    expect(written.rows).toBe(Object.values(rows).flat().length);
    expect(statSync(pathOf('whole.db')).mode & 0o077).toBe(0);

    for (const dialect of DIALECTS) {
      const target = await databaseFor(dialect);
      await target.db.write((tx) => storeValue(tx, 'replaced', {}));
      expect(await restoreBackup(target, pathOf('whole.db'), MIGRATIONS)).toEqual({
        rows: written.rows,
        key: null,
      });
      expect(await snapshot(target.db)).toEqual(rows);
      expect(await incidentsOf(target.db)).toEqual(incidents);
      await load(target.db, [run('next', 'Failed')], [row('next', 'New step', 1, { error: 'New' })]);
      expect(await incidentsOf(target.db)).toHaveLength(incidents.length + 1);
    }
  });

  test('one taken during writes shows a single moment', async () => {
    let writing = true;
    const writes = (async () => {
      for (let i = 0; writing; i++) {
        await db.write(async (tx) => {
          await tx.client.definition.create({ data: { hash: String(i), content: {} } });
          await storeValue(tx, String(i), {});
        });
        await new Promise(setImmediate);
      }
    })();
    await db.write(async () => {});
    await writeBackup(location, pathOf('busy.db'), MIGRATIONS).finally(() => (writing = false));
    await writes;
    const counts = await countRows(pathOf('busy.db'));
    expect(counts.Definition).toBeGreaterThan(0);
    expect(counts.Setting).toBe(counts.Definition);
  });

  test('a file that is missing, foreign, cut short or newer is refused, and nothing is lost', async () => {
    await db.write((tx) => storeValue(tx, 'kept', {}));
    await writeBackup(location, pathOf('newer.db'), MIGRATIONS);
    await expect(writeBackup(location, pathOf('newer.db'), MIGRATIONS)).rejects.toThrow('already exists');
    writeFileSync(pathOf('text.db'), 'Not a database, though long enough to look like the start of one.');
    writeFileSync(pathOf('short.db'), readFileSync(pathOf('newer.db')).subarray(0, 100_000));
    await withSqlite(pathOf('newer.db'), {}, (file) =>
      file.exec(`INSERT INTO _migrations VALUES ('9999-next.sql', '')`),
    );

    const reasons = {
      'none.db': 'does not exist',
      'text.db': 'not a whole',
      'short.db': 'not a whole',
      'newer.db': 'newer Failpath',
    };
    for (const [name, reason] of Object.entries(reasons))
      await expect(restoreBackup(location, pathOf(name), MIGRATIONS)).rejects.toThrow(reason);
    expect(await db.client.setting.count()).toBe(1);
    expect(existsSync(pathOf('none.db'))).toBe(false);
  });
});
