import { memoize, minBy, uniq } from 'es-toolkit';
import type { Actor } from '@/lib/auth/rights';
import { indexBy } from '@/lib/base/collections';
import { badInput } from '@/lib/base/errors';
import type { Page } from '@/lib/base/paging';
import { type Sql, sql } from '@/lib/db';
import { allOf, loadRowsWith } from '@/lib/db/query';
import { type ReachSize, loadReachSize } from '@/lib/features/assets/reach';
import {
  type QueueChoice,
  type QueuedIncident,
  isInState,
  loadQueuedIncidents,
  selectNarrowing,
} from '@/lib/features/incidents/queue';
import {
  countStandings,
  isAmongIncidents,
  pageStandings,
  readSort,
  selectWorstFirst,
  weighReach,
} from '@/lib/features/incidents/standings';
import { type Brief, loadBriefs, toBrief } from '@/lib/features/outages/briefs';
import { findHolders } from '@/lib/features/outages/holders';
import { describeOutages } from '@/lib/features/outages/list-outages';
import { type Outline, loadOutlines, measureOutages } from '@/lib/features/outages/outlines';
import { type Ownership, getImportance } from '@/lib/rules/assets/ownership';
import { type View, getOwnership } from '@/lib/view/view';
import { findOutageRows, loadShown } from './group-by-outage';

/** What a row is ranked by. */
interface Measures {
  ownership: Ownership;
  reachSize: ReachSize;
  firstAt: Date;
  lastAt: Date;
  occurrences: number;
}

/** One row of triage: an incident, or an outage with those of its incidents that a decision on the row applies to. */
export type Entry = Measures & {
  /** The address of its page. */
  path: string;
} & (
    | { outage: Brief; earlier: Outline[]; incidents: QueuedIncident[] }
    | { outage: null; incidents: [QueuedIncident] }
  );

/** The outages of a list, and the incidents that they take out of it. */
interface Outages {
  rows: (Outline & { earlier: Outline[]; recovered?: Brief })[];
  takenIds: number[];
}

/** It is as important as the most important of its pipelines. */
async function addMeasures(view: View, rows: Outages['rows']) {
  const measure = await measureOutages(view, rows);
  const getOwnershipOnce = memoize((pipelineId: string) => getOwnership(view, pipelineId));
  const measured = [];
  for (const row of rows) {
    const { pipelineIds, occurrences } = measure(row.id);
    const ownership = minBy(
      pipelineIds.map((id) => getOwnershipOnce(id)),
      getImportance,
    );
    const reachSize = await loadReachSize(
      view,
      row.members.map(({ id }) => id),
    );
    if (ownership) measured.push({ ...row, pipelineIds, occurrences, ownership, reachSize });
  }
  return measured;
}
type Measured = Awaited<ReturnType<typeof addMeasures>>[number];

const AFTER_INCIDENTS = 1000;

/**
 * In the terms of `selectWorstFirst`. An outage ranks one tier higher than its pipelines would alone, and each
 * further pipeline that failed adds to its reach.
 */
const rankOutage = ({ id, ownership, reachSize, pipelineIds, firstAt }: Measured, isOpen: boolean) => [
  Number(!isOpen),
  getImportance({ ...ownership, tier: ownership.tier === 3 ? 2 : 1 }),
  -weighReach({ ...reachSize, others: reachSize.others + pipelineIds.length - 1 }),
  AFTER_INCIDENTS,
  -firstAt.getTime(),
  -id,
];

async function findOpenOutages(view: View, condition: Sql, filter: QueueChoice): Promise<Outages> {
  const found = await findOutageRows(view, condition, filter);
  return {
    rows: found
      .filter(({ incidentIds }) => filter.state === 'open' || incidentIds.length)
      .map(({ outline, earlier }) => ({ ...outline, earlier })),
    takenIds: found.flatMap(({ incidentIds }) => incidentIds),
  };
}

/** With `hidesMended`, the incidents of outages that are still open are taken too. */
async function findRecoveredOutages(view: View, condition: Sql, hidesMended: boolean): Promise<Outages> {
  const held = await findHolders(
    view,
    (await loadShown(view, condition)).map(({ shownId }) => shownId),
  );
  const openIds = new Set((await loadOutlines(view)).map(({ id }) => id));
  const stored = await loadRowsWith(
    view,
    'Outage',
    'id',
    held.flatMap(({ outageId }) => (openIds.has(outageId) ? [] : outageId)),
  );
  const described = await describeOutages(
    view,
    stored.filter(({ dissolved }) => !dissolved),
  );
  const recovered = indexBy(
    described.filter(({ state }) => state === 'recovered'),
    ({ id }) => id,
  );
  const takers = new Set([...recovered.keys(), ...(hidesMended ? openIds : [])]);
  return {
    rows: stored.flatMap((row) => {
      const outage = recovered.get(row.id);
      return outage ? { ...row, members: outage.members, earlier: [], recovered: toBrief(outage) } : [];
    }),
    takenIds: held.flatMap(({ outageId, incidentId }) => (takers.has(outageId) ? incidentId : [])),
  };
}

/** Only the rows of one page are read in full. An outage's incidents are those of `among` that show one of its members. */
async function describeRows(view: View, rows: ({ id: number } | Measured)[], among: Sql): Promise<Entry[]> {
  const measured = rows.filter((row) => 'earlier' in row);
  const open = measured.filter(({ recovered }) => !recovered);
  const outages = indexBy(
    [...(await loadBriefs(view, open)), ...measured.flatMap(({ recovered }) => recovered ?? [])],
    ({ id }) => id,
  );
  const memberIds = uniq(
    [...outages.values()].flatMap(({ members }) => members.map((one) => one.incidentId)),
  );
  const shown = indexBy(
    await loadShown(view, allOf(isAmongIncidents(memberIds), among)),
    (one) => one.shownId,
  );
  const listOwn = ({ members }: Brief) => members.flatMap(({ id }) => shown.get(id)?.incidentId ?? []);
  const incidents = indexBy(
    await loadQueuedIncidents(view, [
      ...rows.flatMap((row) => ('earlier' in row ? [] : row.id)),
      ...[...outages.values()].flatMap(listOwn),
    ]),
    ({ id }) => id,
  );

  return rows.flatMap((row): Entry | [] => {
    if ('earlier' in row) {
      const outage = outages.get(row.id);
      if (!outage) return [];
      const { id, ownership, reachSize, occurrences, earlier } = row;
      const { firstAt, lastAt } = outage;
      const own = listOwn(outage).flatMap((incidentId) => incidents.get(incidentId) ?? []);
      const path = `/outages/${id}`;
      return { path, ownership, reachSize, firstAt, lastAt, occurrences, outage, earlier, incidents: own };
    }
    const incident = incidents.get(row.id);
    if (!incident) return [];
    const { id, ownership, reachSize, firstAt, lastAt, occurrences } = incident;
    const path = `/incidents/${id}`;
    return { path, ownership, reachSize, firstAt, lastAt, occurrences, outage: null, incidents: [incident] };
  });
}

/**
 * The rows of triage, worst first, or for what closed lately, latest first. Lists of the past show each incident on its own.
 */
export async function listEntries(
  view: View,
  actor: Actor,
  filter: QueueChoice,
  hidesMended = false,
): Promise<Page<Entry> & { total: number }> {
  const { state } = filter;
  const sort = filter.sort ? readSort(filter.sort) : undefined;
  if (sort === null) throw badInput(`sort: this list has no field "${filter.sort?.replace(/^-/, '')}".`);
  const listed = allOf(isInState(view, state), await selectNarrowing(view, actor, filter));
  const isClosed = state === 'closed';
  let found: Outages = { rows: [], takenIds: [] };
  if (isClosed) found = await findRecoveredOutages(view, listed, hidesMended);
  else if (state === 'open' || state === 'snoozed') found = await findOpenOutages(view, listed, filter);

  const condition = sql`${listed} AND NOT ${isAmongIncidents(found.takenIds)}`;
  const keys = [
    ...(sort ? [sort.key] : []),
    ...(isClosed ? [sql`-s."closedMs"`] : []),
    ...(await selectWorstFirst(view)),
  ];
  const others = (await addMeasures(view, found.rows)).map((outage) => ({
    ...outage,
    rank: [
      ...(sort ? [sort.sign * Number(outage[sort.field])] : []),
      ...(isClosed ? [-Number(outage.recovered?.recoveredAt)] : []),
      ...rankOutage(outage, state === 'open'),
    ],
  }));
  const { rows, next } = await pageStandings(view, { condition, keys, others }, filter);
  return {
    // A filter chooses the rows, but an open outage is decided whole.
    rows: await describeRows(view, rows, isClosed ? listed : isInState(view, state)),
    next,
    total: others.length + (await countStandings(view, condition)),
  };
}

const CLOSED_SHOWN = 10;

/** What is shown beneath the open rows. The row of an open outage speaks for its mended members too. */
export async function listLatelyClosed(view: View, actor: Actor, filter: Partial<QueueChoice>) {
  const closed = {
    ...filter,
    state: 'closed',
    sort: undefined,
    cursor: undefined,
    limit: CLOSED_SHOWN,
  } as const;
  return (await listEntries(view, actor, closed, true)).rows;
}
