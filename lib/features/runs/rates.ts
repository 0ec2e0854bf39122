import { sumBy } from 'es-toolkit';
import { DAY, type Day } from '@/lib/base/days';
import { join, raw, sql } from '@/lib/db';
import { query, total } from '@/lib/db/query';
import { FOREVER } from '@/lib/rules/assets/periods';
import { ITEM_KINDS, ITEM_KIND_WORDS } from '@/lib/rules/facts/item-kinds';
import {
  hasOnlyAcceptedCauses,
  isAccepted,
  lacksRecovery,
  selectCauses,
} from '@/lib/store/loaders/later-runs';
import { type View, perView } from '@/lib/view/view';
import { type Scope, isInScope } from '@/lib/view/scope';

export const COUNTED = ['clean', 'retried', 'unchecked', 'swallowed', 'failed', 'cancelled'] as const;
export type Counts = Record<(typeof COUNTED)[number], number>;

const SUMS = join(COUNTED.map((verdict) => sql`${total(raw(`d."${verdict}"`))} AS ${raw(`"${verdict}"`)}`));

export const countFinished = ({ clean, retried, unchecked, swallowed, failed }: Counts) =>
  clean + retried + unchecked + swallowed + failed;

export const countRunsByDay = perView((view: View, scope: Scope) =>
  query<Counts & { day: Day }>(
    view,
    sql`SELECT d."day", ${SUMS} FROM ${view.limit || scope.pipelineIds ? sql`"PipelineDay"` : sql`"DayTotal"`} d
        WHERE ${isInScope('d', scope)} GROUP BY d."day" ORDER BY d."day"`,
  ),
);

/** Whether any run of a period has been looked into. If none has, finding nothing means nothing. */
export const hasCheckedRuns = async (view: View, scope: Scope) =>
  (await countRunsByDay(view, scope)).some((day) => countFinished(day) > day.unchecked);

export const countRunsByPipeline = (view: View, scope: Scope) =>
  query<Counts & { pipelineId: string }>(
    view,
    // Starting at the pipelines spares a sort of all their days.
    sql`SELECT p."id" AS "pipelineId", ${SUMS} FROM "Pipeline" p CROSS JOIN "PipelineDay" d
        WHERE d."pipelineId" = p."id" AND ${isInScope('d', scope)} GROUP BY p."id"`,
  );

/** The runs that the daily totals count. Bounding the start as well as the day lets the verdict index do the work. */
export const isRunInScope = (scope: Scope) =>
  sql`${isInScope('r', scope)} AND NOT r."partOfStep"
    AND r."startedAt" BETWEEN ${new Date(Math.max(scope.from - 1, 0) * DAY)} AND ${new Date(Math.min((scope.to + 2) * DAY, +FOREVER))}`;

/** By pipeline, the green runs whose causes are all accepted. */
export async function selectAcceptedRuns(view: View, scope: Scope): Promise<Map<string, number>> {
  if (!view.runDecisions.acceptedIncidents.length) return new Map();
  const rows = await query<{ pipelineId: string; runs: number }>(
    view,
    sql`SELECT r."pipelineId", COUNT(*) AS "runs" FROM "JudgedRun" r
        WHERE r."verdict" = 'swallowed' AND ${isRunInScope(scope)} AND ${hasOnlyAcceptedCauses('r', view.runDecisions)} GROUP BY r."pipelineId"`,
  );
  return new Map(rows.map(({ pipelineId, runs }) => [pipelineId, runs]));
}

/** Whether the failed or swallowed run `r` has a cause that no rerun has recovered. */
export const isUnrecovered = (view: View) => sql`EXISTS (
  ${selectCauses('r')} AND ${lacksRecovery('cause', view.runDecisions)}
    AND (r."verdict" = 'failed' OR NOT (${isAccepted(sql`cause."incidentId"`, view.runDecisions)})))`;

/** Slower than the other counts, since it looks for a rerun of each failure. */
export const selectUnrecoveredRuns = perView(async (view: View, scope: Scope) => {
  const [row] = await query<{ runs: number }>(
    view,
    sql`SELECT COUNT(*) AS "runs" FROM "JudgedRun" r
        WHERE r."verdict" IN ('failed', 'swallowed') AND ${isRunInScope(scope)} AND ${isUnrecovered(view)}`,
  );
  return row?.runs ?? 0;
});

/** With no finished run a rate is unknown, not zero. */
export const computeRate = (count: number, finished: number) => (finished ? count / finished : null);

/** Which kinds of item a period's rates count, and a sentence that says so. */
export const getCountedKinds = perView(async (view: View, scope: Scope) => {
  const hasJobs = [...view.pipelines.values()].some(({ kind }) => kind !== 'pipeline');
  const finished = await query<{ kind: string }>(
    view,
    sql`SELECT k."kind" FROM (SELECT DISTINCT "kind" FROM "Pipeline") k WHERE EXISTS (
          SELECT 1 FROM "Pipeline" p CROSS JOIN "PipelineDay" d WHERE p."kind" = k."kind" AND d."pipelineId" = p."id"
            AND ${isInScope('d', scope)} AND d."clean" + d."retried" + d."unchecked" + d."swallowed" + d."failed" > 0)`,
  );
  const seen = new Set(finished.map(({ kind }) => kind));
  const kinds = ITEM_KINDS.filter((kind) => seen.has(kind) || (!seen.size && kind === 'pipeline'));
  const names = new Intl.ListFormat('en-GB').format(kinds.map((kind) => ITEM_KIND_WORDS[kind].many));
  const once = hasJobs ? ' A job that a pipeline started is counted once, as part of that run.' : '';
  return { kinds, text: `Failure rates count the runs of ${names}.${once}` };
});

export const getRunRates = perView(async (view: View, scope: Scope) => {
  const days = await countRunsByDay(view, scope);
  const counts = Object.fromEntries(
    COUNTED.map((verdict) => [verdict, sumBy(days, (day) => day[verdict])]),
  ) as Counts;
  const accepted = sumBy([...(await selectAcceptedRuns(view, scope)).values()], (runs) => runs);
  const runs = { ...counts, finished: countFinished(counts), accepted };
  const rates = {
    reported: computeRate(runs.failed, runs.finished),
    true: computeRate(runs.failed + runs.swallowed - accepted, runs.finished),
  };
  return { runs, rates, days, counted: await getCountedKinds(view, scope) };
});
