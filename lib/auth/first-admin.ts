import { z } from 'zod';
import { type Db, type Reader, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { UserError } from '@/lib/base/errors';
import { getText } from '@/lib/base/json';
import { readValue, storeValue } from '@/lib/store/loaders/settings';
import { recordAudit } from './audit';
import { hashToken, makeRandomToken } from './tokens';
import { NewUser, prepareUser } from './users';

export const hasUsers = async (db: Reader) =>
  (await query(db, sql`SELECT 1 AS "found" FROM "User" LIMIT 1`)).length > 0;

/** A token for the link that creates the first admin, replacing any earlier one. Null once there is a user. */
export async function issueSetupToken(db: Db): Promise<string | null> {
  if (await hasUsers(db)) return null;
  return db.write(async (tx) => {
    if (await hasUsers(tx)) return null;
    const token = makeRandomToken();
    await storeValue(tx, 'setup', { hash: hashToken(token) });
    return token;
  });
}

export const isSetupToken = async (db: Reader, token: string) =>
  getText(await readValue(db, 'setup'), 'hash') === hashToken(token) && !(await hasUsers(db));

export const FirstAdmin = NewUser.omit({ role: true, workspaces: true }).extend({ token: z.string() });

export async function createFirstAdmin(
  db: Db,
  { token, ...user }: z.output<typeof FirstAdmin>,
): Promise<void> {
  const refuse = () =>
    new UserError(
      'forbidden',
      'This link has been used or replaced. Failpath prints the current one when it starts.',
    );
  if (!(await isSetupToken(db, token))) throw refuse();
  const data = await prepareUser({ ...user, role: 'admin' });
  await db.write(async (tx) => {
    if (!(await isSetupToken(tx, token))) throw refuse();
    await tx.client.user.create({ data });
    await tx.client.setting.delete({ where: { key: 'setup' } });
    await recordAudit(tx, data, 'user.add', data.email, 'first admin');
  });
}
