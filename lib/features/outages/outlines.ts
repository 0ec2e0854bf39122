import { difference, uniq } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Row, type Sql, raw, sql } from '@/lib/db';
import { isOfOwnIncident, whole } from '@/lib/db/limit-statement';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { type Asset, loadSpoiledAssets } from '@/lib/features/assets/states';
import { isStanding } from '@/lib/features/incidents/standings';
import { loadStaleLoads } from '@/lib/features/reruns/spoiled-data';
import { type View, perView } from '@/lib/view/view';
import {
  HOLDS,
  type Held,
  dropRemoved,
  findHolders,
  findStaleHolders,
  loadAdded,
  loadChoices,
} from './holders';
import { type Member, loadMembersById } from './members';
import { loadRecoveryRuns } from './recovery-runs';

/** Enough of an open outage to count and rank it, found without reading the failures that are over. */
export interface Outline extends Row.Outage {
  /** At least those that spoil data now, those that their incidents show, and the latest open one of each incident. */
  members: Member[];
}

export const isUnclosed = (alias: Sql) =>
  sql`${alias}."recovered" = false AND ${alias}."passStartedAt" IS NULL`;

/** Of each open incident in each outage: the latest member that no run has closed, and the occurrence that the incident shows. */
async function findLatestUnclosed(view: View): Promise<Held[]> {
  const latest = await query<Held & { shownId: string | null }>(
    view,
    sql`SELECT f."outageId", f."incidentId", s."shownId",
          (SELECT e."id" FROM ${whole('Occurrence')} e WHERE e."incidentId" = f."incidentId" AND e."failedAt" = f."failedAt"
            AND e."thing" || '' = f."thing" AND ${isUnclosed(sql`e`)} ORDER BY e."id" DESC LIMIT 1) AS "id"
        FROM (SELECT g."id" AS "outageId", g."thing", o."incidentId", MAX(o."failedAt") AS "failedAt"
              FROM "Outage" g CROSS JOIN ${whole('Occurrence')} o
              WHERE NOT g."dissolved" AND ${HOLDS} AND ${isUnclosed(sql`o`)} GROUP BY g."id", g."thing", o."incidentId") f
          LEFT JOIN "Standing" s ON s."incidentId" = f."incidentId" AND ${isStanding(view)}
        WHERE COALESCE(s."state", 'open') IN ('open', 'snoozed') AND ${isOfOwnIncident(view, 'f')}`,
  );
  const ids = new Set(latest.map(({ id }) => id));
  const shownIds = latest.flatMap(({ shownId }) => (shownId && !ids.has(shownId) ? shownId : []));
  return [...(await dropRemoved(view, latest)), ...(await findHolders(view, shownIds))];
}

/** Where a person has closed the latest member of an incident, an earlier one may still be open. */
async function findEarlierUnclosed(view: View, closed: Held[]): Promise<Held[]> {
  const wanted = new Set(closed.map(({ outageId, incidentId }) => `${outageId}/${incidentId}`));
  const found = await inChunks(
    closed.map(({ outageId }) => outageId),
    (ids) =>
      query<Held>(
        view,
        sql`SELECT g."id" AS "outageId", o."id", o."incidentId" FROM "Outage" g CROSS JOIN "Occurrence" o
            WHERE ${isIn(sql`g."id"`, ids)} AND ${HOLDS} AND ${isUnclosed(sql`o`)}
              AND o."incidentId" + 0 IN (${raw(uniq(closed.map(({ incidentId }) => Number(incidentId))).join())})`,
      ),
  );
  return found.filter(({ outageId, incidentId }) => wanted.has(`${outageId}/${incidentId}`));
}

async function findSteered(view: View): Promise<Held[]> {
  // A recovery's own rerun passes nothing that it has yet to settle.
  const { occurrenceIds, runIds } = await loadRecoveryRuns(view);
  const ofRuns = await loadRowsWith(view, 'Occurrence', 'runId', runIds);
  return [
    ...(await loadAdded(view)),
    ...(await findHolders(view, [...occurrenceIds, ...ofRuns.map(({ id }) => id)])),
  ];
}

export const compareNewestFirst = (a: Row.Outage, b: Row.Outage) =>
  b.firstAt.getTime() - a.firstAt.getTime() || b.id - a.id;

/** The open outages, newest first. */
export const loadOutlines = perView(async (view: View): Promise<Outline[]> => {
  const listCauses = (assets: Iterable<Asset>) => new Set([...assets].flatMap((one) => one.occurrenceIds));
  const spoiling = await findHolders(view, listCauses((await loadSpoiledAssets(view)).values()));
  const staleIds = listCauses(await loadStaleLoads(view, () => true));
  const latest = await findLatestUnclosed(view);
  let found = [...latest, ...(await findSteered(view)), ...spoiling];
  const listIds = (some: Held[]) => uniq(some.map(({ id }) => id));
  let members = await loadMembersById(view, listIds(found));
  const closedIds = new Set(members.flatMap(({ id, isOpen }) => (isOpen ? [] : id)));
  const earlier = await findEarlierUnclosed(
    view,
    latest.filter(({ id }) => closedIds.has(id)),
  );
  if (earlier.some(({ id }) => !closedIds.has(id)))
    members = await loadMembersById(view, listIds((found = [...found, ...earlier])));
  const holders = groupInto(found, ({ id }) => id);
  const held = members.flatMap((member) =>
    uniq(holders.get(member.id)?.map(({ outageId }) => outageId) ?? []).map((outageId) => ({
      outageId,
      member,
    })),
  );
  const heldBy = groupInto(held, ({ outageId }) => outageId);
  const openIds = held.flatMap(({ outageId, member }) =>
    member.isOpen || staleIds.has(member.id) ? outageId : [],
  );
  const spoilingIds = (await findStaleHolders(view)).map(({ outageId }) => outageId);
  return (await loadRowsWith(view, 'Outage', 'id', [...openIds, ...spoilingIds]))
    .filter(({ dissolved }) => !dissolved)
    .sort(compareNewestFirst)
    .map((outage) => ({ ...outage, members: heldBy.get(outage.id)?.map(({ member }) => member) ?? [] }));
});

/** For each of these outages, the incident of each of its members, in every workspace. */
export async function loadIncidentIds(view: View, outages: Row.Outage[]): Promise<Map<number, number[]>> {
  // As one text for each outage, which is several times cheaper to read than a row for each member.
  const rows = await inChunks(
    outages.map(({ id }) => id),
    (ids) =>
      query<{ id: number; incidentIds: string | null }>(
        view,
        sql`SELECT g."id", (SELECT string_agg(CAST(o."incidentId" AS TEXT), ',') FROM ${whole('Occurrence')} o WHERE ${HOLDS}) AS "incidentIds"
            FROM "Outage" g WHERE ${isIn(sql`g."id"`, ids)}`,
      ),
  );
  const choicesOf = groupInto(await loadChoices(view), ({ outageId }) => outageId);
  const addedTo = groupInto(await loadAdded(view), ({ outageId }) => outageId);
  return new Map(
    rows.map(({ id, incidentIds }) => {
      const removed = choicesOf.get(id)?.flatMap(({ included, incidentId }) => (included ? [] : incidentId));
      const sharing = difference(incidentIds?.split(',').map(Number) ?? [], removed ?? []);
      return [id, [...sharing, ...(addedTo.get(id) ?? []).map(({ incidentId }) => incidentId)]];
    }),
  );
}

/** Gives how many members each of these outages has, with their incidents and their pipelines. */
export async function measureOutages(view: View, outages: Row.Outage[]) {
  const incidentIds = await loadIncidentIds(view, outages);
  const incidents = await inChunks([...incidentIds.values()].flat(), (ids) =>
    query<{ id: number; pipelineId: string }>(
      view,
      sql`SELECT "id", "pipelineId" FROM "Incident" WHERE ${isIn(sql`"id"`, ids)}`,
    ),
  );
  const pipelineOf = new Map(incidents.map(({ id, pipelineId }) => [id, pipelineId]));
  return (id: number) => {
    const memberIncidentIds = (incidentIds.get(id) ?? []).filter((one) => pipelineOf.has(one));
    const pipelineIds = uniq(uniq(memberIncidentIds).flatMap((one) => pipelineOf.get(one) ?? []));
    return { occurrences: memberIncidentIds.length, memberIncidentIds, pipelineIds };
  };
}
