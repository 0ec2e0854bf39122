import { maxBy, sumBy } from 'es-toolkit';
import { type Row, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { getQuantile } from '@/lib/rules/diagnosis/durations';
import type { Scope } from '@/lib/view/scope';
import type { View } from '@/lib/view/view';

/** One step's durations against its limit in a period, in all and day by day. */
export async function getStepDurations(view: View, { from, to }: Scope, pipelineId: string, step: string) {
  const stored = await query<Pick<Row.StepDay, 'day' | 'durations' | 'longestMs' | 'limitMs' | 'timedOut'>>(
    view,
    sql`SELECT "day", "durations", "longestMs", "limitMs", "timedOut" FROM "StepDay"
        WHERE "pipelineId" = ${pipelineId} AND "step" = ${step} AND "day" BETWEEN ${from} AND ${to} ORDER BY "day"`,
  );
  const samples = stored.flatMap(({ durations }) => durations as number[]).sort((a, b) => a - b);
  const days = stored.map(({ durations, ...day }) => ({
    ...day,
    medianMs: getQuantile(durations as number[], 0.5),
  }));
  return {
    days,
    medianMs: getQuantile(samples, 0.5),
    p95Ms: getQuantile(samples, 0.95),
    longest: maxBy(days, ({ longestMs }) => longestMs ?? -1),
    timedOut: sumBy(days, ({ timedOut }) => timedOut),
    limitMs: days.findLast(({ limitMs }) => limitMs)?.limitMs ?? null,
  };
}

/** Gives steps the median and the 95th percentile of a period, in place of those of their last 30 days. */
export async function addPeriodDurations<Step extends { pipelineId: string; step: string }>(
  view: View,
  scope: Scope,
  steps: Step[],
) {
  const rows = [];
  for (const row of steps) {
    const { medianMs, p95Ms } = await getStepDurations(view, scope, row.pipelineId, row.step);
    rows.push({ ...row, medianMs, p95Ms });
  }
  return rows;
}
