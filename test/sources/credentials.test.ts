import { X509Certificate } from 'node:crypto';
import dns from 'node:dns';
import { expect, test, vi } from 'vitest';
import { COMMAND_LINE as admin } from '@/lib/auth/rights';
import { DAY } from '@/lib/base/days';
import { validate } from '@/lib/base/validate';
import { changeAlertSettings } from '@/lib/features/alerts/messages/settings';
import { Choice, connectPlaces } from '@/lib/intake/credentials/connect';
import { discoverPlaces } from '@/lib/intake/credentials/discover';
import { listExpiries } from '@/lib/intake/credentials/expiry';
import { listCredentials } from '@/lib/intake/credentials/list';
import { addCredential, changeCredential, removeCredential } from '@/lib/intake/credentials/save';
import { testCredential } from '@/lib/intake/credentials/test-credential';
import { removeSource } from '@/lib/intake/sources/save';
import { listSources } from '@/lib/intake/sources/status';
import { testDraft } from '@/lib/intake/sources/test-connection';
import { serverCertificate } from '../certificate';
import { makeWideEstate } from '../credentials';
import { onSqlite } from '../databases';
import { snapshot } from '../snapshot';
import { connected } from '../sources';
import { CLIENT_SECRET } from '../stand-ins/entra';

const SHARED = { credential: 'shared', sharedCredential: 'Company' };

onSqlite('shared credentials', (db) => {
  async function share(counts = { factories: 2, fabric: 2 }, settings = {}) {
    const kit = await connected(db, { estate: makeWideEstate(counts) });
    const { world, clock } = kit;
    const id = await addCredential(db, admin, world.credential(settings), clock.now());
    const discover = () => discoverPlaces(db, id, clock);
    const connect = (places, more) =>
      connectPlaces(db, admin, id, validate(Choice, { places, ...more }), clock.now());
    return {
      ...kit,
      id,
      discover,
      connect,
      change: (more, name = 'Company') =>
        changeCredential(db, admin, id, { ...world.credential(more), name }, clock.now()),
      async connectAll() {
        const { azure, fabric } = await discover();
        return connect([...azure.found, ...fabric.found]);
      },
      listStates: async () => (await listSources(db, clock.now())).map(({ state }) => state),
    };
  }

  test('lists are paged to their end, waiting as long as each service asks', async () => {
    const { world, discover } = await share({ factories: 16, synapse: 2, fabric: 5 });
    Object.assign(world, { pageSize: 1, emptyPages: true });
    // Each query takes a while, so less than the whole window is left when the quota runs out.
    world.intercept = ({ service }, answer) => (service === 'adf' && world.clock.advance(200), answer());
    const { azure, fabric } = await discover();
    expect([azure, fabric]).toMatchObject(Array(2).fill({ complete: true, problem: null }));
    expect([...azure.found, ...fabric.found].map(({ name }) => name)).toEqual(
      world.estate.map(({ name }) => name),
    );
    expect(azure.found.at(-1)).toMatchObject({ kind: 'synapse', source: null });
    const asked = world.requests(/ResourceGraph/);
    expect(asked.filter(({ status }) => status === 429)).toEqual([asked[15]]);
    expect(asked[16].at - asked[15].at).toBe(2200);
  });

  const withBody = (change) => (reply) => ({ ...reply, body: { ...reply.body, ...change } });
  test.each([
    ['a refusal', () => ({ status: 403 }), 2, /^The service answered 403/],
    ['a long throttle', () => ({ status: 429, headers: { 'retry-after': '600' } }), 2, /throttling/],
    ['a fault', () => ({ status: 500 }), 2, /answered 500/],
    ['a proxy’s page', () => ({ body: '<html>Sign in</html>' }), 2, /not a list/],
    ['a cut list', withBody({ resultTruncated: 'true' }), 4, /cut the list short/],
    ['fewer than were counted', withBody({ totalRecords: 9 }), 4, /counted 9, but gave only 4/],
    ['a token that repeats', withBody({ $skipToken: btoa('{"offset":2}') }), 4, /same page token/],
    ['an odd entry', withBody({ data: [{ id: '/odd' }], totalRecords: 3 }), 2, /1 entry had no ID/],
    [
      'too many subscriptions',
      (reply) => ({ ...reply, headers: { 'x-ms-tenant-subscription-limit-hit': 'true' } }),
      4,
      /more subscriptions/,
    ],
  ])(
    'after %s on its second page, Azure’s list says that it is not whole',
    async (_, spoil, kept, problem) => {
      const { world, discover } = await share({ factories: 4, fabric: 1 });
      world.pageSize = 2;
      world.intercept = ({ text }, answer) => (text.includes('$skipToken') ? spoil(answer()) : answer());
      const { azure, fabric } = await discover();
      expect(azure).toMatchObject({ complete: false, problem: expect.stringMatching(problem) });
      expect(azure.found).toHaveLength(kept);
      expect(fabric).toMatchObject({ complete: true, found: [{ name: 'Team 01' }] });
    },
  );

  test('a refusal by Fabric, by Azure or by Entra is never an empty list', async () => {
    const { world, discover, change } = await share({ factories: 1, fabric: 3 });
    const incomplete = (problem, found = []) => ({
      found,
      complete: false,
      problem: expect.stringMatching(problem),
    });
    world.pageSize = 2;
    world.intercept = ({ url, error }, answer) =>
      url.searchParams.has('continuationToken') ? error(500, 'InternalError') : answer();
    expect((await discover()).fabric).toMatchObject(incomplete(/500/, [{}, {}]));
    world.denied = new Set(['tenant', 'azure']);
    expect(await discover()).toEqual({
      azure: incomplete(/Reader role/),
      fabric: incomplete(/tenant setting/),
    });
    await change({ clientSecret: 'a-wrong-one' });
    expect(await discover()).toEqual({
      azure: incomplete(/secret is wrong/),
      fabric: incomplete(/secret is wrong/),
    });
  });

  test('what is ticked becomes sources, once, beside those that were there', async () => {
    const { world, add, discover, connect, connectAll } = await share({
      factories: 2,
      synapse: 1,
      fabric: 3,
    });
    await add({ ...world.source('adf', {}, 'adf-team-01'), name: 'adf-team-02' });
    await add(world.source('fabric', { workspaces: ['team 01'] }));
    const { azure, fabric } = await discover();
    const readers = [...azure.found, ...fabric.found].map(({ source }) => source);
    expect(readers).toEqual(['adf-team-02', null, null, 'Fabric', null, null]);

    const bad = '/subscriptions/x/resourceGroups/g/providers/Microsoft.DataFactory/factories/z';
    await expect(connect([azure.found[1], { id: bad }])).rejects.toThrow(/must be a GUID/);
    expect(await db.client.source.count()).toBe(2);

    await connect([...azure.found, ...fabric.found], { allowRerun: true });
    const sources = await db.client.source.findMany({ orderBy: { name: 'asc' } });
    expect(sources.filter(({ settings }) => settings.credential === 'shared')).toMatchObject([
      { name: 'Fabric (2)', settings: { ...SHARED, workspaces: fabric.found.slice(1).map(({ id }) => id) } },
      { name: 'adf-team-02 (2)', secrets: {}, settings: { factory: 'adf-team-02', allowRerun: true } },
      { name: 'syn-team-01', kind: 'synapse', target: 'syn-team-01 at syn-team-01.dev.azuresynapse.net' },
    ]);
    expect(await connectAll()).toEqual([]);
  });

  test('a listed Synapse workspace is read at its own host', async () => {
    const { world, change, connectAll, work, listStates } = await share({ synapse: 1 });
    const { lookup } = dns;
    vi.spyOn(dns, 'lookup').mockImplementation((_, ...rest) => lookup('127.0.0.1', ...rest));
    const cloud = world.source('synapse').settings.address.replace('127.0.0.1', 'zab.w.localhost');
    await change({ synapseAddress: cloud });
    await connectAll();
    await work(0);
    await work(60_000);
    expect(await listStates()).toEqual(['current']);
    expect(await db.client.pipeline.findMany()).toMatchObject([{ workspace: 'syn-team-01' }]);
    expect(world.requests(/pipelines/)[0].headers.host).toBe(`syn-team-01.${new URL(cloud).host}`);
  });

  test('one new secret mends every source at once, and is stored sealed', async () => {
    const { world, id, connectAll, work, change, listStates, clock } = await share();
    await connectAll();
    await work(0);
    await work(60_000);
    expect(await listStates()).toEqual(Array(3).fill('current'));
    world.entra.secret = 'the-next-secret-0815';
    await work(6 * 60_000);
    expect(await listStates()).toEqual(Array(3).fill('failing'));

    const tryWith = (clientSecret) =>
      testCredential(db, { id, settings: world.credential({ clientSecret }).settings });
    expect(await tryWith('')).toMatchObject([{ outcome: 'failed' }]);
    expect(await tryWith(world.entra.secret)).toMatchObject([{ outcome: 'passed' }]);
    await change({ clientSecret: world.entra.secret });
    await work(15_000);
    expect(await listStates()).toEqual(Array(3).fill('current'));
    const shown = JSON.stringify([await snapshot(db), await listCredentials(db, clock.now())]);
    expect(shown).not.toMatch(new RegExp(`${CLIENT_SECRET}|${world.entra.secret}`));
  });

  test('nothing goes to a host that the credential was not entered for', async () => {
    const { world, id, add, change, sync, clock } = await share();
    const elsewhere = new URL(world.elsewhere);
    for (const kind of ['adf', 'fabric']) {
      const source = world.source(kind, { ...SHARED, address: world.elsewhere });
      await expect(add(source)).rejects.toThrow(`was not entered for ${elsewhere.host}`);
      await expect(testDraft(db, source, clock)).rejects.toThrow('was not entered for');
    }
    const table = (server) => ({
      name: server,
      kind: 'sql',
      settings: { ...SHARED, server, database: 'd', table: 't' },
    });
    await expect(add(table('mydatabase.windows.net'))).rejects.toThrow('was not entered for');
    await removeSource(db, admin, await add(table('example.database.windows.net')));

    // A source's own Entra address does not count.
    const sourceId = await add(world.source('adf', { ...SHARED, authority: world.elsewhere }));
    expect(await sync(sourceId)).toMatchObject({ state: 'current' });

    for (const hosts of [
      { authority: world.elsewhere },
      { graphAddress: world.elsewhere },
      { otherHosts: [elsewhere.host] },
    ]) {
      await expect(change({ ...hosts, clientSecret: '' })).rejects.toThrow('Client secret is needed again');
      const { settings } = world.credential({ ...hosts, clientSecret: '' });
      await expect(testCredential(db, { id, settings })).rejects.toThrow('Client secret is needed again');
    }
    await change({ managementAddress: world.elsewhere });
    world.forgetRequests();
    expect(await sync(sourceId)).toMatchObject({ error: expect.stringContaining('was not entered for') });
    expect([...world.sentElsewhere, ...world.requests()]).toEqual([]);
  });

  test('a credential in use can be neither removed nor renamed, and an unknown one cannot be used', async () => {
    const { world, id, add, change } = await share();
    const sourceId = await add(world.source('adf', SHARED));
    await changeAlertSettings(db, admin, { graphMail: { credential: 'Company', from: 'a@example.com' } });
    await expect(removeCredential(db, admin, id)).rejects.toThrow(
      'used by e-mail alerts, source "adf-team-01"',
    );
    await removeSource(db, admin, sourceId);
    await expect(change({}, 'Other')).rejects.toThrow('cannot be renamed while it is used by e-mail alerts.');
    await changeAlertSettings(db, admin, { graphMail: null });
    await change({}, 'Other');
    await expect(add(world.source('adf', SHARED))).rejects.toThrow(
      'no shared credential named "Company". Choose from: Other.',
    );
    await removeCredential(db, admin, id);
    expect(await db.client.credential.count()).toBe(0);
  });

  test('a certificate gives its own date, also in a source, and a broken one is refused', async () => {
    const { cert, key } = serverCertificate();
    const own = { credential: 'certificate', certificate: key + cert };
    const { world, add, change, discover } = await share(undefined, own);
    await add(world.source('adf', own));
    await add(world.source('fabric'));
    expect((await discover()).azure.complete).toBe(true);
    const end = new Date(new X509Certificate(cert).validTo);
    const listAt = (days) => listExpiries(db, new Date(+end + days * DAY));
    expect(await listAt(-31)).toMatchObject(Array(2).fill({ state: 'far', at: end }));
    expect((await listAt(-30)).map(({ state, text }) => `${state}: ${text}`)).toEqual([
      `near: The certificate of credential "Company" expires in 30 days, on ${end.toISOString().slice(0, 10)}`,
      expect.stringContaining('near: The certificate of source "adf-team-01"'),
    ]);
    expect((await listAt(1))[0]).toMatchObject({
      state: 'urgent',
      text: expect.stringContaining('expired on'),
    });
    await expect(change({ ...own, certificate: key + cert.slice(0, 200) })).rejects.toThrow('cannot be read');
  });
});
