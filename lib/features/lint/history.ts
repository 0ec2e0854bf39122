import { sumBy } from 'es-toolkit';
import { DAY } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { allOf, isIn, query, total } from '@/lib/db/query';
import { type View, perView } from '@/lib/view/view';
import { pluralise } from '@/lib/base/words';
import { HISTORY_DAYS, type Measure, getMeasure } from '@/lib/rules/lint/history-words';
import type { Finding } from '@/lib/rules/lint/types';

type Totals = { pipelineId: string; step: string } & Partial<Record<Measure, number>>;

const NOUNS: Record<Measure, [string, string?]> = {
  failed: ['failure'],
  timedOut: ['timeout'],
  retried: ['retry', 'retries'],
  childFailed: ['failed child', 'failed children'],
};

const OUTCOMES = { failed: 'went-red', timedOut: 'timed-out', retried: 'retried' };

/** The filters of /runs that list the runs in which a finding's trap has sprung. */
export function loadRunsBehindFindings({ rule, step, about }: Pick<Finding, 'rule' | 'step' | 'about'>) {
  const measure = getMeasure(rule);
  const [only, another] = about.length ? about : [step];
  return measure && measure !== 'childFailed'
    ? { days: HISTORY_DAYS, outcome: OUTCOMES[measure], step: another ? null : only }
    : { days: HISTORY_DAYS, verdict: 'failed,swallowed' };
}

/** The failed children that each step did not wait for. */
export function countFailedChildren(view: View, few: string[] | null) {
  // The concatenation makes SQLite start at those pipelines, and not at every failed run.
  const failedChild = few
    ? sql`${isIn(sql`p."pipelineId"`, few)} AND c."verdict" || '' = 'failed'`
    : sql`c."verdict" = 'failed' AND c."parentRunId" || '' <> '' AND c."startedAt" >= ${new Date((view.today - HISTORY_DAYS - 1) * DAY)}`;
  return query<Totals>(
    view,
    sql`SELECT p."pipelineId", c."callerStep" AS "step", COUNT(*) AS "childFailed" FROM "JudgedRun" c
          JOIN "JudgedRun" p ON p."id" = c."parentRunId"
          WHERE ${failedChild} AND c."day" > ${view.today - HISTORY_DAYS} AND NOT c."waitedFor" GROUP BY p."pipelineId", c."callerStep"`,
  );
}

/** Counts, for any finding, how often the thing that it warns of has happened lately. */
export const loadHistory = perView(async (view: View, pipelineIds: string[] | null) => {
  const since = view.today - HISTORY_DAYS;
  const few = pipelineIds && pipelineIds.length <= 900 ? pipelineIds : null;
  const [steps, children, runs] = await Promise.all([
    query<Totals>(
      view,
      sql`SELECT "pipelineId", "step", ${total(sql`"failedRuns"`)} AS "failed", ${total(sql`"timedOut"`)} AS "timedOut",
            ${total(sql`"extraAttempts"`)} AS "retried"
          FROM "StepDay" WHERE ${allOf(sql`"day" > ${since}`, few && isIn(sql`"pipelineId"`, few))}
            AND ("failedRuns" > 0 OR "timedOut" > 0 OR "extraAttempts" > 0) GROUP BY "pipelineId", "step"`,
    ),
    countFailedChildren(view, few),
    query<{ pipelineId: string; runs: number }>(
      view,
      sql`SELECT p."id" AS "pipelineId", ${total(sql`d."runs" - d."unchecked"`)} AS "runs" FROM "Pipeline" p CROSS JOIN "PipelineDay" d
          WHERE d."pipelineId" = p."id" AND ${allOf(sql`d."day" > ${since}`, few && isIn(sql`p."id"`, few))} GROUP BY p."id"`,
    ),
  ]);
  const totals = new Map<string, Totals>();
  for (const row of [...steps, ...children])
    totals.set(`${row.pipelineId}/${row.step}`, { ...totals.get(`${row.pipelineId}/${row.step}`), ...row });
  const runsOf = new Map(runs.map((row) => [row.pipelineId, row.runs]));

  return (pipelineId: string, { rule, step, about }: Finding) => {
    const measure = getMeasure(rule);
    const runs = runsOf.get(pipelineId) ?? 0;
    if (!measure || !runs) return { runs, times: null, happened: null };
    const times = sumBy(
      about.length ? about : [step],
      (name) => totals.get(`${pipelineId}/${name}`)?.[measure] ?? 0,
    );
    return { runs, times, happened: times ? pluralise(times, ...NOUNS[measure]) : null };
  };
});
