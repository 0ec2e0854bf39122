import { createHmac } from 'node:crypto';
import type { Db, Row } from '@/lib/db';
import { recordAudit } from './audit';
import { countGuess, uncountGuess } from './guess-delay';
import { checkPassword } from './passwords';
import { startSession } from './sessions';
import { hashToken } from './tokens';
import { findLocalUser } from './users';

export interface PasswordTry {
  email: string;
  password: string;
  /** Where the request came from. */
  address: string;
  /** What an earlier sign-in left in the browser. */
  browserMark?: string;
}

/** It opens nothing, and only spares a browser the waits that others earn. A new password ends it. */
const makeBrowserMark = ({ passwordHash }: Row.User) =>
  createHmac('sha256', passwordHash).update('known browser').digest('base64url');

/** The local account that a password opens, or null. Only wrong tries are counted and recorded. */
export async function tryPassword(
  db: Db,
  { email, password, address, browserMark = '' }: PasswordTry,
  now: Date,
) {
  const user = await findLocalUser(db, email);
  const isKnown = !!user && hashToken(browserMark) === hashToken(makeBrowserMark(user));
  const guesser = { email, address, isKnown };
  await countGuess(db, guesser, now);
  if ((await checkPassword(password, user?.passwordHash)) && user) {
    await db.write((tx) => uncountGuess(tx, guesser));
    return user;
  }
  // What was typed is left out unless it names an account, because it may be a password.
  const detail = `${user ? 'wrong password' : 'no such account'}, from ${address}`;
  await db.write((tx) =>
    recordAudit(tx, { name: 'password sign-in' }, 'user.sign-in-refused', user?.email ?? '', detail),
  );
  return null;
}

/** Starts a session, or gives null if the address or the password is wrong. */
export async function signInWithPassword(db: Db, attempt: PasswordTry, now: Date) {
  const user = await tryPassword(db, attempt, now);
  if (!user) return null;
  return db.write(async (tx) => {
    // The password may have been reset while it was being checked.
    if (!(await tx.client.user.count({ where: { id: user.id, passwordHash: user.passwordHash } })))
      return null;
    await recordAudit(tx, user, 'user.sign-in', user.email, `password, from ${attempt.address}`);
    return { sessionId: await startSession(tx, user, now), browserMark: makeBrowserMark(user) };
  });
}
