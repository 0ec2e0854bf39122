import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db, Tx } from '@/lib/db';
import { UserError } from '@/lib/base/errors';
import { writeAndJudge } from '@/lib/judge/judge';
import type { Runbook } from '@/lib/rules/facts/facts';
import { fillInTitle, RunbookFields, getRunbookKey } from '@/lib/rules/formats/tables/runbook-table';
import { makeNoSuchRunbookError } from './get-runbook';
import { toRunbookRow } from '@/lib/store/facts/store-runbooks';
import { isSameRunbook, listRunbookVersions, recordVersion } from '@/lib/store/facts/runbook-versions';

export const Version = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1);

export const RunbookEdit = RunbookFields.safeExtend({ version: Version.optional() }).transform(fillInTitle);

async function requireRunbook(tx: Tx, id: number) {
  const runbook = await tx.client.runbook.findUnique({ where: { id } });
  if (!runbook) throw makeNoSuchRunbookError();
  return runbook as Runbook;
}

async function refuseTwin(tx: Tx, id: number | null, runbook: Runbook) {
  const twin = await tx.client.runbook.findUnique({ where: { key: getRunbookKey(runbook) } });
  if (twin && twin.id !== id)
    throw new UserError('conflict', `"${twin.title}" already has this error code, pipeline and pattern.`);
}

export async function addRunbook(db: Db, actor: Actor, runbook: Runbook, at: Date): Promise<{ id: number }> {
  return writeAndJudge(db, async (tx) => {
    await refuseTwin(tx, null, runbook);
    const { id } = await tx.client.runbook.create({ data: toRunbookRow(runbook, at) });
    await recordVersion(tx, id, runbook, { change: 'added', author: actor.name, at });
    await recordAudit(tx, actor, 'runbook.add', runbook.title);
    return { id };
  });
}

/** With a `version`, the edit is refused if someone has saved a later one. */
export async function editRunbook(
  db: Db,
  actor: Actor,
  id: number,
  { version, ...runbook }: z.output<typeof RunbookEdit>,
  at: Date,
): Promise<void> {
  return writeAndJudge(db, async (tx) => {
    if (isSameRunbook(await requireRunbook(tx, id), runbook)) return;
    const [latest] = await listRunbookVersions(tx, id);
    if (version !== undefined && latest && latest.version !== version)
      throw new UserError(
        'conflict',
        `${latest.author || 'An import'} changed this runbook while you were editing. Copy your text, then reload to see that change.`,
      );
    await refuseTwin(tx, id, runbook);
    await tx.client.runbook.update({ where: { id }, data: toRunbookRow(runbook, at) });
    await recordVersion(tx, id, runbook, { change: 'edited', author: actor.name, at });
    await recordAudit(tx, actor, 'runbook.edit', runbook.title);
  });
}

export function deleteRunbook(db: Db, actor: Actor, id: number, at: Date): Promise<void> {
  return writeAndJudge(db, async (tx) => {
    const runbook = await requireRunbook(tx, id);
    await tx.client.runbook.delete({ where: { id } });
    await recordVersion(tx, id, runbook, { change: 'deleted', author: actor.name, at });
    await recordAudit(tx, actor, 'runbook.delete', runbook.title);
  });
}

/** Makes an earlier version the current one, also of a deleted runbook. */
export function restoreRunbook(db: Db, actor: Actor, id: number, version: number, at: Date): Promise<void> {
  return writeAndJudge(db, async (tx) => {
    const runbook = (await listRunbookVersions(tx, id)).find((one) => one.version === version)?.runbook;
    if (!runbook) throw new UserError('not-found', `Runbook ${id} has no version ${version}.`);
    await refuseTwin(tx, id, runbook);
    const row = toRunbookRow(runbook, at);
    await tx.client.runbook.upsert({ where: { id }, create: { id, ...row }, update: row });
    await recordVersion(tx, id, runbook, { change: 'restored', author: actor.name, at });
    await recordAudit(tx, actor, 'runbook.restore', runbook.title);
  });
}
