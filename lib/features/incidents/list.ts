import { groupInto, indexBy } from '@/lib/base/collections';
import { type Row, type Sql, sql } from '@/lib/db';
import { inChunks, loadRowsWith, query } from '@/lib/db/query';
import { loadOccurrences } from '@/lib/features/runs/causes';
import { getPlace } from '@/lib/rules/diagnosis/states';
import { assessIncidents } from '@/lib/store/loaders/standings';
import { type View, getPipelineFields } from '@/lib/view/view';
import { isAmongIncidents, isStanding } from './standings';

async function describeIncidents(view: View, rows: Row.Incident[]) {
  const assessed = await assessIncidents(view, rows, view.runDecisions);
  const occurrences = await loadOccurrences(
    view,
    assessed.map(({ shownId }) => shownId),
  );
  return assessed.flatMap(({ shownId, ...incident }) => {
    const latest = occurrences.get(shownId);
    return latest ? Object.assign(incident, getPipelineFields(view, incident.pipelineId), { latest }) : [];
  });
}

/** `latest` is its latest open occurrence, or else its latest. */
export type Incident = Awaited<ReturnType<typeof describeIncidents>>[number];

/** Incidents as they stand now, in the order of their ids here. */
export async function loadIncidentsById(view: View, ids: number[]): Promise<Incident[]> {
  const incidents = await describeIncidents(view, await loadRowsWith(view, 'Incident', 'id', ids));
  const byId = indexBy(incidents, ({ id }) => id);
  return [...new Set(ids)].flatMap((id) => byId.get(id) ?? []);
}

const compareWorstFirst = (a: Incident, b: Incident) =>
  getPlace(a) - getPlace(b) || b.lastAt.getTime() - a.lastAt.getTime() || a.id - b.id;

/** Worst first. */
export const loadIncidents = async (view: View, where: Row.Prisma.IncidentWhereInput) =>
  (await describeIncidents(view, await view.client.incident.findMany({ where }))).sort(compareWorstFirst);

async function loadOpenInOrder(view: View, order: Sql) {
  const rows = await query<{ id: number }>(
    view,
    sql`SELECT s."incidentId" AS "id" FROM "Standing" s WHERE s."state" = 'open' AND ${isStanding(view)} ${order}`,
  );
  return loadIncidentsById(
    view,
    rows.map(({ id }) => id),
  );
}

/** Every one, worst first. A page takes a list from `pageQueue`. */
export const loadOpenIncidents = (view: View) =>
  loadOpenInOrder(view, sql`ORDER BY s."place", s."lastMs" DESC, s."incidentId"`);

/** The open incidents that last failed nearest to a time, apart from some. */
export const loadOpenIncidentsNear = (view: View, time: Date, apartFrom: number[], limit: number) =>
  loadOpenInOrder(
    view,
    sql`AND NOT ${isAmongIncidents(apartFrom)} ORDER BY ABS(s."lastMs" - ${time.getTime()}), s."incidentId" LIMIT ${limit}`,
  );

/** Incidents as the API and the command line give them, with the runs in which each occurred. */
export async function addRunIds(view: View, incidents: Incident[]) {
  const runs = await inChunks(
    incidents.map(({ id }) => id),
    (ids) =>
      view.client.occurrence.findMany({
        where: { incidentId: { in: ids } },
        select: { incidentId: true, runId: true, failedAt: true },
      }),
  );
  const runsOf = groupInto(
    runs.sort((a, b) => a.failedAt.getTime() - b.failedAt.getTime() || (a.runId < b.runId ? -1 : 1)),
    ({ incidentId }) => incidentId,
  );
  return incidents.map(({ latest: { summary, errorClass, runbook }, ...incident }) => ({
    ...incident,
    summary,
    errorClass,
    runbook: runbook && { id: runbook.id, title: runbook.title },
    runIds: runsOf.get(incident.id)?.flatMap(({ runId }) => runId || []) ?? [],
  }));
}

export const listIncidents = async (view: View, all: boolean) =>
  addRunIds(view, await (all ? loadIncidents(view, {}) : loadOpenIncidents(view)));
