import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { SynapseSettings } from '@/lib/intake/connectors/factory/settings';
import { HOUR } from '@/lib/base/days';
import { applyConfigFile } from '@/lib/features/config-file/apply';
import { SourceInput, changeSource, removeSource } from '@/lib/intake/sources/save';
import { listSources } from '@/lib/intake/sources/status';
import { Draft, testDraft, testSource } from '@/lib/intake/sources/test-connection';
import { validate } from '@/lib/base/validate';
import { onBothDatabases } from '../databases';
import { snapshot } from '../snapshot';
import { company, connected } from '../sources';
import { CLIENT_SECRET } from '../stand-ins/entra';
import { estateOf } from '../stand-ins/estate';

const estate = estateOf({ ...company, since: new Date(company.now - 7 * HOUR) });
const withSettings = (source, settings) => ({ ...source, settings: { ...source.settings, ...settings } });

test('a Synapse token goes only to a host of its own audience', () => {
  const given = { workspace: 'Sales', credential: 'azure-cli' };
  expect(SynapseSettings.parse(given)).toMatchObject({
    address: 'https://sales.dev.azuresynapse.net',
    scope: 'https://dev.azuresynapse.net/.default',
  });
  expect(() => SynapseSettings.parse({ ...given, address: 'https://other.example' })).toThrow(
    /must be under/,
  );
});

onBothDatabases('setting up a source', (db, location) => {
  const change = (id, source) =>
    changeSource(db, COMMAND_LINE, id, validate(SourceInput, source), company.now);

  test('a service that hangs is reported in plain words', async () => {
    const { world, add } = await connected(db, { estate });
    const added = await add(world.source('adf'));
    const patience = new AbortController();
    vi.spyOn(AbortSignal, 'timeout').mockReturnValue(patience.signal);
    world.intercept = (_, answer) => (patience.abort(), answer());
    const failed = (await testSource(db, added.id ?? added)).filter(({ outcome }) => outcome === 'failed');
    vi.restoreAllMocks();
    expect(failed[0].detail).toContain('No answer came in time');
    expect(JSON.stringify(failed)).not.toMatch(/abort/i);
  });

  test('a secret is in no table and no status, even when the service quotes it', async () => {
    const { world, add, sync } = await connected(db, { estate });
    world.intercept = ({ error }) => error(400, 'BadRequest', `Did you mean ${CLIENT_SECRET}?`);
    const status = await sync(await add(world.source('adf')));
    expect(status.error).toContain('Did you mean');
    expect(JSON.stringify([status, await snapshot(db), await testSource(db, status.id)])).not.toContain(
      CLIENT_SECRET,
    );
  });

  test('a blank secret keeps the stored one, unless it would go to another host', async () => {
    const { world, add, clock } = await connected(db, { estate });
    const source = world.source('adf');
    const id = await add(source);
    await change(id, withSettings(source, { clientSecret: '', allowRerun: true }));
    expect((await testSource(db, id, clock))[0].outcome).toBe('passed');
    for (const host of ['authority', 'address']) {
      const moved = withSettings(source, { clientSecret: '', [host]: world.elsewhere });
      await expect(change(id, moved)).rejects.toThrow(
        'Client secret is needed again, because it would go to another host.',
      );
      await expect(async () => testDraft(db, validate(Draft, { ...moved, id }), clock)).rejects.toThrow(
        /another host/,
      );
    }
    expect(world.sentElsewhere).toEqual([]);
  });

  test('a secret can be entered anew after the key has changed', async () => {
    const { world, add, sync } = await connected(db, { estate });
    const source = world.source('adf', { historyDays: 1 });
    const id = await add(source);
    vi.stubEnv('FAILPATH_SECRET', 'x'.repeat(32));
    expect((await sync(id)).error).toMatch(/cannot be decrypted/);
    await change(id, source);
    expect((await sync(id)).state).toBe('current');
  });

  test('removing a source keeps what it fetched', async () => {
    const { world, add, sync } = await connected(db, { estate });
    const { id } = await sync(await add(world.source('synapse', { historyDays: 1 })));
    await removeSource(db, COMMAND_LINE, id);
    expect(await db.client.run.count()).toBeGreaterThan(0);
    expect(await db.client.sourceCursor.count()).toBe(0);
  });

  test.each([
    [{ credential: undefined }, /Sign in with is needed/],
    [{ credential: 'default' }, /must be client-secret, certificate, azure-cli or managed-identity/],
    [{ address: 'http://127.0.0.1:1' }, /Resource Manager address: must be an https address/],
    [{ factory: 'a/../b' }, /Factory name: must be the name alone/],
    [
      { subscriptionId: 'mine', resourceGroup: '' },
      /Resource group is needed; Subscription ID: must be a GUID/,
    ],
    [{ colour: 'red' }, /"colour" is not a setting/],
  ])('bad settings are named: %j', async (settings, message) => {
    const { world, add } = await connected(db, { estate });
    await expect(add(world.source('adf', settings))).rejects.toThrow(message);
  });

  describe('Test connection', () => {
    async function problems(kind, spoil, settings) {
      const { world, clock } = await connected(db, { estate });
      spoil(world);
      const checks = await testDraft(db, validate(Draft, world.source(kind, settings)), clock);
      expect(await db.client.run.count()).toBe(0);
      return checks
        .filter(({ outcome }) => outcome !== 'passed')
        .map(({ outcome, title, detail }) => `${outcome} ${title}: ${detail}`);
    }

    test.each(['fabric', 'adf', 'synapse'])('passes for %s with every right', async (kind) => {
      expect(await problems(kind, () => {})).toEqual([]);
    });

    test.each([
      ['fabric', 'tenant', /^failed List workspaces: .*Service principals can call Fabric public APIs/],
      ['fabric', 'activities', /^failed .*read activity runs: .*Viewer role/],
      ['fabric', 'definitions', /^note .*read definitions: .*Contributor/],
      ['adf', 'runs', /^failed Read runs: .*querypipelineruns\/action/],
      ['adf', 'activities', /^failed Read activity runs: .*queryactivityruns\/action/],
      ['adf', 'definitions', /^note Read definitions: .*Reader role/],
      ['adf', 'datasets', /^note Read datasets: .*datasets\/read/],
      ['adf', 'linkedservices', /^note Read linked services: .*linkedservices\/read/],
      ['synapse', 'runs', /^failed Read runs: .*Synapse Monitoring Operator/],
    ])('names what %s needs for %s', async (kind, right, first) => {
      expect((await problems(kind, (world) => world.denied.add(right)))[0]).toMatch(first);
    });

    test('tells a wrong name from a missing role', async () => {
      expect((await problems('adf', () => {}, { factory: 'other' }))[0]).toMatch(
        /Check the subscription, resource group and factory name/,
      );
    });
  });

  describe('a config file', () => {
    function apply(content) {
      const path = join(location.dataDir, 'sources.json');
      writeFileSync(
        path,
        typeof content === 'string' ? content : `\ufeff${JSON.stringify({ sources: content })}`,
      );
      return applyConfigFile(db, path, company.now);
    }
    const names = async () => (await listSources(db, company.now)).map(({ name }) => name);

    test('adds, changes and removes its own sources, and no others', async () => {
      const { world, add, clock } = await connected(db, { estate });
      vi.stubEnv('APP_SECRET', CLIENT_SECRET);
      writeFileSync(join(location.dataDir, 'secret.txt'), `${CLIENT_SECRET}\r\n`);
      await add({ ...world.source('synapse'), name: 'By hand' });
      const fabric = world.source('fabric', { clientSecret: { env: 'APP_SECRET' } });
      const adf = { ...world.source('adf', { clientSecret: { file: 'secret.txt' } }), name: 'Factory' };
      await apply([fabric, adf]);
      await apply([fabric, adf]);
      expect(await db.client.auditEntry.count({ where: { actor: 'config file' } })).toBe(2);
      const [, { id: fabricId }, { id }] = await listSources(db, company.now);
      for (const each of [fabricId, id])
        expect((await testSource(db, each, clock))[0].outcome).toBe('passed');
      await expect(removeSource(db, COMMAND_LINE, id)).rejects.toThrow(/Change it there/);

      await apply([{ ...adf, everyMinutes: 15 }]);
      expect(await listSources(db, company.now)).toMatchObject([
        { name: 'By hand' },
        { id, everyMinutes: 15, inConfigFile: true },
      ]);
    });

    test.each([
      [
        { clientSecret: CLIENT_SECRET },
        /sources.json: source "Fabric": clientSecret: must be .* not the secret itself$/,
      ],
      [{ clientSecret: { env: 'NOT_SET_ANYWHERE' } }, /NOT_SET_ANYWHERE is not set/],
      [{ clientSecret: { file: 'absent' } }, /clientSecret: cannot be read/],
      [{ clientSecret: { env: 'APP_SECRET' }, tenantId: undefined }, /source "Fabric": tenantId is needed/],
    ])('with a fault changes nothing: %j', async (settings, message) => {
      const { world } = await connected(db, { estate });
      vi.stubEnv('APP_SECRET', CLIENT_SECRET);
      const good = world.source('adf', { clientSecret: { env: 'APP_SECRET' } });
      await expect(apply([good, world.source('fabric', settings)])).rejects.toThrow(message);
      expect(await names()).toEqual([]);
    });

    test('that is not JSON is refused by line, without being quoted', async () => {
      await expect(apply('{\n"sources": [\n{"clientSecret": "hunter2",}]}')).rejects.toThrow(
        /sources.json: is not valid JSON at line 3$/,
      );
    });
  });
});
