import { groupInto, indexBy } from '@/lib/base/collections';
import { type Row, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { isStanding } from '@/lib/features/incidents/standings';
import { loadStaleLoads } from '@/lib/features/reruns/spoiled-data';
import { type View, perView } from '@/lib/view/view';
import { HOLDS, type Held, dropRemoved, findHolders, loadAdded } from './holders';
import { type Member, loadMembersById } from './members';
import { loadRecoveryRuns } from './recovery-runs';

/** Enough of an open outage to count and rank it, found without reading the failures that are over. */
export interface Outline extends Row.Outage {
  /** Some of its members, among them all that no run and no decision on their incident has closed. */
  unclosed: Member[];
}

async function findUnclosed(view: View): Promise<Held[]> {
  const sharing = await query<Held>(
    view,
    sql`SELECT g."id" AS "outageId", o."id", o."incidentId" FROM "Outage" g CROSS JOIN "Occurrence" o
        WHERE NOT g."dissolved" AND ${HOLDS} AND o."recovered" = false AND o."passStartedAt" IS NULL
          AND NOT EXISTS (SELECT 1 FROM "Standing" s
            WHERE s."incidentId" = o."incidentId" AND ${isStanding(view)} AND s."state" || '' NOT IN ('open', 'snoozed'))`,
  );
  // A recovery's own rerun passes nothing that it has yet to settle.
  const { occurrenceIds, runIds } = await loadRecoveryRuns(view);
  const ofRuns = await loadRowsWith(view, 'Occurrence', 'runId', runIds);
  return [
    ...(await dropRemoved(view, sharing)),
    ...(await loadAdded(view)),
    ...(await findHolders(view, [...occurrenceIds, ...ofRuns.map(({ id }) => id)])),
  ];
}

export const compareNewestFirst = (a: Row.Outage, b: Row.Outage) =>
  b.firstAt.getTime() - a.firstAt.getTime() || b.id - a.id;

/** The open outages, newest first. */
export const loadOutlines = perView(async (view: View): Promise<Outline[]> => {
  const held = await findUnclosed(view);
  const members = indexBy(
    await loadMembersById(
      view,
      held.map(({ id }) => id),
    ),
    ({ id }) => id,
  );
  const stale = await loadStaleLoads(view, () => true);
  const open = [
    ...held.filter(({ id }) => members.get(id)?.isOpen),
    ...(await findHolders(
      view,
      stale.flatMap(({ occurrenceIds }) => occurrenceIds),
    )),
  ];
  const heldBy = groupInto(held, ({ outageId }) => outageId);
  const outages = await loadRowsWith(
    view,
    'Outage',
    'id',
    open.map(({ outageId }) => outageId),
  );
  return outages
    .filter(({ dissolved }) => !dissolved)
    .sort(compareNewestFirst)
    .map((outage) => ({
      ...outage,
      unclosed: heldBy.get(outage.id)?.flatMap(({ id }) => members.get(id) ?? []) ?? [],
    }));
});

interface Part {
  outageId: number;
  incidentId: number;
  pipelineId: string;
}

/** Gives the incident and the pipeline of each member of these outages. */
export async function loadParts(view: View, outages: { id: number }[]): Promise<(id: number) => Part[]> {
  const outageIds = new Set(outages.map(({ id }) => id));
  const sharing = await inChunks(outageIds, (ids) =>
    query<Part>(
      view,
      sql`SELECT g."id" AS "outageId", o."incidentId", i."pipelineId" FROM "Outage" g CROSS JOIN "Occurrence" o CROSS JOIN "Incident" i
          WHERE ${isIn(sql`g."id"`, ids)} AND ${HOLDS} AND i."id" = o."incidentId"`,
    ),
  );
  const added = (await loadAdded(view)).filter(({ outageId }) => outageIds.has(outageId));
  const incidents = await loadRowsWith(
    view,
    'Incident',
    'id',
    added.map(({ incidentId }) => incidentId),
  );
  const pipelineOf = new Map(incidents.map(({ id, pipelineId }) => [id, pipelineId]));
  const parts = groupInto(
    [
      ...(await dropRemoved(view, sharing)),
      ...added.map((one) => ({ ...one, pipelineId: pipelineOf.get(one.incidentId) ?? '' })),
    ],
    ({ outageId }) => outageId,
  );
  return (id) => parts.get(id) ?? [];
}
