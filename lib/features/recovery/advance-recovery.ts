import { uniq } from 'es-toolkit';
import { hasRightNow } from '@/lib/auth/present-right';
import type { Actor } from '@/lib/auth/rights';
import { type Clock, systemClock } from '@/lib/base/clock';
import { UserError, isUserError } from '@/lib/base/errors';
import { pluralise } from '@/lib/base/words';
import type { Db, Row, Tx } from '@/lib/db';
import { buildPlan } from '@/lib/features/outages/plan';
import { promptPollOf } from '@/lib/features/reruns/send';
import { sendRerun } from '@/lib/features/reruns/start';
import { hasUnjudged } from '@/lib/store/queues/set-aside';
import type { JobKind } from '@/lib/store/queues/run-job';
import { openView } from '@/lib/view/view';
import { RECOVERY_JOB, WORKER, recordEvent } from './events';
import { type Progress, type StepRow, judgeProgress } from './progress';
import { type RecoveryState, changeState, requireUnchanged } from './steer-recovery';
import { findStepOrder, isWorseThanConfirmed } from './steps';
import { getSubject, requireSubject } from './subject';

const WHILE_JUDGING_MS = 1000;
const WHILE_BUSY_MS = 5000;
const WHILE_WAITING_MS = 30_000;

/** A plan made from half-judged facts may be wrong. */
async function requireSettledFacts(tx: Tx, recovery: Row.Recovery) {
  await requireUnchanged(tx, recovery);
  if (await hasUnjudged(tx)) throw new UserError('conflict', 'New data is still being checked.');
}

const halt = (db: Db, recovery: Row.Recovery, state: RecoveryState, note: string, at: Date) =>
  db.write(async (tx) => {
    await requireSettledFacts(tx, recovery);
    await changeState(tx, recovery, WORKER, { state, note, at });
  });

/** Plans one run afresh, and starts it if it is still what a person confirmed. */
async function startStep(db: Db, recovery: Row.Recovery, { runId, stored, isTrial }: StepRow, clock: Clock) {
  const view = await openView(db, clock.now());
  const { members } = await requireSubject(view, getSubject(recovery));
  const [step] = await buildPlan(view, members, runId);
  if (!step || !stored || step.advice === 'wait' || isWorseThanConfirmed(step, stored)) return;
  const order = await findStepOrder(view, step);
  // Someone may have rerun it in the portal, which only a sync since the person's word would show.
  if ('why' in order || (order.target.source.lastGoodAt ?? 0) < recovery.decidedAt) return;

  const actor = { kind: stored.actorKind as Actor['kind'], id: stored.actorId, name: stored.actorName };
  if (!(await hasRightNow(db, actor, 'decide', step.workspace)))
    return halt(db, recovery, 'paused', `${actor.name} no longer has the right to start runs.`, view.now);
  const rerun = {
    ...{ ...step, ...order, actor, at: view.now, after: stored.seenRequestAt?.toISOString() },
    whole: step.action === 'full-rerun',
  };
  await sendRerun(db, rerun, clock, {
    async before(tx) {
      await requireSettledFacts(tx, recovery);
      await tx.client.recoveryStep.updateMany({
        where: { recoveryId: recovery.id, runId },
        data: { permit: 'started', isTrial },
      });
    },
    async after(tx, { state, newRunId }) {
      const event = {
        text: `started ${isTrial ? 'a trial rerun' : 'the rerun'} of`,
        pipeline: step.pipeline,
        at: view.now,
      };
      if (newRunId)
        await recordEvent(tx, recovery, WORKER, { ...event, what: 'rerun', detail: `(run ${newRunId})` });
      // What refuses one run is likely to refuse the rest, and each would then need a person.
      const current = await tx.client.recovery.findFirst({ where: { id: recovery.id, state: 'running' } });
      const note = `The service refused to start ${step.pipeline}.`;
      if (current && state === 'refused')
        await changeState(tx, current, WORKER, { state: 'paused', note, at: clock.now() });
    },
  });
}

function describeEnd({ rows }: Progress): string {
  const done = rows.filter(({ state }) => state === 'done').length;
  return `${done} of ${pluralise(rows.length, 'run')} succeeded.`;
}

/** Gives how long to rest. */
async function advance(db: Db, recovery: Row.Recovery, clock: Clock): Promise<number> {
  if (await hasUnjudged(db)) return WHILE_JUDGING_MS;
  const view = await openView(db, clock.now());
  const progress = await judgeProgress(view, getSubject(recovery), recovery);
  if (progress.isOver) await halt(db, recovery, 'finished', describeEnd(progress), view.now);
  const next = recovery.state === 'running' ? progress.next : [];
  for (const row of next) await startStep(db, recovery, row, clock);

  const awaited = [...next, ...progress.rows.filter(({ state }) => state === 'running')];
  for (const pipelineId of uniq(awaited.map((row) => row.pipelineId))) {
    const pipeline = view.pipelines.get(pipelineId);
    if (pipeline) await promptPollOf(db, pipeline, clock.now());
  }
  return awaited.length ? WHILE_BUSY_MS : WHILE_WAITING_MS;
}

/** Starts what may start now, and says when to look again. It keeps nothing in memory, so it can die at any moment. */
export async function advanceRecovery(db: Db, id: number, clock = systemClock): Promise<Date | undefined> {
  const recovery = await db.client.recovery.findUnique({ where: { id } });
  if (!recovery || recovery.endedAt) return;
  const restMs = await advance(db, recovery, clock).catch(async (error: unknown) => {
    if (!isUserError(error)) throw error;
    const state = error.code === 'not-found' ? 'stopped' : 'paused';
    // A conflict means that someone, or new data, came first.
    if (error.code === 'conflict') return WHILE_JUDGING_MS;
    if (recovery.state !== state) await halt(db, recovery, state, error.message, clock.now());
    return WHILE_WAITING_MS;
  });
  return new Date(clock.now().getTime() + restMs);
}

export const RECOVERY_JOBS: Record<string, JobKind> = {
  [RECOVERY_JOB]: { run: (db, id) => advanceRecovery(db, Number(id)) },
};
