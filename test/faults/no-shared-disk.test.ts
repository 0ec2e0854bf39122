import { cpSync, existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { migrate } from '@/lib/db/migrate';
import { getImport } from '@/lib/intake/files/import-history';
import { startFailpath } from '../command';
import { DIALECTS, MIGRATIONS, databaseFor, placeFor } from '../databases';
import { startManagedIdentity } from '../stand-ins/managed-identity';
import { startOneLake } from '../stand-ins/one-lake';
import { until } from '../wait';
import { ask } from './history';
import { adminToken, serveFor } from './server';

const example = (name) => readFileSync(join(import.meta.dirname, '../../examples/failure-logs', name));

describe.runIf(DIALECTS.includes('postgres'))('containers with no disk in common', () => {
  let storage, identity, env;
  beforeAll(async () => {
    [storage, identity] = await Promise.all([startOneLake(), startManagedIdentity()]);
    env = { ...identity.env, FAILPATH_STORAGE_URL: storage.workspace, FAILPATH_SECRET: 'k'.repeat(64) };
  });
  afterAll(() => Promise.all([storage.close(), identity.close()]));

  /** Runs a command on the same database, with a data folder of its own. */
  async function startElsewhere({ databaseUrl }, ...args) {
    const { dataDir } = await placeFor('sqlite');
    return startFailpath({ dataDir, databaseUrl }, args, env);
  }
  const runElsewhere = async (...args) => (await startElsewhere(...args)).ended;

  async function listBlobs(prefix) {
    const names = [];
    for await (const { name } of storage.container.listBlobsFlat({ prefix })) names.push(name);
    return names;
  }

  test('an upload waits encrypted in the container until a worker has read it', async () => {
    const { db, ...place } = await databaseFor('postgres');
    const token = await adminToken(db);
    const server = await serveFor(place, token, env, ['--no-worker']);
    const { id } = await (await server.send('POST', '/api/v1/imports', {})).json();
    // More than one block, and a format that is read from its end.
    const line = `r1,pl_a,Load,A plain message,${'-'.repeat(50_000)}\n`;
    const padded = `run_id,pipeline,activity,error_message,filler\n${line.repeat(100)}`;
    const files = { 'a.csv': padded, 'b.parquet': example('ops_pipeline_failures.parquet'), 'c.csv': '' };
    for (const [path, body] of Object.entries(files)) {
      const headers = { authorization: `Bearer ${token}` };
      const url = `${server.url}/api/v1/imports/${id}/files?path=${path}`;
      expect(await (await fetch(url, { method: 'POST', headers, body })).json()).toEqual({
        size: body.length,
      });
    }
    await server.send('POST', `/api/v1/imports/${id}/start`);
    const waiting = await listBlobs('uploads/');
    expect(waiting).toHaveLength(3);
    for (const name of waiting)
      expect((await storage.container.getBlobClient(name).downloadToBuffer()).includes('plain')).toBe(false);
    expect(existsSync(join(place.dataDir, 'uploads'))).toBe(false);

    const worker = await startElsewhere(place, 'worker');
    onTestFinished(async () => void (worker.child.kill(), await worker.ended));
    await until(() => db.client.import.count({ where: { state: { in: ['done', 'failed'] } } }));
    expect((await getImport(db, id)).files).toMatchObject([
      { rowCount: 100, error: null },
      { rowCount: 2, error: null },
      { rowCount: 0 },
    ]);
    expect(await listBlobs('uploads/')).toEqual([]);
  });

  test('the backup before an upgrade outlives its container, and no upgrade goes without it', async () => {
    const place = await placeFor('postgres');
    const released = join(place.dataDir, 'released');
    cpSync(join(MIGRATIONS, 'postgres/0001-initial.sql'), join(released, 'postgres/0001-initial.sql'));
    await migrate(place, released);
    await ask(place, `INSERT INTO "Setting" ("key", "value") VALUES ('kept', '{}')`);

    identity.audience = 'https://vault.azure.net';
    expect(await runElsewhere(place, 'user', 'list')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/was not upgraded.*Storage Blob Data Contributor/),
    });
    expect(await ask(place, 'SELECT name FROM _migrations')).toHaveLength(1);

    identity.audience = undefined;
    const { file } = JSON.parse((await runElsewhere(place, 'backup', '--json')).stdout);
    const before = `backups/before-${readdirSync(join(MIGRATIONS, 'postgres')).sort()[1].replace('.sql', '.db')}`;
    expect(await listBlobs('backups/')).toEqual([before, file.replace(`${storage.workspace}/`, '')]);

    const { db, ...another } = await databaseFor('postgres');
    expect(await runElsewhere(another, 'restore', `${storage.workspace}/${before}`)).toMatchObject({
      code: 0,
    });
    expect(await db.client.setting.count({ where: { key: 'kept' } })).toBe(1);
    expect((await runElsewhere(another, 'restore', `${storage.workspace}/no.db`)).stderr).toContain(
      'BlobNotFound',
    );

    const download = (name) => storage.container.getBlobClient(name).downloadToBuffer();
    const [first, emptied] = [await download(before), await placeFor('postgres')];
    await migrate(emptied, released);
    expect(await runElsewhere(emptied, 'user', 'list')).toMatchObject({ code: 0 });
    const [earlier] = await listBlobs(before.replace('.db', '-earlier-'));
    expect([first.equals(await download(earlier)), first.equals(await download(before))]).toEqual([
      true,
      false,
    ]);
  });
});
