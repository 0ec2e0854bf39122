import { chunk } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { type Day, listDays } from '@/lib/base/days';
import { type Sql, join, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { allOf, inChunks, isIn, query, total } from '@/lib/db/query';
import { isAccepted } from '@/lib/store/loaders/later-runs';
import { type Paging, slicePage } from '@/lib/base/paging';
import { type View, getPipelineFields } from '@/lib/view/view';
import { type Scope, type ScopeInput, isInScope, resolveScope } from '@/lib/view/scope';
import type { Evidence } from '@/lib/rules/diagnosis/types';

const TOP_ERRORS = 3;

interface Place {
  pipelineId: string;
  step: string;
}

export const makeStepKey = ({ pipelineId, step }: Place) => `${pipelineId}/${step}`;

interface Ranked extends Place {
  failedRuns: number;
  swallowedRuns: number;
  unaccepted: number;
  lastDay: Day;
}

/** Steps by the runs in which they were a cause. */
async function rankSteps(view: View, causes: Sql): Promise<Ranked[]> {
  const steps = await query<Ranked>(
    view,
    sql`SELECT i."pipelineId", i."step", COUNT(DISTINCT o."runId") AS "failedRuns", MAX(o."day") AS "lastDay",
          COUNT(DISTINCT CASE WHEN o."kind" = 'swallowed' THEN o."runId" END) AS "swallowedRuns",
          COUNT(CASE WHEN NOT (${isAccepted(sql`o."incidentId"`, view.runDecisions)}) THEN 1 END) AS "unaccepted"
        FROM ${whole('Occurrence')} o CROSS JOIN "Incident" i WHERE ${causes} GROUP BY i."pipelineId", i."step"`,
  );
  return steps.sort(
    (a, b) =>
      Number(!a.unaccepted) - Number(!b.unaccepted) ||
      b.failedRuns - a.failedRuns ||
      (makeStepKey(a) < makeStepKey(b) ? -1 : 1),
  );
}

/** Gives some steps their rates, their days and their commonest errors. */
async function describeSteps(view: View, scope: Scope, causes: Sql, steps: Ranked[]) {
  const keys = steps.map(makeStepKey);
  // A join, since SQLite would look a list of pairs up by its pipelines alone.
  const select = <Found extends Place>(statement: Sql) =>
    Promise.all(
      chunk(steps, 400).map((some) =>
        query<Found>(
          view,
          sql`WITH wanted("pipelineId", "step") AS (VALUES ${join(some.map(({ pipelineId, step }) => sql`(${pipelineId}, ${step})`))}) ${statement}`,
        ),
      ),
    ).then((found) => groupInto(found.flat(), makeStepKey));
  const failures = sql`FROM wanted w CROSS JOIN "Incident" i CROSS JOIN ${whole('Occurrence')} o
    WHERE i."pipelineId" = w."pipelineId" AND i."step" = w."step" AND ${causes}`;
  const days = await select<Place & { day: Day; times: number }>(
    sql`SELECT i."pipelineId", i."step", o."day", COUNT(DISTINCT o."runId") AS "times" ${failures} GROUP BY 1, 2, 3`,
  );
  const errors = await select<Place & { incidentId: number; sampleId: string; times: number }>(
    sql`SELECT i."pipelineId", i."step", o."incidentId", MAX(o."id") AS "sampleId", COUNT(*) AS "times"
        ${failures} GROUP BY 1, 2, 3 ORDER BY 5 DESC, 3`,
  );
  const ran = await select<Place & { runs: number }>(
    sql`SELECT w."pipelineId", w."step", (SELECT ${total(sql`d."runs"`)} FROM "StepDay" d
          WHERE d."pipelineId" = w."pipelineId" AND d."step" = w."step" AND d."day" BETWEEN ${scope.from} AND ${scope.to}) AS "runs"
        FROM wanted w`,
  );
  const listTop = (key: string) => errors.get(key)?.slice(0, TOP_ERRORS) ?? [];
  const samples = await inChunks(
    keys.flatMap(listTop).map(({ sampleId }) => sampleId),
    (ids) =>
      query<{ id: string; summary: string; evidence: Evidence[] }>(
        view,
        sql`SELECT "id", "summary", "evidence" FROM "Occurrence" WHERE ${isIn(sql`"id"`, ids)}`,
      ),
  );
  const sampleOf = indexBy(samples, ({ id }) => id);
  const period = listDays(Math.max(scope.from, scope.to - 365), scope.to);

  return steps.map(({ pipelineId, unaccepted, ...step }) => {
    const key = makeStepKey({ pipelineId, step: step.step });
    const [runs, byDay] = [ran.get(key)?.[0]?.runs ?? 0, indexBy(days.get(key) ?? [], ({ day }) => day)];
    return {
      ...getPipelineFields(view, pipelineId),
      ...step,
      // A failure can be known from the log alone, with no activity runs to count.
      runs: runs >= step.failedRuns ? runs : null,
      rate: runs >= step.failedRuns ? step.failedRuns / runs : null,
      accepted: !unaccepted,
      trend: period.map((day) => byDay.get(day)?.times ?? 0),
      errorCount: errors.get(key)?.length ?? 0,
      errors: listTop(key).map(({ incidentId, times, sampleId }) => {
        const { summary = '', evidence = [] } = sampleOf.get(sampleId) ?? {};
        return { incidentId, times, summary, evidence };
      }),
    };
  });
}
export type FailingStepRow = Awaited<ReturnType<typeof describeSteps>>[number];

/** With `swallowed`, only green runs count. */
export async function listFailingSteps(view: View, filter: Paging & ScopeInput, only?: 'swallowed') {
  const scope = resolveScope(view, filter);
  const kinds = only ? [only] : ['failed', 'swallowed', 'logged'];
  const causes = allOf(sql`i."id" = o."incidentId"`, isInScope('o', scope, 'i'), isIn(sql`o."kind"`, kinds));
  const ranked = await rankSteps(view, causes);
  // Another order may go by any field, so every step needs them all.
  if (filter.sort) return slicePage(await describeSteps(view, scope, causes, ranked), filter, makeStepKey);
  const page = slicePage(ranked, filter, makeStepKey);
  return { ...page, rows: await describeSteps(view, scope, causes, page.rows) };
}
