import { type Row, sql } from '@/lib/db';
import { isOwnFailure, whole } from '@/lib/db/limit-statement';
import { query } from '@/lib/db/query';
import { writeOutageTitle } from '@/lib/rules/outages/shared-thing';
import type { View } from '@/lib/view/view';
import { HOLDS, type Held, dropRemoved } from './holders';
import { type Outage, describeOutages, loadThing } from './list-outages';
import { loadMembersById } from './members';
import { compareNewestFirst, isUnclosed, measureOutages } from './outlines';

/** Enough to name an outage on another page. `memberIncidentIds` has the incident of each member. */
export type Heading = Pick<Outage, 'id' | 'title' | 'state' | 'pipelineIds'> & {
  memberIncidentIds: number[];
  /** Null while it is open. */
  lastedMs: number | null;
};

const SAMPLES = 20;

/** One open member proves that an outage is open. Finding none among these few proves nothing. */
async function showsOpenMember(view: View, { id }: Row.Outage): Promise<boolean> {
  const samples = await query<Held>(
    view,
    sql`SELECT g."id" AS "outageId", o."id", o."incidentId" FROM "Outage" g CROSS JOIN ${whole('Occurrence')} o
        WHERE g."id" = ${id} AND ${HOLDS} AND ${isUnclosed(sql`o`)} AND ${isOwnFailure(view, 'o')}
        ORDER BY o."failedAt" DESC LIMIT ${SAMPLES}`,
  );
  const ids = (await dropRemoved(view, samples)).map((sample) => sample.id);
  return (await loadMembersById(view, ids)).some(({ isOpen }) => isOpen);
}

/** Newest first. An outage can have thousands of members, and they are read only if it may be over. */
export async function loadHeadings(view: View, stored: Row.Outage[]): Promise<Heading[]> {
  const open: Row.Outage[] = [];
  const others: Row.Outage[] = [];
  for (const outage of stored) ((await showsOpenMember(view, outage)) ? open : others).push(outage);

  const headings = new Map<number, Heading>();
  const measure = await measureOutages(view, open);
  for (const outage of open) {
    const [{ id }, thing] = [outage, await loadThing(view, outage)];
    const { pipelineIds, memberIncidentIds } = measure(id);
    if (!thing) continue;
    const title = writeOutageTitle(thing, pipelineIds.length);
    headings.set(id, { id, title, state: 'open', pipelineIds, memberIncidentIds, lastedMs: null });
  }
  for (const { id, title, state, pipelineIds, members, firstAt, recoveredAt } of await describeOutages(
    view,
    others,
  )) {
    const memberIncidentIds = members.map(({ incidentId }) => incidentId);
    const lastedMs = recoveredAt && recoveredAt.getTime() - firstAt.getTime();
    headings.set(id, { id, title, state, pipelineIds, memberIncidentIds, lastedMs });
  }
  return stored.toSorted(compareNewestFirst).flatMap(({ id }) => headings.get(id) ?? []);
}
