import { maxBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Row, type Sql, sql } from '@/lib/db';
import { inChunks, isIn, loadAllRows, loadRowsWith, query } from '@/lib/db/query';
import { loadStaleLoads } from '@/lib/features/reruns/spoiled-data';
import { LONGEST_PAUSE } from '@/lib/rules/outages/chains';
import { type View, getWholeView, perView } from '@/lib/view/view';

// Which outage holds which failure: by its error and its time, unless a person has said otherwise.

export interface Held {
  outageId: number;
  id: string;
  incidentId: number;
}

export const HOLDS = sql`o."thing" = g."thing" AND o."failedAt" BETWEEN g."firstAt" AND g."lastAt"`;

/** The latest word on each incident of each outage. */
export const loadChoices = perView(async (view: View) => {
  const all = await loadAllRows(view, 'OutageChoice');
  return [...groupInto(all, ({ outageId, incidentId }) => `${outageId}/${incidentId}`).values()].flatMap(
    (same) => maxBy(same, ({ id }) => id) ?? [],
  );
});

/** An added incident brings its failures of the outage's time, or else its last one before it was added. */
async function findAdded(view: View, { firstAt, lastAt }: Row.Outage, { incidentId, at }: Row.OutageChoice) {
  const [from, to] = [
    new Date(firstAt.getTime() - LONGEST_PAUSE),
    new Date(lastAt.getTime() + LONGEST_PAUSE),
  ];
  const select = (time: Sql) =>
    query<{ id: string }>(
      view,
      sql`SELECT "id" FROM "Occurrence" WHERE "incidentId" = ${incidentId} AND "failedAt" ${time}`,
    );
  const near = await select(sql`BETWEEN ${from} AND ${to}`);
  const last = sql`(SELECT MAX(e."failedAt") FROM "Occurrence" e WHERE e."incidentId" = ${incidentId} AND e."failedAt" <= ${at})`;
  return near.length ? near : select(sql`= ${last}`);
}

/** The failures that people have added to outages. */
export const loadAdded = perView(async (view: View): Promise<Held[]> => {
  const choices = groupInto(
    (await loadChoices(view)).filter(({ included }) => included),
    ({ outageId }) => outageId,
  );
  const added = [];
  for (const outage of await loadRowsWith(view, 'Outage', 'id', choices.keys()))
    for (const choice of choices.get(outage.id) ?? [])
      for (const { id } of await findAdded(view, outage, choice))
        added.push({ outageId: outage.id, id, incidentId: choice.incidentId });
  return added;
});

/** Leaves out the failures of the incidents that people have removed. */
export async function dropRemoved<Found extends Omit<Held, 'id'>>(view: View, found: Found[]) {
  const removed = new Set(
    (await loadChoices(view)).flatMap(({ included, outageId, incidentId }) =>
      included ? [] : `${outageId}/${incidentId}`,
    ),
  );
  return removed.size ? found.filter((one) => !removed.has(`${one.outageId}/${one.incidentId}`)) : found;
}

const findSharing = (view: View, occurrenceIds: Iterable<string>) =>
  inChunks(occurrenceIds, (ids) =>
    query<Held>(
      view,
      sql`SELECT g."id" AS "outageId", o."id", o."incidentId" FROM "Occurrence" o CROSS JOIN "Outage" g
          WHERE ${isIn(sql`o."id"`, ids)} AND ${HOLDS} AND NOT g."dissolved"`,
    ),
  );

/** The outages in which some occurrences lie by their errors. A person may have moved them since. */
export const findOutageIds = async (view: View, occurrenceIds: string[]) =>
  (await findSharing(view, occurrenceIds)).map(({ outageId, id }) => ({ id: outageId, occurrenceId: id }));

/** Each of these failures with each outage that holds it, which may have dissolved since a person added to it. */
export async function findHolders(view: View, occurrenceIds: Iterable<string>): Promise<Held[]> {
  const wanted = new Set(occurrenceIds);
  return [
    ...(await dropRemoved(view, await findSharing(view, wanted))),
    ...(await loadAdded(view)).filter(({ id }) => wanted.has(id)),
  ];
}

/** In a limited view, the failures of any workspace that left its loads stale, with their outages. */
export const findStaleHolders = perView(async (view: View): Promise<Held[]> => {
  if (!view.limit) return [];
  const stale = await loadStaleLoads(view, ({ pipelineId }) => view.pipelines.has(pipelineId));
  return findHolders(
    await getWholeView(view),
    stale.flatMap(({ occurrenceIds }) => occurrenceIds),
  );
});
