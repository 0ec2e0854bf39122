import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { connect } from '@/lib/db/connect';
import { migrate } from '@/lib/db/migrate';
import { MIGRATIONS, newLocation } from './databases';
import { newDeltaTable } from './delta';
import { adminToken, serveFor } from './faults/server';
import { startEntra } from './stand-ins/entra';
import { startOneLake, storageToken } from './stand-ins/one-lake';
import { until } from './wait';

// The web server tests a connection and the worker syncs it, each from a bundle of its own with the drivers packed in.
it('reads OneLake and reaches for SQL Server from the built program', async () => {
  const [lake, entra, location] = await Promise.all([
    startOneLake(),
    startEntra({ mint: storageToken }),
    newLocation('sqlite'),
  ]);
  const hangsUp = createServer((socket) => socket.once('data', () => socket.destroy()));
  await once(hangsUp.listen(0, '127.0.0.1'), 'listening');
  await migrate(location, MIGRATIONS);
  const db = connect(location);
  onTestFinished(() =>
    Promise.all([lake.close(), entra.close(), hangsUp.close(), db.close()]).then(location.remove),
  );
  const server = await serveFor(location, await adminToken(db));

  const table = newDeltaTable({ pipeline_run_id: 'string', failed_activity: 'string' });
  table.append([{ pipeline_run_id: 'r1', failed_activity: 'Load' }]);
  const address = await lake.upload(table.folder, 'Ops.Lakehouse/Tables/failures');
  const sql = { server: '127.0.0.1', port: hangsUp.address().port, database: 'ops', table: 'failures' };

  async function add(kind, more) {
    const source = { name: kind, kind, settings: { ...entra.settings, ...more } };
    expect((await server.send('POST', '/api/v1/sources', source)).ok).toBe(true);
    return (await server.send('POST', '/api/v1/sources/test', source)).text();
  }
  expect(await add('onelake', { address })).toContain('Read 1 row as a sample');
  expect(await add('sql', sql)).toContain("Check the server's name and port");

  await until(async () => (await db.client.source.count({ where: { lastTryAt: { not: null } } })) === 2);
  expect(await db.client.source.findMany({ orderBy: { name: 'asc' } })).toMatchObject([
    { error: null },
    { error: expect.stringContaining("Check the server's name and port") },
  ]);
  expect(await db.client.logEntry.findMany()).toMatchObject([{ runId: 'r1', step: 'Load' }]);
});
