import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { HOUR } from '@/lib/base/days';
import { decryptSecret } from '@/lib/base/sealing';
import { validate } from '@/lib/base/validate';
import { onBothDatabases } from '@/test/databases';
import { NewToken, createToken, listTokens } from './tokens';
import { isUserRole, COMMAND_LINE } from './rights';
import { findSessionActor } from './sessions';
import { NewUser, RoleChange, addUser, changeRole, listAccounts, removeUser } from './users';
import { admitPerson, recordFailedSignOn } from './sign-on-admit';
import { findMappedAccess, readPerson } from './sign-on-claims';
import { SignOnInput, saveSignOn, turnOffSignOn } from './sign-on-save';
import { SignOn, readStoredSignOn } from './sign-on-settings';

const NOW = new Date('2026-03-02T07:00:00Z');
const TENANT = '11111111-1111-4111-8111-111111111111';
const mappings = [
  { value: 'leads', role: 'admin' },
  { value: 'engineers', role: 'operator' },
];

const provider = new OAuth2Server();
beforeAll(async () => {
  vi.stubEnv('FAILPATH_SECRET', 'a key for these tests, long enough to be taken');
  await provider.start(0, '127.0.0.1');
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
});
afterAll(() => provider.stop());

const listUsers = async (db) => (await listAccounts(db)).filter(({ role }) => isUserRole(role));

onBothDatabases('single sign-on', (db) => {
  const save = (settings) =>
    saveSignOn(
      db,
      COMMAND_LINE,
      validate(SignOnInput, {
        provider: 'oidc',
        issuer: provider.issuer.url,
        clientId: 'failpath',
        clientSecret: 'hush-4711',
        mappings,
        ...settings,
      }),
    );
  const arrive = (sub, claims) =>
    admitPerson(db, { iss: provider.issuer.url, sub, email: `${sub}@example.com`, ...claims }, NOW);
  const roleIn = async ({ sessionId }, now = NOW) => (await findSessionActor(db, sessionId, now))?.role;
  const idOf = async (subject) => (await listAccounts(db)).find((user) => user.subject === subject).id;

  it('gives the strongest mapped role, anew at each sign-in, for 12 hours', async () => {
    await save();
    await arrive('lead', { roles: 'leads' });
    const first = await arrive('duty', { groups: ['engineers', 'others'], roles: ['leads'] });
    expect(await roleIn(first)).toBe('admin');
    expect(await roleIn(first, new Date(NOW.getTime() + 12 * HOUR))).toBeUndefined();
    await arrive('duty', { groups: ['engineers'] });
    expect(await roleIn(first)).toBe('operator');
    expect(await arrive('duty')).toEqual({ refused: 'no-access' });
    expect(await roleIn(first)).toBeUndefined();
  });

  it('keeps a stranger out until an admin lets them in, or lets everyone read', async () => {
    await save();
    expect(await arrive('stranger', { groups: ['Leads'] })).toEqual({ refused: 'no-access' });
    expect(await arrive('busy', { _claim_names: { groups: 'src1' } })).toEqual({
      refused: 'too-many-groups',
    });
    expect(await listUsers(db)).toEqual([]);
    await changeRole(db, COMMAND_LINE, await idOf('stranger'), validate(RoleChange, { role: 'operator' }));
    expect(await roleIn(await arrive('stranger'))).toBe('operator');
    await save({ otherwise: 'viewer' });
    expect(await roleIn(await arrive('another'))).toBe('viewer');
  });

  it('matches by issuer and subject, never by address', async () => {
    await save();
    await addUser(
      db,
      COMMAND_LINE,
      validate(NewUser, {
        name: 'Local',
        email: 'lead@example.com',
        password: 'a long password',
        role: 'admin',
      }),
    );
    await arrive('lead', { groups: ['leads'] });
    expect(await arrive('lead@example.com', { email: 'lead@example.com', email_verified: true })).toEqual({
      refused: 'no-access',
    });
    expect(await arrive('lead', { iss: 'https://other.example', groups: ['leads'] })).toEqual({
      refused: 'other-tenant',
    });
    await arrive('lead', { email: 'renamed@example.com', groups: ['leads'] });
    expect((await listUsers(db)).map(({ email }) => email)).toEqual([
      'lead@example.com',
      'renamed@example.com',
    ]);
  });

  it('does not let a group bring back someone who was removed', async () => {
    await save();
    const session = await arrive('duty', { groups: ['engineers'] });
    await removeUser(db, COMMAND_LINE, await idOf('duty'));
    await save();
    expect(await arrive('duty', { groups: ['engineers'] })).toEqual({ refused: 'no-access' });
    await changeRole(db, COMMAND_LINE, await idOf('duty'), validate(RoleChange, { role: 'mapped' }));
    expect(await roleIn(session)).toBeUndefined();
    expect(await roleIn(await arrive('duty', { groups: ['engineers'] }))).toBe('operator');
  });

  it('applies new settings to open sessions, unless no admin would be left', async () => {
    await save();
    const [lead, duty] = [
      await arrive('lead', { groups: ['leads'] }),
      await arrive('duty', { groups: ['engineers'] }),
    ];
    await save({ mappings: [mappings[0], { value: 'engineers', role: 'viewer' }] });
    expect(await roleIn(duty)).toBe('viewer');
    await expect(save({ mappings: [] })).rejects.toThrow('would leave no admin');
    await expect(turnOffSignOn(db, COMMAND_LINE)).rejects.toThrow('would leave no admin');

    await addUser(
      db,
      COMMAND_LINE,
      validate(NewUser, {
        name: 'Local',
        email: 'local@example.com',
        password: 'a long password',
        role: 'admin',
      }),
    );
    await changeRole(db, COMMAND_LINE, await idOf('duty'), validate(RoleChange, { role: 'operator' }));
    await turnOffSignOn(db, COMMAND_LINE);
    expect([await roleIn(lead), await roleIn(duty)]).toEqual([undefined, undefined]);
    expect(await arrive('lead', { groups: ['leads'] })).toEqual({ refused: 'other-tenant' });
  });

  it('limits people to the workspaces of their groups, at sign-in and when the mapping changes', async () => {
    const limitTo = (workspaces) => save({ mappings: [mappings[0], { ...mappings[1], workspaces }] });
    await limitTo(['sales']);
    const { sessionId } = await arrive('duty', { groups: ['engineers'] });
    const getLimit = async () => (await findSessionActor(db, sessionId, NOW)).workspaces;
    expect(await getLimit()).toEqual(['sales']);
    await limitTo(['hr']);
    expect(await getLimit()).toEqual(['hr']);
    expect(await db.client.auditEntry.findFirst({ where: { action: 'user.role' } })).toMatchObject({
      detail: expect.stringContaining('operator in hr, was operator in sales'),
    });
    await changeRole(
      db,
      COMMAND_LINE,
      await idOf('duty'),
      validate(RoleChange, { role: 'viewer', workspaces: ['shops'] }),
    );
    await arrive('duty', { groups: ['engineers'] });
    expect(await getLimit()).toEqual(['shops']);
  });

  it('records who was refused, and whom a change of mapping demoted', async () => {
    const listEntries = async (action) =>
      (await db.client.auditEntry.findMany({ where: { action }, orderBy: { target: 'asc' } })).map(
        ({ actor, target, detail }) => `${actor}: ${target}: ${detail}`,
      );
    await save();
    await arrive('lead', { groups: ['leads'] });
    const duty = await findSessionActor(db, (await arrive('duty', { groups: ['engineers'] })).sessionId, NOW);
    await createToken(db, duty, validate(NewToken, { name: 'reports', role: 'viewer' }));
    await arrive('stranger');
    await arrive('guest', { iss: 'https://other.example' });
    expect(await listEntries('user.sign-in-refused')).toEqual([
      'single sign-on: guest@example.com: the account belongs to another organisation',
      'single sign-on: stranger@example.com: they have no role',
    ]);

    await save({ mappings: [mappings[0]] });
    expect(await listEntries('user.role')).toEqual([
      'command line: duty@example.com: none, was operator, by a change to single sign-on',
    ]);
    expect(await listTokens(db)).toMatchObject([{ role: 'none', createdAs: 'viewer' }]);

    for (let times = 0; times < 22; times++) await recordFailedSignOn(db, '192.0.2.1', NOW);
    expect(await listEntries('user.sign-in-refused')).toHaveLength(2 + 20);
  });

  it('lists only the newest hundred strangers', async () => {
    await save();
    for (let index = 0; index < 103; index++) await arrive(`stranger${index}`);
    expect(await listAccounts(db)).toHaveLength(100);
  });

  it('keeps the client secret encrypted, and for one issuer only', async () => {
    expect(JSON.stringify(await save())).not.toContain('hush');
    await save({ clientSecret: '' });
    expect(decryptSecret((await readStoredSignOn(db)).encryptedSecret)).toBe('hush-4711');
    expect(
      JSON.stringify([await db.client.setting.findMany(), await db.client.auditEntry.findMany()]),
    ).not.toContain('hush');
    await expect(save({ clientSecret: '', issuer: `${provider.issuer.url}/other` })).rejects.toThrow(
      'needed again',
    );
  });

  it('says what is wrong with an issuer', async () => {
    await expect(save({ issuer: `${provider.issuer.url}/realm` })).rejects.toThrow('status 404');
    await expect(save({ issuer: `${provider.issuer.url}/` })).rejects.toThrow('must match exactly');
    expect(
      SignOn.safeParse({ provider: 'oidc', clientId: 'x', issuer: 'http://login.example' }).error.message,
    ).toContain('https');
  });
});

it('takes only the configured Entra tenant', () => {
  const entra = {
    provider: 'entra',
    tenantId: TENANT,
    clientId: 'app',
    mappings: [{ value: 'Failpath.Admin', role: 'admin' }],
  };
  const signOn = SignOn.parse(entra);
  const claims = {
    iss: `https://login.microsoftonline.com/${TENANT}/v2.0`,
    tid: TENANT,
    sub: 'a',
    roles: ['failpath.admin'],
  };
  const other = TENANT.replace('1', '2');
  expect(findMappedAccess(signOn, readPerson(signOn, claims)).role).toBe('admin');
  expect(readPerson(signOn, { ...claims, tid: other })).toBeNull();
  expect(readPerson(signOn, { ...claims, iss: claims.iss.replace(TENANT, other) })).toBeNull();
  expect(SignOn.safeParse({ ...entra, tenantId: 'common' }).success).toBe(false);
});

it('finds groups under a path or a name with dots', () => {
  const issuer = 'https://login.example';
  const signOn = SignOn.parse({
    provider: 'oidc',
    issuer,
    clientId: 'app',
    claims: ['realm_access.roles', 'https://example.com/groups'],
  });
  const claims = {
    iss: issuer,
    sub: 'a',
    realm_access: { roles: ['one'] },
    'https://example.com/groups': ['two', 3],
    groups: ['three'],
  };
  expect(readPerson(signOn, claims).groups).toEqual(['one', 'two']);
});
