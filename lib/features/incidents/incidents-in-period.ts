import { groupInto } from '@/lib/base/collections';
import { sql } from '@/lib/db';
import { OWN_FAILURES } from '@/lib/db/limit-statement';
import { query } from '@/lib/db/query';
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

/** Each incident that occurred in a period, with its first occurrence there. Most days first. */
export async function loadIncidentsInPeriod(view: View, scope: Scope) {
  const rows = await query<{ firstId: string; days: number; occurrences: number }>(
    view,
    sql`SELECT MIN(CASE WHEN "nth" = 1 THEN "id" END) AS "firstId", COUNT(DISTINCT "day") AS "days", COUNT(*) AS "occurrences"
        FROM (SELECT o."id", o."incidentId", o."day",
                ROW_NUMBER() OVER (PARTITION BY o."incidentId" ORDER BY o."failedAt", o."id") AS "nth"
              ${failuresIn(view, scope)}) found
        GROUP BY "incidentId"`,
  );
  const occurrences = await loadOccurrences(
    view,
    rows.map(({ firstId }) => firstId),
  );
  return rows
    .flatMap(({ firstId, ...counts }) => {
      const first = occurrences.get(firstId);
      return first ? [{ ...counts, first }] : [];
    })
    .sort(
      (a, b) => b.days - a.days || b.occurrences - a.occurrences || a.first.incidentId - b.first.incidentId,
    );
}
export type PeriodIncident = Awaited<ReturnType<typeof loadIncidentsInPeriod>>[number];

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
