import { sumBy } from 'es-toolkit';
import { compareText, groupInto } from '@/lib/base/collections';
import { type Row, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { estimateCost } from '@/lib/rules/diagnosis/cost';
import { type Usage, sumUsage } from '@/lib/rules/diagnosis/usage';
import { type View, perView, getPipelineFields } from '@/lib/view/view';
import { computeRate } from '@/lib/features/runs/rates';
import { type Scope, isInScope } from '@/lib/view/scope';

type Retried = Pick<Row.StepDay, 'extraAttempts' | 'retriedItems' | 'rescued' | 'wastedMs' | 'wastedUsage'>;

const totalOf = (view: View, days: Retried[]) => ({
  extraAttempts: sumBy(days, (day) => day.extraAttempts),
  retriedItems: sumBy(days, (day) => day.retriedItems),
  rescued: sumBy(days, (day) => day.rescued),
  rescueRate: computeRate(
    sumBy(days, (day) => day.rescued),
    sumBy(days, (day) => day.retriedItems),
  ),
  wastedMs: sumBy(days, (day) => day.wastedMs),
  cost: estimateCost(sumUsage(days.map((day) => day.wastedUsage as Usage | null)), view.settings.rates),
});

/** What retries cost and what they rescued: in all, by step and by day. */
export const getRetryReport = perView(async (view: View, scope: Scope) => {
  const days = await query<Retried & Pick<Row.StepDay, 'pipelineId' | 'day' | 'step' | 'type'>>(
    view,
    sql`SELECT d."pipelineId", d."day", d."step", d."type", d."extraAttempts", d."retriedItems", d."rescued", d."wastedMs", d."wastedUsage"
        FROM "StepDay" d WHERE ${isInScope('d', scope)} AND d."extraAttempts" > 0`,
  );
  days.sort(
    (a, b) => a.day - b.day || compareText(a.pipelineId, b.pipelineId) || compareText(a.step, b.step),
  );
  const bySteps = [...groupInto(days, ({ pipelineId, step }) => `${pipelineId}/${step}`).values()];
  return {
    total: totalOf(view, days),
    steps: bySteps
      .flatMap((ofStep) =>
        ofStep[0]
          ? [
              {
                ...getPipelineFields(view, ofStep[0].pipelineId),
                step: ofStep[0].step,
                type: ofStep[0].type,
                ...totalOf(view, ofStep),
              },
            ]
          : [],
      )
      .sort((a, b) => b.wastedMs - a.wastedMs),
    days: [...groupInto(days, ({ day }) => day)].map(([day, ofDay]) => ({ day, ...totalOf(view, ofDay) })),
  };
});
