import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db, Row, Tx } from '@/lib/db';
import { liftLimit } from '@/lib/db/limited-db';
import { judgeClosingsOfRuns } from '@/lib/judge/affected-closings';
import { addRelatives } from '@/lib/judge/load-families';
import { writeAndJudge } from '@/lib/judge/judge';
import { markAssetsOfRuns } from '@/lib/store/queues/asset-marks';
import { UserError, badInput } from '@/lib/base/errors';
import { normaliseRunId } from '@/lib/features/runs/judged-runs';

export const Confirm = z.object({ rerunId: z.string().transform(normaliseRunId).nullable() });

/** Relatives in other workspaces must be judged again too. */
const followTie = (limited: Tx, runId: string, rerunId: string | null) =>
  liftLimit(limited, async (tx) => {
    await judgeClosingsOfRuns(tx, rerunId ? [runId, rerunId] : [runId]);
    await markAssetsOfRuns(tx, await addRelatives(tx, [runId]), 'backfill');
  });

/** Earlier tries that this run failed to make good now wait for its rerun. */
export async function tieRerun(tx: Tx, tie: Row.ConfirmedRerun): Promise<void> {
  const { judgedRun, confirmedRerun } = tx.client;
  const { runId, rerunId } = tie;
  await confirmedRerun.upsert({ where: { runId }, create: tie, update: tie });
  if (!(await judgedRun.count({ where: { id: runId, verdict: { in: ['clean', 'retried'] } } })))
    await confirmedRerun.updateMany({ where: { rerunId: runId }, data: { rerunId } });
  await followTie(tx, runId, rerunId);
}

/** Records that a later run repeated this one, or with a null `rerunId` takes that back. */
export function confirmRerun(
  db: Db,
  actor: Actor,
  id: string,
  { rerunId }: z.output<typeof Confirm>,
  now: Date,
): Promise<void> {
  const runId = normaliseRunId(id);
  return writeAndJudge(db, async (tx) => {
    const { judgedRun, confirmedRerun } = tx.client;
    const run = await judgedRun.findUnique({ where: { id: runId } });
    if (!run) throw new UserError('not-found', `Run ${runId} has not been seen.`);
    if (rerunId === null) {
      // If Failpath started the run that was no rerun, this one may be run again.
      if ((await confirmedRerun.deleteMany({ where: { runId } })).count)
        await tx.client.rerunRequest.deleteMany({ where: { runId, state: 'sent' } });
      await followTie(tx, runId, null);
    } else {
      const later = await judgedRun.count({
        where: { id: rerunId, pipelineId: run.pipelineId, startedAt: { gt: run.startedAt } },
      });
      if (!later) throw badInput('A rerun must be a later run of the same pipeline.');
      await tieRerun(tx, { runId, rerunId, confirmedBy: actor.name, at: now });
    }
    await recordAudit(tx, actor, rerunId ? 'run.confirm-rerun' : 'run.unconfirm-rerun', runId, rerunId ?? '');
  });
}
