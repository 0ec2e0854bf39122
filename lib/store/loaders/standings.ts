import { indexBy } from '@/lib/base/collections';
import { type Reader, type Row, sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { getIncidentState, getOccurrenceState, isInForce } from '@/lib/rules/diagnosis/states';
import { loadDecisions } from './decisions';
import type { RunDecisions } from './later-runs';
import { loadDecidingOccurrences } from './occurrence-outcomes';

/** For each incident that was ever decided on: the revision that a decision must name, and when it last came back. */
async function loadRevisions(db: Reader, incidentIds: number[]) {
  const rows = await inChunks(incidentIds, (ids) =>
    query<{ id: number; revision: number; reopenedAt: Date | string | null }>(
      db,
      sql`SELECT d."incidentId" AS "id", MAX(d."id") AS "revision",
            (SELECT MAX(e."at") FROM "IncidentEvent" e WHERE e."incidentId" = d."incidentId" AND e."change" = 'reopened') AS "reopenedAt"
          FROM "IncidentDecision" d WHERE ${isIn(sql`d."incidentId"`, ids)} GROUP BY d."incidentId"`,
    ),
  );
  return indexBy(rows, ({ id }) => id);
}

/** Where some incidents stand at one time. What pages show and what lists are ranked by both come from here. */
export async function assessIncidents(db: Reader, incidents: Row.Incident[], runDecisions: RunDecisions) {
  const { asOf } = runDecisions;
  const deciding = await loadDecidingOccurrences(
    db,
    incidents.map(({ id }) => id),
    runDecisions,
  );
  const revisions = await loadRevisions(db, [...deciding.keys()]);
  const decisionsOf = await loadDecisions(db, revisions.keys());

  return incidents.flatMap(({ id, pipelineId, step, signature, occurrences, firstAt, lastAt }) => {
    const [outcomes = [], decisions] = [deciding.get(id), decisionsOf(id)];
    const shown = outcomes.find((one) => getOccurrenceState(one) === 'open') ?? outcomes[0];
    if (!shown || !occurrences || !firstAt || !lastAt) return [];
    const { state, kind, closedAt, regressed } = getIncidentState(outcomes, decisions, asOf);
    const { revision = 0, reopenedAt } = revisions.get(id) ?? {};
    const findLatest = (wanted: string) => decisions.find((decision) => decision.state === wanted);
    const [seen, assigned] = [findLatest('acknowledged'), findLatest('assigned')];
    return {
      id,
      pipelineId,
      step,
      signature,
      state,
      kind,
      closedAt,
      regressed,
      revision,
      // An incident that closed and came back needs a new look.
      acknowledgedBy: seen && seen.decidedAt >= new Date(reopenedAt ?? 0) ? seen.decidedBy : null,
      assignee: assigned?.assignee || null,
      assigneeId: assigned?.assignee ? assigned.assigneeId : null,
      occurrences,
      firstAt,
      lastAt,
      shownId: shown.id,
      decision: decisions.find((made) => made.state === state && isInForce(made, asOf)) ?? null,
    };
  });
}
