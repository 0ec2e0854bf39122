import { z } from 'zod';
import { indexBy } from '@/lib/base/collections';
import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { countOpenIncidents } from '@/lib/features/incidents/standings';
import { slicePage } from '@/lib/base/paging';
import {
  type Counts,
  selectAcceptedRuns,
  countFinished,
  computeRate,
  countRunsByPipeline,
} from '@/lib/features/runs/rates';
import { ReportFilter } from '@/lib/features/reports/report-schemas';
import { type Scope, resolveScope } from '@/lib/view/scope';
import { type JudgedRun, summariseRun } from '@/lib/features/runs/judged-runs';
import { type View, getOwnership, perView, getPipelineFields } from '@/lib/view/view';

const NONE: Counts = { clean: 0, retried: 0, unchecked: 0, swallowed: 0, failed: 0, cancelled: 0 };
const RECENT = 14;

/** Every pipeline with its figures for a period, worst first. */
async function pipelineHealth(view: View, scope: Scope, text = '') {
  // Most of a workspace's notebooks are only ever run by hand in the editor.
  const live = await query<{ id: string }>(
    view,
    sql`SELECT p."id" FROM "Pipeline" p WHERE p."mergedIntoId" IS NULL AND (p."kind" = 'pipeline'
          OR EXISTS (SELECT 1 FROM "JudgedRun" r WHERE r."pipelineId" = p."id")
          OR EXISTS (SELECT 1 FROM "Incident" i WHERE i."pipelineId" = p."id"))`,
  );
  const counts = indexBy(await countRunsByPipeline(view, scope), ({ pipelineId }) => pipelineId);
  const accepted = await selectAcceptedRuns(view, scope);
  const open = await countOpenIncidents(view, 'pipelineId');
  return live
    .filter(({ id }) => !scope.pipelineIds || scope.pipelineIds.includes(id))
    .map(({ id }) => {
      const runs = counts.get(id) ?? NONE;
      const [finished, swallowed] = [countFinished(runs), runs.swallowed - (accepted.get(id) ?? 0)];
      const { owner, tier } = getOwnership(view, id);
      return {
        owner,
        ...runs,
        ...getPipelineFields(view, id),
        tier,
        finished,
        accepted: accepted.get(id) ?? 0,
        reportedRate: computeRate(runs.failed, finished),
        trueRate: computeRate(runs.failed + swallowed, finished),
        openIncidents: open.get(id) ?? 0,
      };
    })
    .filter(({ pipeline }) => pipeline.toLowerCase().includes(text.toLowerCase()))
    .sort(
      (a, b) =>
        b.openIncidents - a.openIncidents ||
        (b.trueRate ?? -1) - (a.trueRate ?? -1) ||
        a.pipeline.localeCompare(b.pipeline, 'en'),
    );
}

/** Adds the latest runs, oldest first, to one page of pipelines. */
async function withRecentRuns<Row extends { pipelineId: string }>(view: View, rows: Row[]) {
  const withRuns = async (row: Row) => {
    const runs = await query<JudgedRun>(
      view,
      sql`SELECT "id", "pipelineId", "status", "verdict", "startedAt", "endedAt" FROM "JudgedRun"
          WHERE "pipelineId" = ${row.pipelineId} ORDER BY "startedAt" DESC, "id" DESC LIMIT ${RECENT}`,
    );
    return { ...row, recent: runs.reverse().map((run) => summariseRun(view, run)) };
  };
  return Promise.all(rows.map(withRuns));
}

export const PipelineFilter = ReportFilter.extend({ q: z.string().optional().describe('Text in the name.') });

export const listPipelines = perView(async (view: View, filter: z.output<typeof PipelineFilter>) => {
  const page = slicePage(
    await pipelineHealth(view, resolveScope(view, filter), filter.q),
    filter,
    ({ pipelineId }) => pipelineId,
  );
  return { ...page, rows: await withRecentRuns(view, page.rows) };
});
