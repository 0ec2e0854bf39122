import { expect, it, vi } from 'vitest';
import { DAY, MINUTE } from '@/lib/base/days';
import { validate } from '@/lib/base/validate';
import { onBothDatabases } from '@/test/databases';
import { PasswordChange, NewPassword, changeOwnPassword, resetPassword } from './change-password';
import { signInWithPassword } from './password-sign-in';
import { COMMAND_LINE } from './rights';
import { findSessionActor, endSession } from './sessions';
import { NewToken, findTokenActor, createToken, listTokens } from './tokens';
import { RoleChange, NewUser, addUser, changeRole, listAccounts, removeUser } from './users';

// The real hash at a thousandth of its cost, or the hundreds of guesses below would take minutes.
vi.mock('node:crypto', async (original) => {
  const crypto = await original();
  return {
    ...crypto,
    scrypt: (password, salt, length, _, done) => crypto.scrypt(password, salt, length, { N: 16 }, done),
  };
});

const NOW = new Date('2026-03-02T07:00:00Z');
const later = (ms) => new Date(NOW.getTime() + ms);
const PASSWORD = 'a long enough password';

onBothDatabases('local accounts', (db) => {
  const add = (name, role = 'admin') =>
    addUser(
      db,
      COMMAND_LINE,
      validate(NewUser, { name, email: `${name}@example.com`, password: PASSWORD, role }),
    );
  const attempt = (name, { now = NOW, ...given } = {}) =>
    signInWithPassword(
      db,
      { email: `${name}@example.com`, password: PASSWORD, address: 'here', ...given },
      now,
    );
  const signIn = async (name, given) => (await attempt(name, given))?.sessionId ?? null;
  const guess = (times, attempt) =>
    Promise.allSettled(Array.from({ length: times }, (_, index) => attempt(index))).then(
      (results) => results.filter(({ status }) => status === 'fulfilled').length,
    );

  it('open a session for the right password only, whatever the case of the address', async () => {
    await add('duty', 'operator');
    expect(await signIn('duty', { password: 'another password' })).toBeNull();
    expect(await signIn('nobody')).toBeNull();
    expect(await findSessionActor(db, await signIn(' Duty'), NOW)).toMatchObject({
      name: 'duty',
      role: 'operator',
    });
    expect(JSON.stringify(await listAccounts(db))).not.toContain('scrypt');
  });

  it('end a session at sign-out and after 30 days', async () => {
    await add('duty');
    const [first, second] = [await signIn('duty'), await signIn('duty')];
    await endSession(db, first);
    expect(await findSessionActor(db, first, NOW)).toBeNull();
    expect(await findSessionActor(db, second, later(29 * DAY))).not.toBeNull();
    expect(await findSessionActor(db, second, later(30 * DAY))).toBeNull();
  });

  it('apply a demotion or a removal to an open session, and keep one admin', async () => {
    const [lead, duty] = [await add('lead'), await add('duty')];
    const session = await signIn('duty');
    await changeRole(db, COMMAND_LINE, duty.id, validate(RoleChange, { role: 'viewer' }));
    expect((await findSessionActor(db, session, NOW)).role).toBe('viewer');
    await removeUser(db, COMMAND_LINE, duty.id);
    expect(await findSessionActor(db, session, NOW)).toBeNull();

    await expect(removeUser(db, COMMAND_LINE, lead.id)).rejects.toThrow('Make someone else an admin');
    await expect(async () =>
      changeRole(db, COMMAND_LINE, lead.id, validate(RoleChange, { role: 'viewer' })),
    ).rejects.toThrow('Make someone else an admin');
    expect(await listAccounts(db)).toMatchObject([{ name: 'lead', role: 'admin' }]);
  });

  it("hold a person's tokens to their role, but let pipelines go on logging", async () => {
    await add('lead');
    const { id } = await add('leaver');
    const make = async (actor, role) =>
      (await createToken(db, actor, validate(NewToken, { name: role, role }))).token;
    const leaver = await findSessionActor(db, await signIn('leaver'), NOW);
    const first = await make(leaver, 'admin');
    const tokens = [
      first,
      await make(await findTokenActor(db, first), 'admin'),
      await make(leaver, 'viewer'),
      await make(leaver, 'ingest'),
    ];
    const roles = () => Promise.all(tokens.map(async (token) => (await findTokenActor(db, token))?.role));
    await changeRole(db, COMMAND_LINE, id, validate(RoleChange, { role: 'operator' }));
    expect(await roles()).toEqual(['operator', 'operator', 'viewer', 'ingest']);
    expect((await listTokens(db)).map(({ role }) => role)).toEqual(await roles());
    expect((await listTokens(db))[0].createdAs).toBe('admin');
    await removeUser(db, COMMAND_LINE, id);
    expect(await roles()).toEqual([undefined, undefined, undefined, 'ingest']);
  });

  it('check five guesses from one address, even side by side, and then fewer and fewer', async () => {
    await add('duty');
    expect(await guess(25, () => signIn('duty', { password: 'wrong' }))).toBe(5);
    const checkedAt = [];
    for (let second = 1; second <= 183; second++)
      if (await guess(1, () => signIn('duty', { password: 'wrong', now: later(second * 1000) })))
        checkedAt.push(second);
    expect(checkedAt).toEqual([1, 3, 7, 15, 31, 63, 123, 183]);
    await expect(signIn('duty', { now: later(193_000) })).rejects.toThrow('Try again in 50 seconds');
    expect(await signIn('duty', { now: later(183_000 + MINUTE) })).toBeTruthy();
  });

  it('let the owner in while strangers guess, from a new address or a known browser', async () => {
    await add('duty');
    await add('other');
    const { browserMark } = await attempt('duty');
    const wrong = (index) => signIn('duty', { password: 'wrong', address: `192.0.2.${index}` });
    expect(await guess(40, wrong)).toBe(40);
    expect(await guess(40, wrong)).toBe(0);
    expect(await signIn('duty', { address: 'at home' })).toBeTruthy();

    const address = '192.0.2.1';
    expect(await signIn('duty', { address, browserMark, password: 'a slip' })).toBeNull();
    expect(await signIn('duty', { address, browserMark })).toBeTruthy();
    const { browserMark: anothers } = await attempt('other');
    await expect(signIn('duty', { address, browserMark: anothers })).rejects.toThrow('Too many');
    expect(await guess(10, () => signIn('duty', { browserMark, password: 'wrong' }))).toBe(4);
  });

  it('slow guesses at many accounts from one network', async () => {
    expect(await guess(55, (index) => signIn(`nobody${index}`, { address: `2001:db8::${index}` }))).toBe(50);
  });

  it('record a refusal, without what was typed unless it names an account', async () => {
    await add('duty');
    await signIn('duty', { password: 'a wrong password', address: '192.0.2.1' });
    await signIn('hunter2', { address: '192.0.2.1' });
    expect(
      await db.client.auditEntry.findMany({
        where: { action: 'user.sign-in-refused' },
        orderBy: { id: 'asc' },
      }),
    ).toMatchObject([
      { target: 'duty@example.com', detail: 'wrong password, from 192.0.2.1' },
      { target: '', detail: 'no such account, from 192.0.2.1' },
    ]);
  });

  it('do not count right passwords', async () => {
    await add('duty');
    for (let times = 0; times < 12; times++) expect(await signIn('duty')).toBeTruthy();
  });

  it('are unlocked and signed out by a reset', async () => {
    const { id } = await add('duty');
    const session = await signIn('duty');
    await guess(10, () => signIn('duty', { password: 'wrong' }));
    await resetPassword(db, COMMAND_LINE, id, validate(NewPassword, { password: 'a new long password' }));
    expect(await findSessionActor(db, session, NOW)).toBeNull();
    expect(await signIn('duty')).toBeNull();
    expect(await signIn('duty', { password: 'a new long password' })).toBeTruthy();
  });

  it("need the old password to change one's own, which ends every other session", async () => {
    await add('duty', 'viewer');
    const [laptop, phone] = [await signIn('duty'), await signIn('duty')];
    const change = async (input) =>
      changeOwnPassword(db, await findSessionActor(db, laptop, NOW), validate(PasswordChange, input), NOW);
    await expect(change({ current: 'wrong', password: 'a new long password' })).rejects.toThrow(
      'current password is wrong',
    );
    await expect(change({ current: PASSWORD, password: 'short' })).rejects.toThrow('at least 10');
    await change({ current: PASSWORD, password: 'a new long password' });
    expect(await findSessionActor(db, laptop, NOW)).not.toBeNull();
    expect(await findSessionActor(db, phone, NOW)).toBeNull();
    expect(JSON.stringify(await db.client.auditEntry.findMany())).not.toContain('long password');
  });
});
