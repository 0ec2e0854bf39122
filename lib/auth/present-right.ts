import type { Reader } from '@/lib/db';
import { type Actor, NO_ACCESS, type Right, type Role, hasRight } from './rights';
import { findToken } from './tokens';
import { allowsWorkspace, readLimit } from './workspace-limit';

/** For work in a workspace that goes on after the request that asked for it. A token is held to its owner too. */
export async function hasRightNow(
  db: Reader,
  actor: Omit<Actor, 'role'>,
  right: Right,
  workspace: string,
): Promise<boolean> {
  if (actor.kind !== 'user' && actor.kind !== 'token') return actor.kind === 'command-line';
  const holder = await (actor.kind === 'user'
    ? db.client.user.findUnique({ where: { id: actor.id } })
    : findToken(db, Number(actor.id)));
  if (!holder || holder.role === NO_ACCESS) return false;
  const workspaces = readLimit(holder) ?? undefined;
  return (
    hasRight({ ...actor, role: holder.role as Role, workspaces }, right) &&
    allowsWorkspace(workspaces, workspace)
  );
}
