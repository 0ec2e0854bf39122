import { partition } from 'es-toolkit';
import { type Row, sql } from '@/lib/db';
import { isOfOwnIncident, whole } from '@/lib/db/limit-statement';
import { query } from '@/lib/db/query';
import { writeOutageTitle } from '@/lib/rules/outages/shared-thing';
import type { View } from '@/lib/view/view';
import { HOLDS, type Held, dropRemoved } from './holders';
import { type Outage, describeOutages, loadThings } from './list-outages';
import { loadMembersById } from './members';
import { compareNewestFirst, isUnclosed, measureOutages } from './outlines';
import { isOwnPartDone } from './summarise';

/** Enough to name an outage on another page. `memberIncidentIds` has the incident of each member. */
export type Heading = Pick<Outage, 'id' | 'title' | 'state' | 'pipelineIds'> & {
  memberIncidentIds: number[];
  /** Null while it is open. */
  lastedMs: number | null;
  /** False once it is over, or open only in workspaces that the view cannot see. */
  needsFix: boolean;
};

const SAMPLES = 20;

/** One open member proves that an outage is open. Finding none among these few proves nothing. */
async function findPlainlyOpen(view: View, outages: Row.Outage[]): Promise<Set<number>> {
  const samples: Held[] = [];
  for (const { id } of outages)
    samples.push(
      ...(await query<Held>(
        view,
        sql`SELECT g."id" AS "outageId", o."id", o."incidentId" FROM ${whole('Outage')} g CROSS JOIN ${whole('Occurrence')} o
            WHERE g."id" = ${id} AND ${HOLDS} AND ${isUnclosed(sql`o`)} AND ${isOfOwnIncident(view, 'o')}
            ORDER BY o."failedAt" DESC LIMIT ${SAMPLES}`,
      )),
    );
  const kept = await dropRemoved(view, samples);
  const members = await loadMembersById(
    view,
    kept.map(({ id }) => id),
  );
  const openIds = new Set(members.flatMap(({ id, isOpen }) => (isOpen ? id : [])));
  return new Set(kept.flatMap(({ id, outageId }) => (openIds.has(id) ? outageId : [])));
}

/** Newest first. An outage can have thousands of members, and they are read only if it may be over. */
export async function loadHeadings(view: View, stored: Row.Outage[]): Promise<Heading[]> {
  const openIds = await findPlainlyOpen(view, stored);
  const [open, others] = partition(stored, ({ id }) => openIds.has(id));

  const headings = new Map<number, Heading>();
  const measure = await measureOutages(view, open);
  for (const [id, thing] of await loadThings(view, open)) {
    const { pipelineIds, memberIncidentIds } = measure(id);
    if (!thing) continue;
    const title = writeOutageTitle(thing, pipelineIds.length);
    headings.set(id, {
      id,
      title,
      state: 'open',
      pipelineIds,
      memberIncidentIds,
      lastedMs: null,
      needsFix: true,
    });
  }
  for (const { id, title, state, pipelineIds, members, firstAt, recoveredAt } of await describeOutages(
    view,
    others,
  )) {
    const memberIncidentIds = members.map(({ incidentId }) => incidentId);
    const lastedMs = recoveredAt && recoveredAt.getTime() - firstAt.getTime();
    const needsFix = state === 'open' && !(view.limit && (await isOwnPartDone(view, members)));
    headings.set(id, { id, title, state, pipelineIds, memberIncidentIds, lastedMs, needsFix });
  }
  return stored.toSorted(compareNewestFirst).flatMap(({ id }) => headings.get(id) ?? []);
}
