import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { getIncidentState } from '@/lib/rules/diagnosis/states';
import { UserError } from '@/lib/base/errors';
import { type Paging, makePage, readTimeCursor, makeTimeCursor } from '@/lib/base/paging';
import { loadReach } from '@/lib/features/assets/reach';
import { loadOccurrences } from '@/lib/features/runs/causes';
import { type View, getOwnership, getPipelineFields } from '@/lib/view/view';
import { loadIncidentsById } from './list';
import { requireIncident } from './require';
import { loadDecisions } from '@/lib/store/loaders/decisions';
import { loadOccurrenceOutcomes } from '@/lib/store/loaders/occurrence-outcomes';

const HISTORY = 100;

async function affectedParents(view: View, incidentId: number) {
  const parents = await query<{ pipelineId: string; runs: number }>(
    view,
    sql`SELECT r."pipelineId", COUNT(DISTINCT r."id") AS "runs" FROM "Occurrence" o
        JOIN "RunCause" c ON c."occurrenceId" = o."id" AND c."runId" <> o."runId" JOIN "JudgedRun" r ON r."id" = c."runId"
        WHERE o."incidentId" = ${incidentId} GROUP BY r."pipelineId" ORDER BY 2 DESC, 1`,
  );
  return parents.map(({ pipelineId, runs }) => ({ ...getPipelineFields(view, pipelineId), runs }));
}

/** Notes and decisions, newest first. */
async function historyOf({ client }: View, incidentId: number) {
  const latest = { where: { incidentId }, orderBy: { id: 'desc' }, take: HISTORY } as const;
  const [notes, decisions] = await Promise.all([
    client.incidentNote.findMany(latest),
    client.incidentDecision.findMany(latest),
  ]);
  return [
    ...notes.map(({ author, text, at }) => ({
      what: 'note',
      by: author,
      at,
      text,
      assignee: '',
      until: null,
    })),
    ...decisions.map(({ state, decidedBy, decidedAt, reason, assignee, expiresAt }) => ({
      what: state as string,
      by: decidedBy,
      at: decidedAt,
      text: reason,
      assignee,
      until: expiresAt,
    })),
  ].sort((a, b) => b.at.getTime() - a.at.getTime());
}

/** An id that was merged gives the incident that it became. */
export async function getIncident(view: View, given: string) {
  const { incidentId: id } = await requireIncident(view, given);
  const [incident] = await loadIncidentsById(view, [id]);
  if (!incident)
    throw new UserError('not-found', `Incident ${id} is still being checked. Try again in a moment.`);
  return {
    ...incident,
    ownership: getOwnership(view, incident.pipelineId),
    parents: await affectedParents(view, id),
    reach: await loadReach(view, { incidentIds: [id] }),
    history: await historyOf(view, id),
  };
}
export type IncidentReport = Awaited<ReturnType<typeof getIncident>>;

/** Newest first, or oldest first when sorted by `failedAt`. */
export async function listOccurrences(view: View, incidentId: number, { cursor, limit, sort }: Paging) {
  const [order, beyond] = sort === 'failedAt' ? (['asc', 'gt'] as const) : (['desc', 'lt'] as const);
  const after = cursor && readTimeCursor(cursor);
  const found = await view.client.occurrence.findMany({
    where: {
      incidentId,
      ...(after && {
        OR: [{ failedAt: { [beyond]: after.time } }, { failedAt: after.time, id: { [beyond]: after.id } }],
      }),
    },
    select: { id: true, failedAt: true },
    orderBy: [{ failedAt: order }, { id: order }],
    take: limit + 1,
  });
  const { rows, next } = makePage(found, limit, ({ failedAt, id }) => makeTimeCursor(failedAt, id));
  const ids = rows.map(({ id }) => id);
  const [occurrences, outcomes] = await Promise.all([
    loadOccurrences(view, ids),
    loadOccurrenceOutcomes(view, ids, view.runDecisions),
  ]);
  const decisions = (await loadDecisions(view, [incidentId]))(incidentId);
  const described = ids.flatMap((id) => {
    const [occurrence, outcome] = [occurrences.get(id), outcomes.find((one) => one.id === id)];
    if (!occurrence || !outcome) return [];
    return {
      ...occurrence,
      state: getIncidentState([outcome], decisions, view.now).state,
      closedByRunId: (outcome.recoveredBy ?? outcome.passedBy)?.runId ?? null,
    };
  });
  return { rows: described, next };
}
