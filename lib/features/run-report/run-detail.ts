import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { UserError } from '@/lib/base/errors';
import type { View } from '@/lib/view/view';
import { type RunReport, getRun } from './get-run';
import { findJudgedRuns, loadJudgedRuns, summariseRun } from '@/lib/features/runs/judged-runs';
import { countLogEntries, loadFirstLogEntries, loadLogEntries } from '@/lib/store/loaders/log-entries';

const RELATIVES = 50;

export async function requireRun(view: View, runId: string): Promise<RunReport> {
  const report = await getRun(view, runId);
  if (!report) throw new UserError('not-found', `Run ${runId} has not been seen.`);
  return report;
}

/** The runs around a run, and what the failure log says of it. With `mostEntries`, failures come first. */
export async function getRunContext(
  view: View,
  { runId, parentRunId, groupId }: RunReport,
  mostEntries?: number,
) {
  const inOrder = { orderBy: { startedAt: 'asc' }, take: RELATIVES } as const;
  const childIds = await query<{ id: string }>(
    view,
    sql`SELECT "id" FROM "JudgedRun" WHERE "parentRunId" = ${runId}
        ORDER BY CASE WHEN "verdict" IN ('failed', 'swallowed') THEN 0 ELSE 1 END, "startedAt", "id"`,
  );
  const shownIds = childIds.slice(0, RELATIVES).map(({ id }) => id);
  const [parents, children, group, confirmed, fact, log] = await Promise.all([
    loadJudgedRuns(view, parentRunId ? [parentRunId] : []),
    loadJudgedRuns(view, shownIds),
    findJudgedRuns(view, { where: { groupId, id: { not: runId } }, ...inOrder }),
    view.client.confirmedRerun.findUnique({ where: { runId } }),
    view.client.run.findUnique({ where: { id: runId }, select: { trigger: true, manual: true } }),
    mostEntries ? loadFirstLogEntries(view, runId, mostEntries) : loadLogEntries(view, [runId]),
  ]);
  const reruns = [...group, ...(await loadJudgedRuns(view, confirmed ? [confirmed.rerunId] : []))];
  children.sort((a, b) => shownIds.indexOf(a.id) - shownIds.indexOf(b.id));
  return {
    // The services say Manual of any run that no schedule started, a child or an API call too.
    trigger: fact?.manual ? (parentRunId ? null : 'Started on demand') : (fact?.trigger ?? null),
    parent: parents.map((run) => summariseRun(view, run))[0] ?? null,
    children: children.map((run) => summariseRun(view, run)),
    childCount: childIds.length,
    reruns: reruns.map((run) => summariseRun(view, run)),
    confirmed,
    log,
    logCount: log.length === mostEntries ? await countLogEntries(view, runId) : log.length,
  };
}
export type RunContext = Awaited<ReturnType<typeof getRunContext>>;
