import { groupInto } from '@/lib/base/collections';
import { sql } from '@/lib/db';
import { OWN_FAILURES, whole } from '@/lib/db/limit-statement';
import { isIn, query } from '@/lib/db/query';
import { CAUSE_KINDS } from '@/lib/rules/diagnosis/states';
import { isAccepted } from '@/lib/store/loaders/later-runs';
import { type Scope, isInScope } from '@/lib/view/scope';
import { loadOccurrences } from '@/lib/features/runs/causes';
import { type View, getPipelineFields } from '@/lib/view/view';

/** The failures of a period, without those that are accepted as intended. */
const failuresIn = (view: View, scope: Scope) => sql`
  FROM ${OWN_FAILURES}
  WHERE ${isInScope('o', scope, 'i')} AND o."kind" IN ('failed', 'swallowed', 'logged')
    AND NOT (${isAccepted(sql`o."incidentId"`, view.runDecisions)})`;

export const selectIncidentIdsInPeriod = (view: View, scope: Scope) =>
  sql`SELECT i."id" ${failuresIn(view, scope)}`;

/** Each incident that occurred in a period, with the id and the time of its first occurrence there. Most days first. */
export async function countIncidentsInPeriod(view: View, scope: Scope) {
  const rows = await query<{
    id: string;
    incidentId: number;
    failedAt: Date | string;
    days: number;
    occurrences: number;
  }>(
    view,
    sql`SELECT f.*, (SELECT MIN(o."id") FROM ${whole('Occurrence')} o WHERE o."incidentId" = f."incidentId" AND o."failedAt" = f."failedAt"
            AND o."day" + 0 BETWEEN ${scope.from} AND ${scope.to} AND ${isIn(sql`o."kind" || ''`, CAUSE_KINDS)}) AS "id"
        FROM (SELECT o."incidentId", MIN(o."failedAt") AS "failedAt", COUNT(DISTINCT o."day") AS "days", COUNT(*) AS "occurrences"
              ${failuresIn(view, scope)} GROUP BY o."incidentId") f
        ORDER BY f."days" DESC, f."occurrences" DESC, f."incidentId"`,
  );
  return rows.map((row) => Object.assign(row, { failedAt: new Date(row.failedAt) }));
}
export type CountedIncident = Awaited<ReturnType<typeof countIncidentsInPeriod>>[number];

/** Gives each its first occurrence in full. */
export async function describeFirstFailures(view: View, incidents: CountedIncident[]) {
  const firsts = await loadOccurrences(
    view,
    incidents.map(({ id }) => id),
  );
  return incidents.flatMap(({ id, days, occurrences }) => {
    const first = firsts.get(id);
    return first ? { days, occurrences, first } : [];
  });
}
export type PeriodIncident = Awaited<ReturnType<typeof describeFirstFailures>>[number];

/** The steps that swallowed a failure for the first time in a period. */
export async function findNewSwallowingSteps(view: View, scope: Scope) {
  const rows = await query<{ pipelineId: string; step: string; incidentId: number; occurrences: number }>(
    view,
    sql`SELECT s.* FROM (
          SELECT i."pipelineId", i."step", MIN(i."id") AS "incidentId", COUNT(*) AS "occurrences"
          ${failuresIn(view, scope)} AND o."kind" = 'swallowed' GROUP BY i."pipelineId", i."step") s
        WHERE NOT EXISTS (
          SELECT 1 FROM "Incident" e JOIN "Occurrence" eo ON eo."incidentId" = e."id"
          WHERE e."pipelineId" = s."pipelineId" AND e."step" = s."step" AND eo."kind" = 'swallowed' AND eo."day" < ${scope.from})
        ORDER BY s."incidentId"`,
  );
  return rows.map((row) => ({ ...row, ...getPipelineFields(view, row.pipelineId) }));
}

/** One row for each error that no runbook matches, since one runbook would cover all its incidents. */
export const findErrorsWithoutRunbook = (incidents: PeriodIncident[]) =>
  [
    ...groupInto(
      incidents.filter(({ first }) => !first.runbook),
      ({ first }) => first.signature,
    ).values(),
  ].flatMap((same) => (same[0] ? [{ ...same[0], incidents: same.length }] : []));
