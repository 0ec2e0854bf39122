import { expect, it } from 'vitest';
import { signInWithPassword } from '@/lib/auth/password-sign-in';
import { findSessionActor } from '@/lib/auth/sessions';
import { findTokenActor } from '@/lib/auth/tokens';
import { failpath, startFailpath } from '@/test/command';
import { onBothDatabases } from '@/test/databases';

onBothDatabases('access from the command line', (db, location) => {
  const json = async (...args) => JSON.parse((await failpath(location, ...args, '--json')).stdout);
  async function roleWith(password) {
    const session = await signInWithPassword(
      db,
      { email: 'lead@example.com', password, address: '' },
      new Date(),
    );
    return session && (await findSessionActor(db, session.sessionId, new Date())).role;
  }

  it('recovers a lost admin', async () => {
    const { password } = await json('user', 'add', 'lead@example.com', '--role', 'viewer');
    expect(await roleWith(password)).toBe('viewer');
    await json('user', 'role', 'Lead@example.com', 'admin');

    const reset = startFailpath(location, ['user', 'reset-password', 'lead@example.com', '--password-stdin']);
    reset.child.stdin.end('a password of my own\n');
    expect(await reset.ended).toMatchObject({ code: 0, stdout: 'The password is set.\n' });
    expect(await roleWith('a password of my own')).toBe('admin');
    expect(await failpath(location, 'user', 'remove', 'nobody@example.com')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no user nobody@example.com'),
    });
  });

  it('limits a person and a token to workspaces', async () => {
    const some = ['--workspace', 'sales', '--workspace', 'hr'];
    await json('user', 'add', 'duty@example.com', '--role', 'operator', ...some);
    expect((await json('user', 'role', 'duty@example.com', 'viewer')).workspaces).toEqual(['sales', 'hr']);
    expect(
      (await json('user', 'role', 'duty@example.com', 'viewer', '--all-workspaces')).workspaces,
    ).toBeNull();
    const { token } = await json('token', 'create', '--role', 'gate', ...some);
    expect((await findTokenActor(db, token)).workspaces).toEqual(['sales', 'hr']);
  });

  it('lists and revokes tokens', async () => {
    const { id, token } = await json('token', 'create', '--role', 'ingest', '--workspace', 'Sales');
    const listed = await json('token', 'list');
    expect(listed).toMatchObject([{ id, role: 'ingest', workspace: 'Sales' }]);
    expect(listed[0]).not.toHaveProperty('hash');
    expect(await findTokenActor(db, token)).not.toBeNull();
    await json('token', 'revoke', String(id));
    expect(await findTokenActor(db, token)).toBeNull();
  });
});
