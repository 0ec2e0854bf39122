import { groupInto, indexBy } from '@/lib/base/collections';
import { sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { adviseRerun } from '@/lib/rules/rerun/advice';
import { isJobKind } from '@/lib/rules/facts/item-kinds';
import { STOPPED } from '@/lib/rules/diagnosis/states';
import { selectFirstDoingSameWork, selectGoodRerun } from '@/lib/store/loaders/later-runs';
import { type View, getWholeView } from '@/lib/view/view';
import { type SeenCause, loadCauses } from '@/lib/features/runs/causes';
import {
  CALLED_FROM_ELSEWHERE,
  FAILED_ELSEWHERE,
  findCalledFromElsewhere,
} from '@/lib/features/runs/elsewhere';
import { type JudgedRun, loadWaitingChains } from '@/lib/features/runs/judged-runs';

interface Later {
  id: string;
  recoveredBy: string | null;
  newerRunning: string | null;
  laterSuccess: string | null;
}

const LATER_SUCCESS = sql`p."topStartedAt" > r."startedAt" AND p."topRunId" <> r."topRunId" AND p."state" = 'succeeded'`;

const loadLater = (view: View, runIds: string[], ignoredRunIds: string[]) =>
  inChunks(runIds, (ids) =>
    query<Later>(
      view,
      sql`SELECT r."id", ${selectGoodRerun('r', view.runDecisions)} AS "recoveredBy",
            (SELECT MIN(n."id") FROM "JudgedRun" n
              WHERE n."verdict" = 'running' AND n."pipelineId" || '' = r."pipelineId" AND n."startedAt" > r."startedAt") AS "newerRunning",
            ${selectFirstDoingSameWork(sql`r."pipelineId"`, sql`r."work"`, sql`${LATER_SUCCESS} AND NOT (${isIn(sql`p."topRunId"`, ignoredRunIds)})`)} AS "laterSuccess"
          FROM "JudgedRun" r WHERE ${isIn(sql`r."id"`, ids)}`,
    ),
  );

/** In how many runs each incident occurred, for the groups that have more than one. */
async function loadRepeats(view: View, groupIds: string[]) {
  const rows = await inChunks(groupIds, (ids) =>
    query<{ groupId: string; incidentId: number; runs: number }>(
      view,
      sql`SELECT r."groupId", o."incidentId", COUNT(DISTINCT r."id") AS "runs" FROM "JudgedRun" r
          JOIN "RunCause" c ON c."runId" = r."id" JOIN "Occurrence" o ON o."id" = c."occurrenceId"
          WHERE ${isIn(sql`r."groupId"`, ids)} AND EXISTS (SELECT 1 FROM "JudgedRun" g WHERE g."groupId" = r."groupId" AND g."id" <> r."id")
          GROUP BY r."groupId", o."incidentId"`,
    ),
  );
  return new Map(rows.map(({ groupId, incidentId, runs }) => [`${groupId}/${incidentId}`, runs]));
}

async function adviseWithinView(view: View, runs: JudgedRun[], causes: SeenCause[], ignoredRunIds: string[]) {
  const chains = await loadWaitingChains(view, runs);
  const members = [...chains.values()].flat();
  const onPaths = causes.flatMap(({ path }) => path.map(({ runId }) => runId));
  const later = indexBy(
    await loadLater(view, [...members.map(({ id }) => id), ...onPaths], ignoredRunIds),
    ({ id }) => id,
  );
  const repeats = await loadRepeats(
    view,
    members.map(({ groupId }) => groupId),
  );
  const swallowed = runs.filter(({ verdict }) => verdict === 'swallowed').map(({ id }) => id);
  const working = await inChunks(swallowed, (ids) =>
    view.client.stepResult.findMany({
      where: {
        runId: { in: ids },
        role: { in: ['work', 'call'] },
        outcome: { in: ['succeeded', 'retried'] },
      },
      select: { runId: true, step: true, startedAt: true },
    }),
  );
  const stepsOf = groupInto(
    working.sort((a, b) => a.startedAt.getTime() - b.startedAt.getTime()),
    ({ runId }) => runId,
  );
  const causesOf = groupInto(causes, ({ seenFrom }) => seenFrom);
  const recovery = (runIds: string[]) => runIds.map((id) => later.get(id)?.recoveredBy).find(Boolean) ?? null;

  return new Map(
    runs.map((run) => {
      const chain = chains.get(run.id) ?? [run];
      const all = causesOf.get(run.id) ?? [];
      const unaccepted = all.filter(({ accepted }) => !accepted);
      // What made a run fail still decides whether a rerun can work, intended or not.
      const own = run.verdict === 'failed' && !unaccepted.length ? all : unaccepted;
      // Below the topmost parent that stopped, a rerun leaves that parent's work undone.
      const stopped = chain.findLastIndex(({ verdict }) => STOPPED.includes(verdict));
      const advice = adviseRerun({
        verdict: run.verdict,
        isJob: isJobKind(view.pipelines.get(run.pipelineId)?.kind),
        recoveredBy: recovery(chain.slice(Math.max(stopped, 0)).map(({ id }) => id)),
        newerRunning: later.get(run.id)?.newerRunning ?? null,
        laterSuccess: later.get(run.id)?.laterSuccess ?? null,
        laterSteps: (stepsOf.get(run.id) ?? [])
          .filter(({ startedAt }) => own.some(({ failedAt }) => failedAt <= startedAt))
          .map(({ step }) => step),
        causes: own.map(({ step, errorClass, runbook, incidentId, path, evidence }) => ({
          step,
          inJob: evidence.includes('job-failed'),
          errorClass,
          runbook,
          timesInGroup: Math.max(...chain.map(({ groupId }) => repeats.get(`${groupId}/${incidentId}`) ?? 0)),
          recoveredAloneBy: recovery([...path.map(({ runId }) => runId), ...chain.map(({ id }) => id)]),
        })),
      });
      return [run.id, { ...advice, start: chain.at(-1) ?? run }];
    }),
  );
}

/**
 * Gathers what happened around some runs, and gives each its advice and the run to start from. An ignored run is no later success.
 * Where another workspace is involved, its facts decide whether there is anything to do, and a person must find out what.
 */
export async function adviseRuns(
  view: View,
  runs: JudgedRun[],
  causes: SeenCause[],
  ignoredRunIds: string[] = [],
) {
  const advised = await adviseWithinView(view, runs, causes, ignoredRunIds);
  const called = await findCalledFromElsewhere(
    view,
    [...advised.values()].map(({ start }) => start.id),
  );
  const failed = new Set(causes.flatMap(({ isElsewhere, seenFrom }) => (isElsewhere ? seenFrom : [])));
  const isCalled = (runId: string) => called.has(advised.get(runId)?.start.id ?? '');
  const involved = runs.filter(({ id }) => isCalled(id) || failed.has(id));
  if (!involved.length) return advised;

  const whole = await getWholeView(view);
  const allCauses = await loadCauses(
    whole,
    involved.map(({ id }) => id),
  );
  for (const [id, { advice, reasons }] of await adviseWithinView(whole, involved, allCauses, ignoredRunIds)) {
    const text = isCalled(id) ? CALLED_FROM_ELSEWHERE : FAILED_ELSEWHERE;
    // The reasons for these two name nothing.
    const isSettled = advice === 'none' || advice === 'wait';
    Object.assign(
      advised.get(id) ?? {},
      isSettled ? { advice, reasons } : { advice: 'check-first', reasons: [{ text }] },
    );
  }
  return advised;
}
