import { DAY, HOUR } from '@/lib/base/days';
import { type Db, type Reader, type Row, type Tx, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { type Actor, isUserRole } from './rights';
import { makeRandomToken } from './tokens';
import { readLimit } from './workspace-limit';

export const LOCAL_SESSION_MS = 30 * DAY;
/** The provider is only heard from at sign-in, so this bounds how long a change made there goes unnoticed. */
const PROVIDER_SESSION_MS = 12 * HOUR;

/** The id goes into the encrypted cookie. A row backs it so that a session can be ended from here. */
export async function startSession(
  tx: Tx,
  user: Pick<Row.User, 'id' | 'issuer'>,
  now: Date,
): Promise<string> {
  const id = makeRandomToken();
  const expiresAt = new Date(now.getTime() + (user.issuer ? PROVIDER_SESSION_MS : LOCAL_SESSION_MS));
  await tx.client.session.deleteMany({ where: { expiresAt: { lte: now } } });
  await tx.client.session.create({ data: { id, userId: user.id, expiresAt } });
  await tx.client.user.update({ where: { id: user.id }, data: { lastSignInAt: now } });
  return id;
}

/** Read on every request, so that removing or demoting someone takes effect at once. */
export async function findSessionActor(db: Reader, sessionId: string, now: Date): Promise<Actor | null> {
  const [user] = await query<Pick<Row.User, 'id' | 'name' | 'role' | 'workspaces'>>(
    db,
    sql`SELECT u."id", u."name", u."role", u."workspaces" FROM "Session" s JOIN "User" u ON u."id" = s."userId"
        WHERE s."id" = ${sessionId} AND s."expiresAt" > ${now}`,
  );
  if (!user || !isUserRole(user.role)) return null;
  const workspaces = readLimit(user) ?? undefined;
  return { kind: 'user', id: user.id, name: user.name, role: user.role, workspaces, sessionId };
}

export const endSession = (db: Db, id: string) =>
  db.write((tx) => tx.client.session.deleteMany({ where: { id } }));

export const endSessionsOf = (tx: Tx, userId: string, except = '') =>
  tx.client.session.deleteMany({ where: { userId, id: { not: except } } });
