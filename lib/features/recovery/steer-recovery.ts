import { z } from 'zod';
import type { Actor } from '@/lib/auth/rights';
import { UserError } from '@/lib/base/errors';
import { type Db, type Reader, type Row, type Tx, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { query } from '@/lib/db/query';
import { wakeAlerts } from '@/lib/store/queues/outbox';
import { openView } from '@/lib/view/view';
import { recordEvent } from './events';
import { judgeProgress } from './progress';
import { makeStoredStep, toSigner } from './start-recovery';
import { getSubject } from './subject';

const CHANGED = 'The recovery has changed since you read it. Read it again.';

async function requireLiveRecovery({ client }: Reader, id: number): Promise<Row.Recovery> {
  const recovery = await client.recovery.findUnique({ where: { id } });
  if (!recovery) throw new UserError('not-found', 'There is no such recovery.');
  if (recovery.endedAt) throw new UserError('conflict', 'This recovery has ended.');
  return recovery;
}

/** Never the same time twice, since whoever acts on an older reading is told by it. */
const getNextTime = ({ decidedAt }: Row.Recovery, now: Date) =>
  new Date(Math.max(now.getTime(), decidedAt.getTime() + 1));

/** Throws if a person has acted on a recovery, or it has paused or ended, since it was read. */
export async function requireUnchanged(tx: Tx, { id, decidedAt }: Row.Recovery): Promise<void> {
  if (!(await tx.client.recovery.count({ where: { id, decidedAt } })))
    throw new UserError('conflict', CHANGED);
}

const CHANGES = {
  running: { what: 'resume', verb: 'resumed' },
  paused: { what: 'pause', verb: 'paused' },
  stopped: { what: 'stop', verb: 'stopped' },
  finished: { what: 'finish', verb: 'finished' },
} as const;
export type RecoveryState = keyof typeof CHANGES;

export async function changeState(
  tx: Tx,
  recovery: Row.Recovery,
  actor: Pick<Actor, 'name'>,
  { state, note = '', at }: { state: RecoveryState; note?: string; at: Date },
): Promise<void> {
  const { what, verb } = CHANGES[state];
  const endedAt = state === 'stopped' || state === 'finished' ? at : null;
  await tx.client.recovery.update({
    where: { id: recovery.id },
    data: { state, note, endedAt, decidedAt: getNextTime(recovery, at) },
  });
  if (state === 'finished') await wakeAlerts(tx, at);
  await recordEvent(tx, recovery, actor, { what, text: `${verb} the recovery. ${note}`.trim(), at });
}

async function refuseOthersRuns(tx: Tx, id: number): Promise<void> {
  const hidden = sql`SELECT s."runId" FROM ${whole('RecoveryStep')} s WHERE s."recoveryId" = ${id}
    AND NOT EXISTS (SELECT 1 FROM "JudgedRun" r WHERE r."id" = s."runId") LIMIT 1`;
  if (tx.limit && (await query(tx, hidden)).length)
    throw new UserError(
      'forbidden',
      'This recovery also has runs in workspaces that you cannot see. You can release or skip your own runs.',
    );
}

export const RecoveryChange = z.object({ state: z.enum(['running', 'paused', 'stopped']) });

/** Runs that have started go on. Whoever resumes answers for those that have not. */
export const steerRecovery = (
  db: Db,
  actor: Actor,
  id: number,
  { state }: z.output<typeof RecoveryChange>,
  now: Date,
) =>
  db.write(async (tx) => {
    const recovery = await requireLiveRecovery(tx, id);
    await refuseOthersRuns(tx, id);
    if (recovery.state === state) return;
    if (state === 'running')
      await tx.client.recoveryStep.updateMany({
        where: { recoveryId: id, permit: 'confirmed' },
        data: toSigner(actor),
      });
    await changeState(tx, recovery, actor, { state, at: now });
  });

export const StepDecision = z.object({
  decision: z.enum(['release', 'skip']),
  digests: z.array(z.string()).min(1).max(5000).describe('Those of the runs, as the person read them.'),
});

/** Releasing lets a run start once more, in its turn. Skipping lets what depends on it go ahead without it. */
export async function decideSteps(
  db: Db,
  actor: Actor,
  id: number,
  { decision, digests }: z.output<typeof StepDecision>,
  now: Date,
): Promise<void> {
  const recovery = await requireLiveRecovery(db, id);
  const { rows } = await judgeProgress(await openView(db, now), getSubject(recovery), recovery);
  const [wanted, releases] = [new Set(digests), decision === 'release'];
  const chosen = rows.filter((row) => wanted.has(row.digest) && (releases ? row.canRelease : row.canSkip));
  if (chosen.length < wanted.size) throw new UserError('conflict', CHANGED);
  await db.write(async (tx) => {
    await requireUnchanged(tx, recovery);
    await tx.client.recovery.update({ where: { id }, data: { decidedAt: getNextTime(recovery, now) } });
    for (const row of chosen) {
      const { plan, stored, pipeline, runId, state } = row;
      const permit = releases ? 'confirmed' : 'skipped';
      const where = { recoveryId: id, runId: stored?.runId ?? runId };
      if (plan) {
        await tx.client.recoveryStep.deleteMany({ where });
        await tx.client.recoveryStep.create({ data: makeStoredStep(id, row, plan, permit, actor) });
      } else await tx.client.recoveryStep.updateMany({ where, data: { permit, ...toSigner(actor) } });
      const text = releases ? (state === 'held' ? 'released' : 'asked for another try of') : 'skipped';
      const detail = `(run ${runId}, ${state}, safety ${plan?.safety ?? stored?.safety})`;
      await recordEvent(tx, recovery, actor, { what: decision, text, pipeline, detail, at: now });
    }
  });
}
