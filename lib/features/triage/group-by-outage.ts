import { groupInto } from '@/lib/base/collections';
import { type Sql, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import type { Incident } from '@/lib/features/incidents/list';
import type { QueueFilter } from '@/lib/features/incidents/queue';
import { countStandings, isAmongIncidents, isStanding } from '@/lib/features/incidents/standings';
import { describeOutages } from '@/lib/features/outages/list-outages';
import { type Outline, loadIncidentIds, loadOutlines, measureOutages } from '@/lib/features/outages/outlines';
import { findPipelinesInScope } from '@/lib/view/scope';
import type { View } from '@/lib/view/view';

/** An incident, and the occurrence that it shows. */
export interface Shown {
  incidentId: number;
  shownId: string;
}

export const loadShown = (view: View, condition: Sql) =>
  query<Shown>(
    view,
    sql`SELECT s."incidentId", s."shownId" FROM "Standing" s WHERE ${isStanding(view)} AND ${condition}`,
  );

/** For each outage with no incident of its own, the later one in which the same thing broke the same steps again. */
async function findRepeats(view: View, idle: Outline[], deciding: Outline[]): Promise<Map<Outline, Outline>> {
  const listWaiting = ({ members }: Outline) => members.filter(({ isOpen }) => isOpen);
  const waiting = idle.filter((outage) => listWaiting(outage).length);
  const things = new Set(waiting.map(({ thing }) => thing));
  const alike = deciding.filter(({ thing }) => things.has(thing));
  const incidentIds = await loadIncidentIds(view, alike);
  const hosts = alike.map((outage) => ({ outage, ownIds: new Set(incidentIds.get(outage.id)) }));
  return new Map(
    waiting.flatMap((earlier) => {
      const members = listWaiting(earlier);
      const host = hosts.find(
        ({ outage, ownIds }) =>
          outage.thing === earlier.thing && members.every(({ incidentId }) => ownIds.has(incidentId)),
      );
      return host ? [[earlier, host.outage]] : [];
    }),
  );
}

/**
 * The open outages that stand for some of a list's incidents. One whose members are all mended is still listed while
 * data is stale, unless the list is narrowed by something that only an incident has. One that a later outage repeats, as
 * when a gateway stays offline for a second night, has nothing of its own to decide, and is listed under that one.
 */
async function arrangeOutages(view: View, listed: Shown[], filter: Partial<QueueFilter>) {
  const open = await loadOutlines(view);
  const outageOf = new Map(open.flatMap((outage) => outage.members.map(({ id }) => [id, outage])));
  const shownBy = groupInto(listed, ({ shownId }) => outageOf.get(shownId));
  const isNarrowed = (['kind', 'step', 'who', 'q', 'from', 'to'] as const).some((name) => filter[name]);
  const alone = open.filter(
    (outage) =>
      !isNarrowed && !shownBy.has(outage) && !outage.members.some(({ state }) => state === 'snoozed'),
  );
  const inScope = findPipelinesInScope(view, filter);
  const measure = await measureOutages(view, inScope ? alone : []);
  const pipelineIds = new Set(inScope);
  const idle = alone.filter(
    ({ id }) => !inScope || measure(id).pipelineIds.some((own) => pipelineIds.has(own)),
  );
  const deciding = open.filter((outage) => shownBy.has(outage));
  const hostOf = await findRepeats(view, idle, deciding);
  const earlierOf = groupInto(idle, (outage) => hostOf.get(outage));
  const rows = new Set([...deciding, ...(earlierOf.get(undefined) ?? [])]);
  return open
    .filter((outage) => rows.has(outage))
    .map((outline) => ({
      outline,
      earlier: earlierOf.get(outline) ?? [],
      incidentIds: shownBy.get(outline)?.map(({ incidentId }) => incidentId) ?? [],
    }));
}

/** The rows that outages have in the list of the standings that meet a condition. */
export async function findOutageRows(view: View, condition: Sql, filter: Partial<QueueFilter>) {
  const open = await loadOutlines(view);
  const ids = new Set(open.flatMap(({ members }) => members.map(({ incidentId }) => incidentId)));
  const listed = await loadShown(view, sql`${isAmongIncidents([...ids])} AND ${condition}`);
  return arrangeOutages(view, listed, filter);
}

/** How many rows triage has with no filter. */
export async function countTriage(view: View): Promise<number> {
  const isOpen = sql`s."state" = 'open'`;
  const rows = await findOutageRows(view, isOpen, {});
  const taken = rows.flatMap(({ incidentIds }) => incidentIds);
  return rows.length + (await countStandings(view, isOpen)) - taken.length;
}

/** Takes out of a list of open incidents those that an outage stands for. */
export async function groupByOutage<Listed extends Incident>(
  view: View,
  incidents: Listed[],
  filter: Partial<QueueFilter>,
) {
  const listed = incidents.map(({ id, latest }) => ({ incidentId: id, shownId: latest.id }));
  const rows = await arrangeOutages(view, listed, filter);
  const taken = new Set(rows.flatMap(({ incidentIds }) => incidentIds));
  const outages = await describeOutages(
    view,
    rows.map(({ outline }) => outline),
  );
  const earlierOf = new Map(rows.map(({ outline, earlier }) => [outline.id, earlier]));
  return {
    outages: outages.map((outage) => ({ outage, earlier: earlierOf.get(outage.id) ?? [] })),
    others: incidents.filter(({ id }) => !taken.has(id)),
  };
}
