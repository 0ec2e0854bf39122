import { indexBy } from '@/lib/base/collections';
import { type Row, sql } from '@/lib/db';
import { allOf, isIn, query } from '@/lib/db/query';
import { NEAR_LIMIT, forecastDaysToBreach, hasStopped, suggestLimit } from '@/lib/rules/diagnosis/durations';
import { isDefaultLimit } from '@/lib/rules/diagnosis/timeouts';
import type { LimitSource } from '@/lib/rules/diagnosis/types';
import { loadAges } from '@/lib/features/freshness/freshness';
import { type View, perView, getPipelineFields } from '@/lib/view/view';
import { type Scope, isInScope } from '@/lib/view/scope';

export const CONCERNS = ['timed-out', 'creeping', 'near-limit', 'default'] as const;
export type Concern = (typeof CONCERNS)[number];

const CREEP_HORIZON_DAYS = 60;

const keyOf = ({ pipelineId, step }: { pipelineId: string; step: string }) => `${pipelineId}/${step}`;

/** The last day on which each workspace would have shown a run. Where its data is old, that is the day of its last run. */
async function loadLastDaysRead(view: View) {
  const { workspaces } = await loadAges(view);
  const old = new Set(
    workspaces.flatMap(({ workspace, stale, retired }) => (stale && !retired ? workspace : [])),
  );
  const lastDays = new Map<string, number>();
  for (const { pipelineId, day } of await query<{ pipelineId: string; day: number }>(
    view,
    sql`SELECT "pipelineId", MAX("lastDay") AS "day" FROM "StepBaseline" GROUP BY "pipelineId"`,
  )) {
    const { workspace } = getPipelineFields(view, pipelineId);
    lastDays.set(workspace, old.has(workspace) ? Math.max(day, lastDays.get(workspace) ?? 0) : view.today);
  }
  return lastDays;
}

/** The steps that will meet their limit soon if they go on running, with the days left. */
async function loadForecasts(view: View, { to }: Scope, baselines: Iterable<Row.StepBaseline>) {
  const lastDaysRead = await loadLastDaysRead(view);
  const forecasts = new Map<string, number>();
  for (const baseline of baselines) {
    const { pipelineId, step, limitMs } = baseline;
    const daysLeft = forecastDaysToBreach(baseline, limitMs);
    if (daysLeft === null || daysLeft > CREEP_HORIZON_DAYS) continue;
    const ran = await query<{ day: number }>(
      view,
      sql`SELECT "day" FROM "StepDay" WHERE "pipelineId" = ${pipelineId} AND "step" = ${step} ORDER BY "day" DESC LIMIT 10`,
    );
    const asOf = Math.min(to, lastDaysRead.get(getPipelineFields(view, pipelineId).workspace) ?? to);
    if (
      !hasStopped(
        ran.map(({ day }) => day),
        asOf,
      )
    )
      forecasts.set(keyOf(baseline), daysLeft);
  }
  return forecasts;
}

/** Every step against its limit, worst first. Most have no concern, and `urgent` reads few that neither time out nor grow. */
export const listStepLimits = perView(async (view: View, scope: Scope, only?: 'urgent') => {
  const timedOutDays = await query<{
    pipelineId: string;
    step: string;
    type: string;
    timedOut: number;
    limitMs: number | null;
    limitSource: string | null;
  }>(
    view,
    sql`SELECT d."pipelineId", d."step", d."type", d."timedOut", d."limitMs", d."limitSource" FROM "StepDay" d WHERE ${isInScope('d', scope)} AND d."timedOut" > 0 ORDER BY d."day"`,
  );
  const timedOut = new Map<string, (typeof timedOutDays)[number]>();
  for (const day of timedOutDays)
    timedOut.set(keyOf(day), { ...day, timedOut: day.timedOut + (timedOut.get(keyOf(day))?.timedOut ?? 0) });
  const isUrgent = sql`("growthMsPerDay" IS NOT NULL OR "pipelineId" IN (
    SELECT d."pipelineId" FROM "StepDay" d WHERE d."day" BETWEEN ${scope.from} AND ${scope.to} AND d."timedOut" > 0))`;
  const baselines = indexBy(
    await query<Row.StepBaseline>(
      view,
      sql`SELECT * FROM "StepBaseline" WHERE ${allOf(sql`"lastDay" >= ${scope.from}`, scope.pipelineIds && isIn(sql`"pipelineId"`, scope.pipelineIds), only && isUrgent)}`,
    ),
    keyOf,
  );

  const forecasts = await loadForecasts(view, scope, baselines.values());

  const steps = [
    ...new Map([...baselines, ...timedOut] as [string, Row.StepBaseline | (typeof timedOutDays)[number]][]),
  ].map(([key, { pipelineId, step, type, limitMs, limitSource }]) => {
    const baseline = baselines.get(key);
    const count = timedOut.get(key)?.timedOut ?? 0;
    const daysLeft = forecasts.get(key) ?? null;
    const used = baseline?.limitMs && baseline.recentMs ? baseline.recentMs / baseline.limitMs : null;
    const applies: Record<Concern, boolean> = {
      'timed-out': count > 0,
      creeping: daysLeft !== null,
      'near-limit': used !== null && used >= NEAR_LIMIT,
      default: !!limitMs && isDefaultLimit(limitMs),
    };
    const concern = CONCERNS.find((one) => applies[one]) ?? null;
    const { medianMs = null, p95Ms = null, samples = 0 } = baseline ?? {};
    const suggestedMs = baseline ? suggestLimit(baseline) : null;
    return {
      // Not first: an object that starts as a copy is slow to add to, and there are thousands.
      step,
      ...getPipelineFields(view, pipelineId),
      type,
      concern,
      timedOut: count,
      limitMs,
      limitSource: limitSource as LimitSource | null,
      medianMs,
      p95Ms,
      samples,
      suggestedMs,
      daysToBreach: daysLeft,
      /** The share of the limit that its longest recent attempt took. */
      limitUsed: used,
    };
  });
  const rank = (concern: Concern | null) => (concern ? CONCERNS.indexOf(concern) : CONCERNS.length);
  return steps.sort(
    (a, b) =>
      rank(a.concern) - rank(b.concern) ||
      b.timedOut - a.timedOut ||
      (a.daysToBreach ?? 0) - (b.daysToBreach ?? 0) ||
      (a.concern === 'near-limit' ? (b.limitUsed ?? 0) - (a.limitUsed ?? 0) : 0) ||
      (b.medianMs ?? 0) - (a.medianMs ?? 0) ||
      (keyOf(a) < keyOf(b) ? -1 : 1),
  );
});
export type TimeoutRow = Awaited<ReturnType<typeof listStepLimits>>[number];

/** The steps that timed out, are creeping up on their limit or near it, or were left on the default. Worst first. */
export const getTimeoutReport = async (view: View, scope: Scope) =>
  (await listStepLimits(view, scope)).filter(
    (row): row is TimeoutRow & { concern: Concern } => !!row.concern,
  );
