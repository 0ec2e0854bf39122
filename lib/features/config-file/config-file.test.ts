import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isNil, omitBy } from 'es-toolkit';
import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { COMMAND_LINE as admin } from '@/lib/auth/rights';
import { SignOnInput, saveSignOn, turnOffSignOn } from '@/lib/auth/sign-on-save';
import { readSignOn } from '@/lib/auth/sign-on-settings';
import { deleteChannel, listChannels, openChannelConfig } from '@/lib/features/alerts/channel-store';
import { AlertSettingsChange, changeAlertSettings } from '@/lib/features/alerts/messages/settings';
import { LinkDeclaration, declareLink, removeLink } from '@/lib/features/assets/declare-link';
import { WindowInput, declareWindow, stopWindow } from '@/lib/features/schedules/declare-maintenance';
import { addCredential, removeCredential } from '@/lib/intake/credentials/save';
import { SourceInput, addSource, removeSource } from '@/lib/intake/sources/save';
import { OwnerRuleInput, deleteOwnerRule, saveOwnerRule } from '@/lib/view/owner-rules';
import { SECRET, addChannel, arrive, night } from '@/test/alerting';
import { emptyTables, onBothDatabases } from '@/test/databases';
import { EXAMPLES } from '@/test/examples';
import { snapshot } from '@/test/snapshot';
import { at } from '@/test/wire';
import { applyConfigFile, checkConfigFile } from './apply';
import { exportConfig } from './export';
import { buildJsonSchema } from './sections';
import { declareWaitingLinks } from './waiting-links';

const NOW = at(0);
const KEY = 'hunter2'.padEnd(32, '0');
const EXAMPLE = JSON.parse(readFileSync(join(EXAMPLES, 'config/failpath.json'), 'utf8'));
const SETTINGS = [
  'Credential',
  'Source',
  'OwnerRule',
  'AlertChannel',
  'MaintenanceWindow',
  'DeclaredLink',
  'Setting',
];

const provider = new OAuth2Server();
beforeAll(async () => {
  await provider.start(0, '127.0.0.1');
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
});
afterAll(() => provider.stop());
afterEach(() => vi.unstubAllEnvs());
beforeEach(() => {
  const env = {
    FAILPATH_SECRET: SECRET,
    COMPANY_SECRET: 'hunter2',
    ON_CALL_KEY: KEY,
    DATA_CHAT_URL: 'https://chat.invalid/hunter2',
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
});

const makeSignOn = (more) => ({
  ...{ provider: 'oidc', issuer: provider.issuer.url, clientId: 'failpath' },
  mappings: [{ value: 'sales-team', role: 'operator', workspaces: ['sales'] }],
  clientSecret: { env: 'COMPANY_SECRET' },
  ...more,
});
const fitsSchema = (file) => z.fromJSONSchema(buildJsonSchema()).safeParse(file).success;

test('the JSON Schema is current: if not, run this file with --update', () =>
  expect(`${JSON.stringify(buildJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    join(EXAMPLES, 'config/failpath.schema.json'),
  ));

test('the JSON Schema takes the example, and refuses a misspelt key and a secret in the file', () => {
  expect(fitsSchema({ ...EXAMPLE, signOn: makeSignOn() })).toBe(true);
  expect(fitsSchema({ owners: [{ teem: 'Sales' }] })).toBe(false);
  expect(fitsSchema({ signOn: makeSignOn({ clientSecret: 'hunter2' }) })).toBe(false);
});

onBothDatabases('the config file', (db, location) => {
  function write(file, encoding = 'utf8') {
    const path = join(location.dataDir, 'failpath.json');
    writeFileSync(path, `\ufeff${JSON.stringify(file)}`, encoding);
    return path;
  }
  const apply = (file) => applyConfigFile(db, write(file), NOW);
  const check = (file, encoding) => checkConfigFile(db, write(file, encoding), NOW);
  const listChanges = ({ changes }) =>
    changes.map(({ action, what, details }) => [`${action} ${what}`, ...details].join('; '));
  const loadPipelines = () =>
    arrive(
      db,
      ['load_sales_daily', 'publish'].flatMap((name) => night(name, -60, { pipelineName: name })),
      'adf-sales',
    );

  async function useThePages() {
    await loadPipelines();
    const [first, second] = await db.client.pipeline.findMany();
    const { settings } = EXAMPLE.credentials[0];
    const own = { ...settings, clientSecret: 'hunter2' };
    const [source] = EXAMPLE.sources;
    await addCredential(db, admin, { name: 'Company', settings: own }, NOW);
    await addSource(db, admin, SourceInput.parse(source), NOW);
    await addSource(
      db,
      admin,
      SourceInput.parse({ ...source, name: 'Ôwn 工場', settings: { ...source.settings, ...own } }),
      NOW,
    );
    await saveOwnerRule(db, admin, null, OwnerRuleInput.parse({ team: 'Data', reports: ['Sales'] }));
    const mailServer = { host: 'smtp.invalid', user: 'me', from: 'me@example.com' };
    await changeAlertSettings(
      db,
      admin,
      AlertSettingsChange.parse({
        mailServer,
        mailPassword: 'hunter2',
        heartbeatUrl: 'https://beat.invalid/hunter2',
      }),
    );
    await addChannel(db, { kind: 'slack', config: { url: 'https://chat.invalid/hunter2' } });
    const pager = await addChannel(db, { name: 'Pager', kind: 'pagerduty', config: { routingKey: KEY } });
    await addChannel(db, {
      kind: 'slack',
      config: { url: 'https://chat.invalid/hunter2/other' },
      route: { escalation: { channelId: pager.id, afterMinutes: 5 } },
    });
    for (const repeats of ['never', 'daily']) {
      const times = {
        startsAt: at(-600).toISOString(),
        endsAt: at(-500.5).toISOString(),
        zone: 'Asia/Kolkata',
      };
      await declareWindow(
        db,
        admin,
        WindowInput.parse({ reason: 'Patch', covers: 'workspace', names: ['adf-sales'], repeats, ...times }),
        NOW,
      );
    }
    for (const link of [
      { role: 'writes', name: 'gold.sales' },
      { role: 'reads', fedBy: second.id },
      { role: 'catches-up' },
    ])
      await declareLink(db, admin, LinkDeclaration.parse({ pipelineId: first.id, ...link }), NOW);
    await saveSignOn(db, admin, SignOnInput.parse(makeSignOn({ clientSecret: 'hunter2' })));
  }

  test('an export has no secret and changes nothing, and what the pages made outlasts the file', async () => {
    await useThePages();
    const before = await snapshot(db, SETTINGS);
    const file = await exportConfig(db, NOW);
    expect(JSON.stringify(file)).not.toMatch(/hunter2|"v1\./);
    expect(fitsSchema(file)).toBe(true);
    // As Windows PowerShell redirects it.
    expect(await check(file, 'utf16le')).toMatchObject({ changes: [], notes: [], adopted: { length: 13 } });
    expect((await apply(file)).changes).toEqual([]);
    expect(await exportConfig(db, NOW)).toEqual(file);
    expect((await apply({ sources: [] })).notes).toHaveLength(13);
    expect(await snapshot(db, SETTINGS)).toEqual(before);
    await turnOffSignOn(db, admin);
  });

  test('an export sets up a new install once its variables are given', async () => {
    await useThePages();
    const file = await exportConfig(db, NOW);
    file.channels[2].name = 'Duty too';
    await emptyTables(db);
    await expect(apply(file)).rejects.toThrow(
      'CREDENTIAL_COMPANY_CLIENT_SECRET is not set, and no secret is stored',
    );
    for (const [, name] of JSON.stringify(file).matchAll(/"env":"(\w+)"/g))
      vi.stubEnv(name, /_URL/.test(name) ? 'https://chat.invalid/x' : KEY);
    await apply(file);
    await loadPipelines();
    await declareWaitingLinks(db, NOW);
    const again = await exportConfig(db, NOW);
    expect({ ...again, channels: again.channels.toSorted((a, b) => a.name.localeCompare(b.name)) }).toEqual({
      ...file,
      channels: file.channels.toSorted((a, b) => a.name.localeCompare(b.name)),
    });
  });

  test('a check says what would change and changes nothing, and applying twice is applying once', async () => {
    const file = structuredClone({ ...EXAMPLE, signOn: makeSignOn() });
    const empty = await snapshot(db);
    const checked = await check(file);
    expect(await snapshot(db)).toEqual(empty);
    expect(await apply(file)).toEqual(checked);
    expect(checked.changes).toHaveLength(9);
    expect((await readSignOn(db)).mappings[0].workspaces).toEqual(['sales']);
    const audited = await db.client.auditEntry.count();
    expect((await apply(file)).changes).toEqual([]);
    expect(await db.client.auditEntry.count()).toBe(audited);
    expect((await check(await exportConfig(db, NOW))).changes).toEqual([]);

    vi.stubEnv('ON_CALL_KEY', 'b'.repeat(32));
    file.owners[0].tier = 2;
    file.channels.pop();
    file.maintenance[0].endsAt = '2026-03-07T23:00';
    expect(listChanges(await apply(file))).toEqual([
      'change owner rule for load_sales_* in *; tier: 2, was 1',
      'remove channel "Owners"',
      'change channel "On call"; config.routingKey: a new secret',
      'remove maintenance window "Patching the gateway" from 2026-03-07T22:00',
      'add maintenance window "Patching the gateway" from 2026-03-07T22:00',
    ]);
    expect(
      openChannelConfig(await db.client.alertChannel.findFirst({ where: { name: 'On call' } })).routingKey,
    ).toBe('b'.repeat(32));
    await apply({ sources: [] });
    expect(Object.values(await exportConfig(db, NOW)).flatMap((section) => section ?? [])).toEqual([]);
  });

  test('a link waits for its pipeline, and the pages cannot change what the file sets', async () => {
    const { notes } = await apply({ ...EXAMPLE, signOn: makeSignOn() });
    expect(notes).toEqual([
      expect.stringMatching(/waits, because Failpath has not seen load_sales_daily in adf-sales yet/),
    ]);
    expect(await declareWaitingLinks(db, NOW)).toEqual(at(5));
    await loadPipelines();
    expect(await declareWaitingLinks(db, NOW)).toBeUndefined();
    const findId = async (table) => (await db.client[table].findFirst()).id;
    for (const change of [
      async () => removeCredential(db, admin, await findId('credential')),
      async () => removeSource(db, admin, await findId('source')),
      async () => deleteOwnerRule(db, admin, await findId('ownerRule')),
      async () => deleteChannel(db, admin, await findId('alertChannel')),
      async () => stopWindow(db, admin, await findId('maintenanceWindow'), NOW),
      async () => removeLink(db.limitTo(['adf-sales']), admin, await findId('declaredLink'), NOW),
      () => changeAlertSettings(db, admin, { digestHour: 3 }),
      () => turnOffSignOn(db, admin),
    ])
      await expect(change()).rejects.toThrow('set in the config file');
  });

  test('a link follows the file from one pipeline to its namesake, and both can have it', async () => {
    await loadPipelines();
    const own = await db.client.pipeline.findFirst();
    await db.write((tx) => tx.client.pipeline.create({ data: { ...omitBy(own, isNil), id: 'twin' } }));
    const link = { pipeline: own.name, workspace: own.workspace, role: 'writes', asset: 'gold.sales' };
    async function linkTo(...ids) {
      const { changes } = await apply({ links: ids.map((pipelineId) => ({ ...link, pipelineId })) });
      const stored = await db.client.declaredLink.findMany();
      expect(stored.map(({ pipelineId }) => pipelineId).sort()).toEqual(ids.sort());
      return changes.map(({ action }) => action);
    }
    await linkTo(own.id);
    expect(await linkTo('twin')).toEqual(['remove', 'add']);
    expect(await linkTo(own.id, 'twin')).toEqual(['add']);
  });

  test('it never overwrites what the pages made, nor sends a stored secret somewhere new', async () => {
    await useThePages();
    const file = await exportConfig(db, NOW);
    await expect(apply({ owners: [{ team: 'Other' }] })).rejects.toThrow(
      /made in the pages.*team: "Other", was "Data"/,
    );
    await apply(file);
    for (const move of [
      ({ alerts }) => (alerts.mailServer.host = 'other.invalid'),
      ({ channels }) => (channels[1].config.address = 'https://other.invalid'),
      ({ credentials }) => (credentials[0].settings.authority = 'https://other.invalid'),
      ({ sources }) => (sources[1].settings.authority = 'https://other.invalid'),
    ]) {
      const moved = structuredClone(file);
      move(moved);
      await expect(apply(moved)).rejects.toThrow('the stored secret would go to another host');
    }
    file.alerts.mailServer.host = 'other.invalid';
    vi.stubEnv(file.alerts.mailPassword.env, 'another');
    expect((await apply(file)).changes).toHaveLength(1);
  });

  test('a check names the people whose access would change', async () => {
    await apply({ signOn: makeSignOn() });
    const user = {
      id: 'u',
      issuer: provider.issuer.url,
      subject: 'u',
      email: 'u@example.com',
      name: 'U',
      passwordHash: '',
    };
    const mapped = {
      role: 'operator',
      roleMapped: true,
      groups: ['sales-team'],
      workspaces: ['sales'],
      createdAt: NOW,
    };
    await db.write((tx) => tx.client.user.create({ data: { ...user, ...mapped } }));
    expect((await check({ signOn: makeSignOn({ mappings: [] }) })).access).toMatchObject([
      { user: 'u@example.com' },
    ]);
    expect((await db.client.user.findFirst()).role).toBe('operator');
  });

  const mail = (name, channel) => ({
    name,
    kind: 'email',
    config: { toOwner: true },
    route: { escalation: channel && { channel, afterMinutes: 5 } },
  });
  test.each([
    [{ chanels: [] }, 'and not "chanels"'],
    [{ channels: null }, 'channels: must be a list'],
    [
      { channels: [{ name: 'Chat', kind: 'slack', config: { url: 'https://chat.invalid/hunter2' } }] },
      /channel "Chat": url: must be .* not the secret itself$/,
    ],
    [{ channels: [mail('A', 'B')] }, 'there is no channel named "B"'],
    [{ channels: [mail('A', 'B'), mail('B', 'A')] }, 'goes round in a circle'],
    [{ channels: [mail('A'), mail('A')] }, 'channel "A" is in the file twice'],
    [
      { credentials: [], sources: EXAMPLE.sources, alerts: null },
      /credential "Company".* while it is used by/,
    ],
    [
      { maintenance: [{ ...EXAMPLE.maintenance[0], endsAt: '2026-03-07T21:00' }] },
      'must end after it starts',
    ],
    [{ links: [{ pipeline: 'a', workspace: 'b', role: 'reads' }] }, 'link 1: Give one of asset and fedBy'],
    [
      { signOn: { mappings: [{ value: 'g', role: 'operator', workspace: ['sales'] }] } },
      '"mappings.0.workspace" is not a key',
    ],
  ])('a bad file changes nothing, and says why: %j', async (fault, message) => {
    await apply(EXAMPLE);
    const before = await snapshot(db);
    const signOn = fault.signOn && makeSignOn(fault.signOn);
    await expect(apply({ ...EXAMPLE, owners: [], ...fault, signOn })).rejects.toThrow(message);
    expect(await snapshot(db)).toEqual(before);
    expect(await listChannels(db)).toHaveLength(3);
  });
});
