import { uniq } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { sql } from '@/lib/db';
import { allOf, isIn, query, total } from '@/lib/db/query';
import { compareImportance } from '@/lib/rules/assets/ownership';
import { findPipelinesInScope } from '@/lib/view/scope';
import { type View, getOwnership, getPipelineFields } from '@/lib/view/view';
import { loadWorkingSteps } from './working-steps';

export const COVERAGE_DAYS = 30;

const keyOf = ({ pipelineId, step }: { pipelineId: string; step: string }) => `${pipelineId}/${step}`;

/** Of the steps of some types. */
const loadRecentRuns = async (view: View, types: string[]) =>
  indexBy(
    await query<{ pipelineId: string; step: string; runs: number; failedRuns: number }>(
      view,
      sql`SELECT b."pipelineId", b."step", ${total(sql`d."runs"`)} AS "runs", ${total(sql`d."failedRuns"`)} AS "failedRuns"
          FROM "StepBaseline" b CROSS JOIN "StepDay" d
          WHERE ${isIn(sql`b."type"`, types)} AND d."pipelineId" = b."pipelineId" AND d."step" = b."step" AND d."day" > ${view.today - COVERAGE_DAYS} GROUP BY 1, 2`,
    ),
    keyOf,
  );

type Place = Parameters<typeof findPipelinesInScope>[1];

export async function countLinkedSteps(view: View, place: Place) {
  const steps = [...(await loadWorkingSteps(view, findPipelinesInScope(view, place))).values()].flat();
  return { steps: steps.length, linked: steps.filter(({ isLinked }) => isLinked).length };
}

/** How many working steps are linked, and the others: those whose failures matter most and come most often first. */
export async function getCoverage(view: View, place: Place) {
  const working = await loadWorkingSteps(view, findPipelinesInScope(view, place));
  const steps = [...working.values()].flat();
  const recent = await loadRecentRuns(
    view,
    uniq(steps.flatMap(({ isLinked, type }) => (isLinked ? [] : type))),
  );
  const unlinked = [...working]
    .flatMap(([pipelineId, own]) => {
      const [ownership, fields] = [getOwnership(view, pipelineId), getPipelineFields(view, pipelineId)];
      return own.flatMap(({ step, type, isLinked }) => {
        const { runs = 0, failedRuns = 0 } = recent.get(keyOf({ pipelineId, step })) ?? {};
        return isLinked ? [] : { step, type, ownership, runs, failedRuns, ...fields };
      });
    })
    .sort(
      (a, b) =>
        compareImportance(a.ownership, b.ownership) ||
        b.failedRuns - a.failedRuns ||
        b.ownership.reports.length - a.ownership.reports.length ||
        b.runs - a.runs ||
        (keyOf(a) < keyOf(b) ? -1 : 1),
    );
  return { steps: steps.length, linked: steps.length - unlinked.length, unlinked };
}
export type Coverage = Awaited<ReturnType<typeof getCoverage>>;

/** Whether any table, folder, model or report is known, of some pipelines or at all. */
export async function hasLinkedData(view: View, pipelineIds: string[] | null): Promise<boolean> {
  const isWanted = allOf(sql`"kind" <> 'pipeline'`, pipelineIds && isIn(sql`"pipelineId"`, pipelineIds));
  return (await query(view, sql`SELECT 1 FROM "Asset" WHERE ${isWanted} LIMIT 1`)).length > 0;
}
