import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Db, Reader, Tx } from '@/lib/db';
import { UserError } from '@/lib/errors';
import { validate } from '@/lib/validate';
import { audit } from './audit';
import { checkPassword, hashPassword } from './passwords';
import { type Actor, ROLES, type Role } from './rights';

export const NewUser = z.object({
  name: z.string().trim().min(1, 'give a name').max(100),
  email: z.string().trim().toLowerCase().max(200).pipe(z.email('must be an e-mail address')),
  password: z.string().min(10, 'must be at least 10 characters').max(200),
  role: z.enum(ROLES),
});

/** Hashing is slow, so it is done before the transaction. */
export const prepareUser = async ({ password, ...user }: z.infer<typeof NewUser>) => ({
  ...user,
  id: randomUUID(),
  passwordHash: await hashPassword(password),
  createdAt: new Date(),
});

export async function addUser(db: Db, actor: Actor, input: unknown): Promise<{ id: string }> {
  const data = await prepareUser(validate(NewUser, input));
  return db.write(async (tx) => {
    if (await tx.client.user.findUnique({ where: { email: data.email } }))
      throw new UserError('conflict', `${data.email} already has an account.`);
    await audit(tx, actor, 'user.add', data.email, data.role);
    return tx.client.user.create({ data, select: { id: true } });
  });
}

async function changeUser(tx: Tx, id: string, change: () => Promise<unknown>): Promise<string> {
  const user = await tx.client.user.findUnique({ where: { id } });
  if (!user) throw new UserError('not-found', 'There is no such user.');
  await change();
  if (!(await tx.client.user.count({ where: { role: 'admin' } })))
    throw new UserError('conflict', 'Make someone else an admin first.');
  return user.email;
}

export function changeRole(db: Db, actor: Actor, id: string, input: unknown): Promise<void> {
  const data = validate(NewUser.pick({ role: true }), input);
  return db.write(async (tx) =>
    audit(
      tx,
      actor,
      'user.role',
      await changeUser(tx, id, () => tx.client.user.update({ where: { id }, data })),
      data.role,
    ),
  );
}

export const removeUser = (db: Db, actor: Actor, id: string): Promise<void> =>
  db.write(async (tx) =>
    audit(tx, actor, 'user.remove', await changeUser(tx, id, () => tx.client.user.delete({ where: { id } }))),
  );

export const listUsers = (db: Reader) =>
  db.client.user.findMany({ omit: { passwordHash: true }, orderBy: { email: 'asc' } });

/** Read on every request, so that removing or demoting someone takes effect at once. */
export async function actorOfUser(db: Reader, id: string): Promise<Actor | null> {
  const user = await db.client.user.findUnique({ where: { id } });
  return user && { kind: 'user', id, name: user.name, role: user.role as Role };
}

export async function signIn(db: Reader, email: string, password: string): Promise<{ id: string } | null> {
  const address = NewUser.shape.email.safeParse(email).data;
  const user = address ? await db.client.user.findUnique({ where: { email: address } }) : null;
  return (await checkPassword(password, user?.passwordHash)) && user ? { id: user.id } : null;
}
