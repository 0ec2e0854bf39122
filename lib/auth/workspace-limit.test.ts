import { expect, it } from 'vitest';
import { validate } from '@/lib/base/validate';
import { onBothDatabases } from '@/test/databases';
import { hasRightNow } from './present-right';
import { COMMAND_LINE, RIGHTS, hasRight } from './rights';
import { findMappedAccess } from './sign-on-claims';
import { SignOn } from './sign-on-settings';
import { NewToken, createToken, findTokenActor } from './tokens';
import { NewUser, RoleChange, addUser, changeRole, listAccounts } from './users';

const ISSUER = 'https://id.example.com';
const makeSignOn = (mappings) =>
  SignOn.parse({ provider: 'oidc', issuer: ISSUER, clientId: 'failpath', mappings });

it('gives the strongest role, only in the workspaces for which a group gives that role', () => {
  const signOn = makeSignOn([
    { value: 'everyone', role: 'viewer' },
    { value: 'sales', role: 'operator', workspaces: ['Sales'] },
    { value: 'shops', role: 'operator', workspaces: ['sales', 'shops'] },
    { value: 'duty', role: 'operator' },
  ]);
  const getAccess = (...groups) => findMappedAccess(signOn, { issuer: ISSUER, groups });
  expect(getAccess('everyone', 'sales', 'shops')).toEqual({
    role: 'operator',
    workspaces: ['Sales', 'shops'],
  });
  expect(getAccess('sales', 'duty')).toEqual({ role: 'operator', workspaces: null });
  expect(() => makeSignOn([{ value: 'a', role: 'admin', workspaces: ['sales'] }])).toThrow(
    'cannot be limited',
  );
  expect(() => makeSignOn([{ value: 'a', role: 'viewer', workspaces: [] }])).toThrow('at least one');
});

it('keeps from a limited operator the rights that reach every workspace', () => {
  const actor = { kind: 'user', role: 'operator', workspaces: ['sales'] };
  expect(Object.keys(RIGHTS).filter((right) => hasRight(actor, right))).toEqual([
    'read',
    'decide',
    'ask-gate',
  ]);
});

onBothDatabases('limits to workspaces', (db) => {
  it('hold a token to its maker, and last until they are changed', async () => {
    const person = { name: 'Lead', password: 'a long test password', role: 'admin' };
    await addUser(db, COMMAND_LINE, validate(NewUser, { ...person, email: 'other@example.com' }));
    const { id } = await addUser(
      db,
      COMMAND_LINE,
      validate(NewUser, { ...person, email: 'lead@example.com' }),
    );
    const maker = { kind: 'user', id, name: 'Lead', role: 'admin' };
    const make = async (token) =>
      (await createToken(db, maker, validate(NewToken, { name: 'Script', ...token }))).token;
    const tokens = [
      await make({ role: 'admin' }),
      await make({ role: 'operator', workspaces: ['sales', 'hr'] }),
      await make({ role: 'viewer', workspaces: ['hr'] }),
    ];
    const listLimits = () =>
      Promise.all(tokens.map(async (token) => (await findTokenActor(db, token)).workspaces));
    const change = (choice) => changeRole(db, COMMAND_LINE, id, validate(RoleChange, choice));
    expect(await listLimits()).toEqual([undefined, ['sales', 'hr'], ['hr']]);

    await change({ role: 'viewer', workspaces: ['Sales', 'shops'] });
    await change({ role: 'operator' });
    expect(await listLimits()).toEqual([['Sales', 'shops'], ['sales'], []]);
    const script = await findTokenActor(db, tokens[1]);
    expect(await hasRightNow(db, script, 'decide', 'sales')).toBe(true);
    expect(await hasRightNow(db, script, 'decide', 'hr')).toBe(false);
    expect(await hasRightNow(db, maker, 'decide', 'hr')).toBe(false);

    await expect(change({ role: 'admin', workspaces: ['sales'] })).rejects.toThrow('cannot be limited');
    await change({ role: 'admin' });
    expect((await listAccounts(db)).map(({ workspaces }) => workspaces)).toEqual([null, null]);
  });
});
