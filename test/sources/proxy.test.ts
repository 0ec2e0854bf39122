import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startFailpath } from '../command';
import { databaseFor } from '../databases';
import { newDeltaTable } from '../delta';
import { startProxy } from '../proxy';
import { company } from '../sources';
import { CLIENT_SECRET, startEntra } from '../stand-ins/entra';
import { estateOf } from '../stand-ins/estate';
import { startOneLake, storageToken } from '../stand-ins/one-lake';
import { startServices } from '../stand-ins/services';

test('sources sign in and read through HTTPS_PROXY, unless NO_PROXY names their host', async () => {
  const [world, lake, entra, { dataDir }] = await Promise.all([
    startServices(estateOf(company, company.now)),
    startOneLake(),
    startEntra({ mint: storageToken }),
    databaseFor('sqlite'),
  ]);
  onTestFinished(() => Promise.all([world.close(), lake.close(), entra.close()]));
  const table = newDeltaTable({ pipeline_run_id: 'string', failed_activity: 'string' });
  table.append([{ pipeline_run_id: 'r1', failed_activity: 'Load' }]);
  const address = await lake.upload(table.folder, 'Ops.Lakehouse/Tables/failures');

  const secret = { clientSecret: { env: 'APP_SECRET' } };
  const sources = [
    ...['fabric', 'adf', 'synapse'].map((kind) => world.source(kind, secret)),
    { name: 'Log', kind: 'onelake', settings: { ...entra.settings, ...secret, address } },
  ];
  const file = join(dataDir, 'sources.json');
  writeFileSync(file, JSON.stringify({ sources }));
  const hosts = sources
    .flatMap(({ settings }) => [settings.authority, settings.address])
    .map((url) => new URL(url).host);
  const proxy = await startProxy(hosts);
  const testWith = (NO_PROXY) =>
    startFailpath({ dataDir }, ['sync', '--test'], {
      FAILPATH_SOURCES: file,
      APP_SECRET: CLIENT_SECRET,
      HTTPS_PROXY: proxy.address,
      NO_PROXY,
    }).ended;

  expect(await testWith('127.0.0.1')).toMatchObject({ code: 0 });
  expect(proxy.asked).toEqual(new Set());
  expect(await testWith('example.com')).toMatchObject({ code: 0 });
  expect(proxy.asked).toEqual(new Set(hosts));
});
