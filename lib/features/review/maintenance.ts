import { groupInto } from '@/lib/base/collections';
import { startOfDay } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { loadCoveredFailures } from '@/lib/features/schedules/maintenance-aftermath';
import { coversPipeline, describeCover, loadWindows } from '@/lib/features/schedules/maintenance-windows';
import { computeRate, isRunInScope } from '@/lib/features/runs/rates';
import { listPeriods } from '@/lib/rules/schedules/maintenance';
import { hasOnlyAcceptedCauses } from '@/lib/store/loaders/later-runs';
import type { Scope } from '@/lib/view/scope';
import type { View } from '@/lib/view/view';
import type { Figures } from './figures';

/** Of the runs that the true rate counts as failures, those that had no cause but these. */
async function countRunsFailedBy(view: View, scope: Scope, occurrenceIds: Set<string>): Promise<number> {
  const touched = await loadRowsWith(view, 'RunCause', 'occurrenceId', [...occurrenceIds]);
  const causes = await loadRowsWith(
    view,
    'RunCause',
    'runId',
    touched.map(({ runId }) => runId),
  );
  const runIds = [...groupInto(causes, ({ runId }) => runId)].flatMap(([runId, own]) =>
    own.every(({ occurrenceId }) => occurrenceIds.has(occurrenceId)) ? runId : [],
  );
  const counted = await inChunks(runIds, (ids) =>
    query(
      view,
      sql`SELECT r."id" FROM "JudgedRun" r WHERE ${isIn(sql`r."id"`, ids)} AND ${isRunInScope(scope)}
            AND (r."verdict" = 'failed' OR (r."verdict" = 'swallowed' AND NOT (${hasOnlyAcceptedCauses('r', view.runDecisions)})))`,
    ),
  );
  return counted.length;
}

/** The maintenance in a review's period, and its failures counted apart from the rest. */
export async function getMaintenanceFigures(view: View, scope: Scope, { runs }: Pick<Figures, 'runs'>) {
  const { timeZone } = view.settings;
  const last = new Date(Math.min(startOfDay(scope.to + 1, timeZone).getTime() - 1, view.now.getTime()));
  const windows = [];
  const occurrenceIds = new Set<string>();
  for (const window of await loadWindows(view)) {
    const periods = listPeriods(window, startOfDay(scope.from, timeZone), last);
    const covered = await loadCoveredFailures(view, window, periods);
    covered.forEach(({ id }) => occurrenceIds.add(id));
    const failures = covered.filter(
      ({ pipelineId }) => scope.pipelineIds?.includes(pipelineId) ?? true,
    ).length;
    const isInScope = failures || (scope.pipelineIds?.some((id) => coversPipeline(view, window, id)) ?? true);
    if (periods.length && isInScope)
      windows.push({ id: window.id, reason: window.reason, cover: describeCover(window), periods, failures });
  }
  const failedRuns = await countRunsFailedBy(view, scope, occurrenceIds);
  return {
    windows,
    failedRuns,
    trueRateWithout: computeRate(runs.failures - failedRuns, runs.finished - failedRuns),
  };
}
