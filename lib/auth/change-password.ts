import { z } from 'zod';
import type { Db } from '@/lib/db';
import { UserError, badInput } from '@/lib/base/errors';
import { recordAudit } from './audit';
import { forgetGuesses } from './guess-delay';
import { tryPassword } from './password-sign-in';
import { hashPassword } from './passwords';
import type { Actor } from './rights';
import { endSessionsOf } from './sessions';
import { NewUser, findUser } from './users';

export const NewPassword = NewUser.pick({ password: true });
export const PasswordChange = NewPassword.extend({ current: z.string().max(200) });

async function findWithPassword(db: Db, id: string) {
  const user = await findUser(db, id);
  if (user.issuer)
    throw new UserError(
      'conflict',
      `${user.name} signs in through single sign-on, and has no password here.`,
    );
  return user;
}

/** Sets a password without knowing the old one, and signs the account out everywhere but in the actor's own session. */
export async function resetPassword(
  db: Db,
  actor: Actor,
  id: string,
  { password }: z.output<typeof NewPassword>,
): Promise<void> {
  await findWithPassword(db, id);
  const passwordHash = await hashPassword(password);
  await db.write(async (tx) => {
    const { email } = await findUser(tx, id);
    await tx.client.user.update({ where: { id }, data: { passwordHash } });
    await endSessionsOf(tx, id, actor.sessionId);
    await forgetGuesses(tx, email);
    await recordAudit(tx, actor, 'user.password', email);
  });
}

export async function changeOwnPassword(
  db: Db,
  actor: Actor,
  { current, password }: z.output<typeof PasswordChange>,
  now: Date,
): Promise<void> {
  if (actor.kind !== 'user') throw new UserError('forbidden', 'Sign in to change your password.');
  const { email } = await findWithPassword(db, actor.id);
  if (!(await tryPassword(db, { email, password: current, address: `a session of ${email}` }, now)))
    throw badInput('The current password is wrong.');
  await resetPassword(db, actor, actor.id, { password });
}
