import { createHash, randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Db, Reader, Row } from '@/lib/db';
import { loadRowsWith } from '@/lib/db/query';
import { UserError } from '@/lib/base/errors';
import { oneLine } from '@/lib/base/validate';
import { recordAudit } from './audit';
import { type Actor, NO_ACCESS, ROLES, type Role, TOKEN_ROLES, isUserRole } from './rights';
import { WorkspaceNames, describeAccess, narrowLimit, readLimit, storeLimit } from './workspace-limit';

const line = (max: number) => z.string().trim().max(max).check(oneLine);

export const NewToken = z
  .object({
    name: line(100).min(1, 'give the token a name'),
    role: z.enum(TOKEN_ROLES),
    workspace: line(200).default(''),
    workspaces: WorkspaceNames.nullish().describe('The only workspaces that it sees. Without it, all.'),
  })
  .refine(
    ({ role, workspace }) => role === 'ingest' || !workspace,
    'Only an ingest token is bound to a workspace. Limit any other with "workspaces".',
  )
  .refine(
    ({ role, workspaces }) => !workspaces || !['admin', 'ingest'].includes(role),
    'Only a viewer, operator or gate token can be limited to workspaces. An ingest token is bound to one, with "workspace".',
  );

/** A token is 256 random bits, so a fast hash protects it. */
export const hashToken = (token: string) => createHash('sha256').update(token).digest('hex');

export const makeRandomToken = () => randomBytes(32).toString('base64url');

async function ownerBehind(db: Reader, { kind, id }: Actor): Promise<string> {
  if (kind !== 'token') return kind === 'user' ? id : '';
  return (await db.client.apiToken.findUniqueOrThrow({ where: { id: Number(id) } })).ownerId;
}

/** The token itself is returned once, and only its hash is kept. */
export async function createToken(
  db: Db,
  actor: Actor,
  { name, role, workspace, workspaces = null }: z.output<typeof NewToken>,
): Promise<{ id: number; token: string }> {
  const token = `fp_${makeRandomToken()}`;
  return db.write(async (tx) => {
    // A pipeline's token must outlast whoever set it up.
    const ownerId = isUserRole(role) ? await ownerBehind(tx, actor) : '';
    const { id } = await tx.client.apiToken.create({
      data: {
        name,
        role,
        workspace,
        workspaces: storeLimit(workspaces),
        ownerId,
        hash: hashToken(token),
        createdBy: actor.name,
        createdAt: new Date(),
      },
    });
    await recordAudit(
      tx,
      actor,
      'token.create',
      name,
      workspace ? `${role}, for ${workspace}` : describeAccess(role, workspaces),
    );
    return { id, token };
  });
}

/** A token that a person made is held to their present role and workspaces, or it would be a way round a demotion. */
async function holdToOwners<Token extends Pick<Row.ApiToken, 'role' | 'ownerId' | 'workspaces'>>(
  db: Reader,
  tokens: Token[],
) {
  const ownerIds = tokens.map(({ ownerId }) => ownerId).filter(Boolean);
  const owners = new Map((await loadRowsWith(db, 'User', 'id', ownerIds)).map((user) => [user.id, user]));
  return tokens.map((token) => {
    const owner = owners.get(token.ownerId);
    const limit = owner?.role ?? '';
    const weaker = isUserRole(limit) && ROLES.find((role) => role === limit || role === token.role);
    const role: Role | typeof NO_ACCESS = token.ownerId ? weaker || NO_ACCESS : (token.role as Role);
    const workspaces = narrowLimit(readLimit(token), owner ? readLimit(owner) : null);
    return { ...token, role, workspaces, createdAs: token.role as Role };
  });
}

export async function findTokenActor(db: Reader, token: string): Promise<Actor | null> {
  const [row] = await holdToOwners(db, await loadRowsWith(db, 'ApiToken', 'hash', [hashToken(token)]));
  if (!row || row.role === NO_ACCESS) return null;
  const workspaces = row.workspaces ?? undefined;
  return { kind: 'token', id: String(row.id), name: `token "${row.name}"`, role: row.role, workspaces };
}

export const findToken = async (db: Reader, id: number) =>
  (await holdToOwners(db, await loadRowsWith(db, 'ApiToken', 'id', [id])))[0];

export const listTokens = async (db: Reader) =>
  holdToOwners(db, await db.client.apiToken.findMany({ omit: { hash: true }, orderBy: { id: 'asc' } }));

export function revokeToken(db: Db, actor: Actor, id: number): Promise<void> {
  return db.write(async (tx) => {
    const token = await tx.client.apiToken.findUnique({ where: { id } });
    if (!token) throw new UserError('not-found', 'There is no such token.');
    await tx.client.apiToken.delete({ where: { id } });
    await recordAudit(tx, actor, 'token.revoke', token.name);
  });
}
