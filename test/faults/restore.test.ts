import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeBackup } from '@/lib/db/backup';
import { whileHolding } from '@/lib/db/hold';
import { migrate } from '@/lib/db/migrate';
import { failpath, startFailpath } from '../command';
import { DIALECTS, MIGRATIONS, databaseFor, placeFor } from '../databases';
import { load } from '../estate';
import { until } from '../wait';
import { ask, history } from './history';
import { serveFor } from './server';

const REFUSED = { code: 2, stderr: expect.stringContaining('is using this database') };

const HOLDERS = `FROM pg_locks l JOIN pg_database d ON d.oid = l.database
  WHERE locktype = 'advisory' AND objid = 2 AND datname = current_database()`;

describe.each(DIALECTS)('a restore (%s)', (dialect) => {
  async function prepare() {
    const { db, ...place } = await databaseFor(dialect);
    const file = join(place.dataDir, 'empty.db');
    await writeBackup(place, file, MIGRATIONS);
    await load(db, history('later', 10));
    return { db, place, restore: () => failpath(place, 'restore', file, '--replace') };
  }

  test('of the backup from before an upgrade gives its data, though the database must be upgraded first', async () => {
    const [lost, emptied] = [await placeFor(dialect), await placeFor(dialect)];
    const released = join(lost.dataDir, 'released');
    cpSync(join(MIGRATIONS, dialect, '0001-initial.sql'), join(released, dialect, '0001-initial.sql'));
    for (const place of [lost, emptied]) await migrate(place, released);
    await ask(lost, `INSERT INTO "Setting" ("key", "value") VALUES ('kept', '{}') RETURNING "key"`);
    await migrate(lost, MIGRATIONS);
    const backups = join(emptied.dataDir, 'backups');
    cpSync(join(lost.dataDir, 'backups'), backups, { recursive: true });
    expect(await failpath(emptied, 'restore', join(backups, readdirSync(backups)[0]))).toMatchObject({
      code: 0,
    });
    expect(await ask(emptied, `SELECT 1 FROM "Setting" WHERE "key" = 'kept'`)).toHaveLength(1);
  });

  test('is refused beside a worker until that is killed, and clears what a killed restore left', async () => {
    const { db, place, restore } = await prepare();
    const worker = startFailpath(place, ['worker']);
    onTestFinished(() => void worker.child.kill('SIGKILL'));
    await until(() => db.client.job.count());
    if (dialect === 'postgres') {
      const [{ pid }] = await ask(place, `SELECT pid, pg_terminate_backend(pid) ${HOLDERS}`);
      await until(async () => (await ask(place, `SELECT 1 ${HOLDERS} AND pid <> ${pid}`)).length);
    }
    expect(await restore()).toMatchObject(REFUSED);
    expect(await db.client.run.count()).toBe(10);

    worker.child.kill('SIGKILL');
    await worker.ended;
    // As a restore leaves them when it is killed while it copies.
    const backups = join(place.dataDir, 'backups');
    for (const folder of [backups, join(place.dataDir, 'restoring-aB3dE9')]) mkdirSync(folder);
    for (const name of ['../restoring-aB3dE9/backup.db', 'before-restore-1Z.db.partial-wal', 'mine.partial'])
      writeFileSync(join(backups, name), '');
    expect(await restore()).toMatchObject({ code: 0 });
    expect(await db.client.run.count()).toBe(0);
    expect(readdirSync(place.dataDir).join()).not.toContain('restoring');
    expect(readdirSync(backups)).toEqual([expect.stringMatching(/^before-restore-\w+\.db$/), 'mine.partial']);
  });

  test('is refused beside an idle server that has no worker', async () => {
    const { place, restore } = await prepare();
    await serveFor(place, '', {}, ['--no-worker']);
    expect(await restore()).toMatchObject(REFUSED);
  });

  test('keeps a worker from starting', async () => {
    const { place } = await prepare();
    expect(await whileHolding(place, 'alone', () => failpath(place, 'worker'))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('A restore is replacing this database'),
    });
  });
});
