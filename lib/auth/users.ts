import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Db, Reader, Row, Tx } from '@/lib/db';
import { UserError, badInput } from '@/lib/base/errors';
import { oneLine } from '@/lib/base/validate';
import { recordAudit } from './audit';
import { hashPassword } from './passwords';
import { type Actor, NO_ACCESS, ROLES, isUserRole } from './rights';
import { endSessionsOf } from './sessions';
import { findMappedAccess } from './sign-on-claims';
import { readSignOn } from './sign-on-settings';
import {
  ADMINS_SEE_ALL,
  type WorkspaceLimit,
  WorkspaceNames,
  describeAccess,
  readLimit,
  storeLimit,
} from './workspace-limit';

export const NewUser = z.object({
  name: z.string().trim().min(1, 'give a name').max(100).check(oneLine),
  email: z.string().trim().toLowerCase().max(200).pipe(z.email('must be an e-mail address')),
  password: z.string().min(10, 'must be at least 10 characters').max(200),
  role: z.enum(ROLES),
  workspaces: WorkspaceNames.nullish().describe('The only workspaces that they see. Without it, all.'),
});

/** `mapped` hands the choice back to the provider's groups and app roles. */
export const RoleChange = z.object({
  role: z.enum([...ROLES, NO_ACCESS, 'mapped']),
  workspaces: WorkspaceNames.nullish().describe(
    'The only workspaces that they see, or null for all. Without it, a viewer or an operator keeps theirs.',
  ),
});

/** Hashing is slow, so it is done before the transaction. A local account has no issuer, and its address is its subject. */
export const prepareUser = async ({ password, workspaces, ...user }: z.infer<typeof NewUser>) => ({
  ...user,
  workspaces: storeLimit(workspaces),
  id: randomUUID(),
  subject: user.email,
  passwordHash: await hashPassword(password),
  createdAt: new Date(),
});

export async function findUser(db: Reader, id: string): Promise<Row.User> {
  const user = await db.client.user.findUnique({ where: { id } });
  if (!user) throw new UserError('not-found', 'There is no such user.');
  return user;
}

export async function findLocalUser(db: Reader, email: string): Promise<Row.User | null> {
  const subject = NewUser.shape.email.safeParse(email).data;
  return subject ? db.client.user.findUnique({ where: { issuer_subject: { issuer: '', subject } } }) : null;
}

export async function addUser(db: Db, actor: Actor, user: z.output<typeof NewUser>): Promise<{ id: string }> {
  if (user.role === 'admin' && user.workspaces) throw badInput(ADMINS_SEE_ALL);
  const data = await prepareUser(user);
  return db.write(async (tx) => {
    if (await findLocalUser(tx, data.email))
      throw new UserError('conflict', `${data.email} already has an account.`);
    await recordAudit(tx, actor, 'user.add', data.email, describeAccess(user.role, user.workspaces ?? null));
    return tx.client.user.create({ data, select: { id: true } });
  });
}

/** Makes a change, and refuses it if it takes away the last admin. */
export async function changeWithoutLosingAdmin(
  tx: Tx,
  change: () => Promise<unknown>,
  refusal = 'Make someone else an admin first.',
) {
  const hasAdmin = async () => !!(await tx.client.user.count({ where: { role: 'admin' } }));
  const had = await hasAdmin();
  await change();
  if (had && !(await hasAdmin())) throw new UserError('conflict', refusal);
}

export const getUserLabel = ({ email, subject }: Pick<Row.User, 'email' | 'subject'>) => email || subject;

export async function changeRole(
  db: Db,
  actor: Actor,
  id: string,
  { role: choice, workspaces: given }: z.output<typeof RoleChange>,
): Promise<void> {
  if (given && choice === 'admin') throw badInput(ADMINS_SEE_ALL);
  if (given && choice === 'mapped')
    throw badInput(
      'Someone who follows their groups gets their workspaces from them. Choose a role to limit them here.',
    );
  await db.write(async (tx) => {
    const user = await findUser(tx, id);
    if (!user.issuer && !isUserRole(choice))
      throw badInput('A local account is a viewer, an operator or an admin.');
    const kept = choice === 'admin' ? null : readLimit(user);
    const { role, workspaces } =
      choice === 'mapped'
        ? findMappedAccess(await readSignOn(tx), user)
        : { role: choice, workspaces: given === undefined ? kept : given };
    const data = { role, workspaces: storeLimit(workspaces), roleMapped: choice === 'mapped' };
    await changeWithoutLosingAdmin(tx, () => tx.client.user.update({ where: { id }, data }));
    const access = describeAccess(role, workspaces);
    if (role === NO_ACCESS) await endSessionsOf(tx, id);
    await recordAudit(
      tx,
      actor,
      'user.role',
      getUserLabel(user),
      choice === 'mapped' ? `${access}, by the provider` : access,
    );
  });
}

/** Someone whom the provider would let straight back in stays on the list, with no access. */
export const removeUser = (db: Db, actor: Actor, id: string): Promise<void> =>
  db.write(async (tx) => {
    const user = await findUser(tx, id);
    const wouldReturn = findMappedAccess(await readSignOn(tx), user).role !== NO_ACCESS;
    await changeWithoutLosingAdmin(tx, () =>
      wouldReturn
        ? tx.client.user.update({ where: { id }, data: { role: NO_ACCESS, roleMapped: false } })
        : tx.client.user.delete({ where: { id } }),
    );
    await endSessionsOf(tx, id);
    await tx.client.apiToken.deleteMany({ where: { ownerId: id } });
    await recordAudit(tx, actor, 'user.remove', getUserLabel(user));
  });

/** Everyone known, with or without access. */
export async function listAccounts({ client }: Reader): Promise<Account[]> {
  const users = await client.user.findMany({
    omit: { passwordHash: true },
    orderBy: [{ email: 'asc' }, { issuer: 'asc' }],
  });
  return users.map((user) => ({ ...user, workspaces: readLimit(user) }));
}

export type Account = Omit<Row.User, 'passwordHash' | 'workspaces'> & { workspaces: WorkspaceLimit };
