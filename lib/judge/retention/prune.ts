import { setTimeout as sleep } from 'node:timers/promises';
import { groupInto, indexBy } from '@/lib/base/collections';
import { type Db, type Row, type Tx, sql } from '@/lib/db';
import { deleteWith, execute, inChunks, isIn, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { isContainer, getStepKind } from '@/lib/rules/definitions/step-kinds';
import type { AttemptDetails } from '@/lib/rules/facts/facts';
import type { Doubt } from '@/lib/rules/diagnosis/types';
import { JOB_STEP_ID } from '@/lib/rules/facts/job-step';
import { toState } from '@/lib/rules/facts/status';
import { listAt } from '@/lib/base/json';

const RUNS_AT_ONCE = 100;

const keyOf = ({ runId, step }: { runId: string; step: string }) => `${runId}/${step}`;

/** An exit value may become a failure when the error words change. */
const isPlainSuccess = ({
  id,
  status,
  type,
  details,
}: Pick<Row.Attempt, 'id' | 'status' | 'type' | 'details'>) =>
  id !== JOB_STEP_ID &&
  toState(status) === 'succeeded' &&
  !isContainer(getStepKind(type)) &&
  !(details as AttemptDetails | null)?.exitValue;

/** Only its row ties a step to the job that it started, or shows that one is still to be seen. */
async function findStepsWithJobs({ client }: Tx, runIds: string[]): Promise<Set<string>> {
  const jobs = await client.judgedRun.findMany({
    where: { parentRunId: { in: runIds }, partOfStep: true },
    select: { parentRunId: true, callerStep: true },
  });
  const doubted = await client.judgedRun.findMany({
    where: { id: { in: runIds }, doubtKind: { not: '' } },
    select: { id: true, doubts: true },
  });
  const unseen = doubted.flatMap(({ id: runId, doubts }) =>
    (listAt(doubts) as Doubt[]).flatMap(({ kind, steps }) =>
      kind === 'job-unseen' ? steps.map((step) => ({ runId, step })) : [],
    ),
  );
  const started = jobs.map(({ parentRunId, callerStep }) => ({
    runId: parentRunId ?? '',
    step: callerStep ?? '',
  }));
  return new Set([...started, ...unseen].map(keyOf));
}

/** Drops the rows of the steps that are no evidence of anything. Every failure can still be judged again from what stays. */
async function pruneRuns(tx: Tx, candidates: string[]): Promise<number> {
  const { client } = tx;
  const unjudged = await client.pending.findMany({ where: { kind: 'run', key: { in: candidates } } });
  const runIds = candidates.filter((id) => !unjudged.some(({ key }) => key === id));
  const runId = { in: runIds };
  const attempts = groupInto(
    await client.attempt.findMany({
      where: { runId },
      select: { runId: true, id: true, step: true, status: true, type: true, details: true },
    }),
    keyOf,
  );
  const succeeded = await client.stepResult.findMany({
    where: { runId, outcome: 'succeeded', role: { in: ['work', 'read-only', 'control'] } },
    select: { runId: true, step: true },
  });
  const withJobs = await findStepsWithJobs(tx, runIds);
  const plain = succeeded.filter(
    (step) => !withJobs.has(keyOf(step)) && attempts.get(keyOf(step))?.every(isPlainSuccess),
  );

  const earlier = indexBy(await client.prunedRun.findMany({ where: { runId } }), (run) => run.runId);
  const plainOf = groupInto(plain, (step) => step.runId);
  const stepsOf = (id: string) =>
    [
      ...new Set([
        ...((earlier.get(id)?.steps ?? []) as string[]),
        ...(plainOf.get(id) ?? []).map(({ step }) => step),
      ]),
    ].sort();
  const incomplete = await client.judgedRun.findMany({
    where: { id: runId, complete: false },
    select: { id: true, doubts: true },
  });
  // The first doubt is the one about its own rows.
  const doubts = new Map(incomplete.map(({ id, doubts }) => [id, listAt(doubts).slice(0, 1)]));
  await upsert(
    tx,
    'PrunedRun',
    runIds.map((id) => ({ runId: id, steps: stepsOf(id), doubts: doubts.get(id) ?? null, settled: true })),
    { key: ['runId'] },
  );
  await deleteWith(tx, 'RunDrawing', 'runId', plainOf.keys());
  const counts = await inChunks(plain.map(keyOf), (keys) =>
    execute(
      tx,
      sql`DELETE FROM "Attempt" WHERE ${isIn(sql`"runId"`, runIds)} AND ${isIn(sql`"runId" || '/' || "step"`, keys)}`,
    ),
  );
  return counts.reduce((sum, count) => sum + count, 0);
}

/** Drops step detail of the finished runs that started before a time, and returns how many activity runs went. */
export async function pruneBefore(db: Db, before: Date, signal?: AbortSignal): Promise<number> {
  let dropped = 0;
  for (let after = { startedAt: new Date(0), id: '' }; !signal?.aborted; await sleep(2)) {
    const runs = await query<{ id: string; startedAt: Date; state: string; settled: boolean | null }>(
      db,
      sql`SELECT r."id", r."startedAt", r."state", p."settled" FROM "JudgedRun" r LEFT JOIN "PrunedRun" p ON p."runId" = r."id"
          WHERE (r."startedAt", r."id") > (${after.startedAt}, ${after.id}) AND r."startedAt" < ${before}
            AND r."doubtKind" <> 'set-aside'
          ORDER BY r."startedAt", r."id" LIMIT ${RUNS_AT_ONCE}`,
    );
    const last = runs.at(-1);
    if (!last) break;
    const due = runs.filter(
      ({ state, settled }) => !settled && ['succeeded', 'failed', 'cancelled'].includes(state),
    );
    if (due.length)
      dropped += await db.write((tx) =>
        pruneRuns(
          tx,
          due.map(({ id }) => id),
        ),
      );
    after = last;
  }
  return dropped;
}
