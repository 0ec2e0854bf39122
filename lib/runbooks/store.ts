import { audit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db, Reader, Tx } from '@/lib/db';

import { UserError } from '@/lib/errors';
import type { Runbook } from '@/lib/formats/facts';
import { RunbookInput, runbookKey } from '@/lib/formats/runbook-table';
import { validate } from '@/lib/validate';

export type StoredRunbook = Runbook & { id: number };

const toRow = (runbook: Runbook) => ({ ...runbook, key: runbookKey(runbook), updatedAt: new Date() });

/** An imported row replaces the runbook with its code, pipeline and pattern. */
export async function storeRunbooks(tx: Tx, runbooks: Runbook[]): Promise<void> {
  for (const row of runbooks.map(toRow))
    await tx.client.runbook.upsert({ where: { key: row.key }, create: row, update: row });
}

export const listRunbooks = async (db: Reader) =>
  (await db.client.runbook.findMany({
    omit: { key: true, updatedAt: true },
    orderBy: { id: 'asc' },
  })) as StoredRunbook[];

async function requireRunbook(tx: Tx, id: number) {
  const runbook = await tx.client.runbook.findUnique({ where: { id } });
  if (!runbook) throw new UserError('not-found', 'There is no such runbook. Someone may have deleted it.');
  return runbook;
}

export function saveRunbook(
  db: Db,
  actor: Actor,
  id: number | null,
  input: unknown,
): Promise<{ id: number }> {
  const data = toRow(validate(RunbookInput, input));
  return db.write(async (tx) => {
    if (id) await requireRunbook(tx, id);
    const twin = await tx.client.runbook.findUnique({ where: { key: data.key } });
    if (twin && twin.id !== id)
      throw new UserError('conflict', `"${twin.title}" already has this error code, pipeline and pattern.`);
    await audit(tx, actor, id ? 'runbook.edit' : 'runbook.add', data.title);
    const select = { id: true };
    return id
      ? tx.client.runbook.update({ where: { id }, data, select })
      : tx.client.runbook.create({ data, select });
  });
}

export function deleteRunbook(db: Db, actor: Actor, id: number): Promise<void> {
  return db.write(async (tx) => {
    await audit(tx, actor, 'runbook.delete', (await requireRunbook(tx, id)).title);
    await tx.client.runbook.delete({ where: { id } });
  });
}
