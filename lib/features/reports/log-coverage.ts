import { groupInto } from '@/lib/base/collections';
import type { Day } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { type View, perView, getPipelineFields } from '@/lib/view/view';

/** What one workspace's failure log reaches. */
export interface LogCoverage {
  workspace: string;
  pipelineIds: string[];
  loggingPipelineIds: string[];
  firstDay: Day;
  /** The start of the newest run that it has an entry for. */
  newestAt: Date;
}

export const getLogCoverage = perView(async (view: View): Promise<LogCoverage[]> => {
  const logging = await query<{ pipelineId: string; firstDay: number; newestAt: Date | string }>(
    view,
    // The concatenation keeps SQLite from reading every day in order of pipeline.
    sql`SELECT "pipelineId" || '' AS "pipelineId", MIN("day") AS "firstDay", MAX("newestInLogAt") AS "newestAt"
        FROM "PipelineDay" WHERE "newestInLogAt" >= ${new Date(0)} GROUP BY 1`,
  );
  const byWorkspace = groupInto(logging, ({ pipelineId }) => getPipelineFields(view, pipelineId).workspace);
  return [...byWorkspace].map(([workspace, rows]) => ({
    workspace,
    pipelineIds: [...view.pipelines.values()]
      .filter((one) => one.workspace === workspace)
      // A job has no handler to log its failure, unless it shows that it logs by itself.
      .filter(({ id, kind }) => kind === 'pipeline' || rows.some(({ pipelineId }) => pipelineId === id))
      .map(({ id }) => id),
    loggingPipelineIds: rows.map(({ pipelineId }) => pipelineId),
    firstDay: Math.min(...rows.map(({ firstDay }) => firstDay)),
    newestAt: new Date(Math.max(...rows.map(({ newestAt }) => new Date(newestAt).getTime()))),
  }));
});
