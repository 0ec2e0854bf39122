import { groupInto } from '@/lib/base/collections';
import { type Reader, type Row, type Sql, join, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { inChunks, isIn, query } from '@/lib/db/query';
import {
  CAUSE_KINDS,
  PASSABLE_KINDS,
  type LaterRun,
  type OccurrenceOutcome,
} from '@/lib/rules/diagnosis/states';
import { UNREPORTED_KINDS } from '@/lib/rules/diagnosis/unreported';
import {
  type ClosingKind,
  type RunDecisions,
  lacksRecovery,
  searchForClosing,
  selectClosing,
  selectLaterPass,
} from './later-runs';

export interface StoredOutcome extends OccurrenceOutcome {
  id: string;
  incidentId: number;
  runId: string;
}

interface Closed extends LaterRun {
  occurrenceId: string;
  kind: ClosingKind;
}

/** Of several for one occurrence and kind, the last counts. */
const loadClosings = (db: Reader, occurrenceIds: string[], { asOf }: RunDecisions) =>
  query<Closed>(
    db,
    sql`SELECT "occurrenceId", "kind", "runId", "at" FROM "Closing"
        WHERE ${isIn(sql`"occurrenceId"`, occurrenceIds)} AND "until" > ${asOf} ORDER BY "until" DESC`,
  );

/** The runs that close some occurrences in one way, from the judged runs themselves. */
export const searchForClosings = (
  db: Reader,
  occurrenceIds: string[],
  kind: ClosingKind,
  runDecisions: RunDecisions,
) =>
  inChunks(occurrenceIds, async (ids) => {
    type Found = Pick<Row.JudgedRun, 'topRunId' | 'startedAt' | 'endedAt'> &
      Pick<Closed, 'occurrenceId' | 'runId'> & { incidentId: number; occurrenceKind: string };
    const rows = await query<Found>(
      db,
      sql`WITH found AS MATERIALIZED (
            SELECT o."id" AS "occurrenceId", o."incidentId", o."kind" AS "occurrenceKind", ${searchForClosing(kind, 'o', 'i', runDecisions)} AS "runId"
            FROM "Occurrence" o CROSS JOIN "Incident" i WHERE ${isIn(sql`o."id"`, ids)} AND i."id" = o."incidentId")
          SELECT found.*, r."topRunId", r."startedAt", r."endedAt" FROM found CROSS JOIN "JudgedRun" r WHERE r."id" = found."runId"`,
    );
    return rows.map(({ startedAt, endedAt, ...row }) => ({ ...row, kind, at: endedAt ?? startedAt }));
  });

/** Gives some occurrences their outcomes, in place. */
export async function addOutcomes<Found extends { id: string }>(
  db: Reader,
  occurrences: Found[],
  runDecisions: RunDecisions,
) {
  const ids = occurrences.map(({ id }) => id);
  const closings = runDecisions.trustsClosings
    ? await inChunks(ids, (some) => loadClosings(db, some, runDecisions))
    : [
        ...(await searchForClosings(db, ids, 'recovery', runDecisions)),
        ...(await searchForClosings(db, ids, 'pass', runDecisions)),
      ];
  const later = { recovery: new Map<string, LaterRun>(), pass: new Map<string, LaterRun>() };
  for (const { occurrenceId, kind, runId, at } of closings) later[kind].set(occurrenceId, { runId, at });
  return occurrences.map((occurrence) =>
    Object.assign(occurrence, {
      recoveredBy: later.recovery.get(occurrence.id) ?? null,
      passedBy: later.pass.get(occurrence.id) ?? null,
    }),
  );
}

/** Of the occurrences `o` that some clauses, from FROM on, find. */
const selectOutcomes = (db: Reader, clauses: Sql) =>
  query<Omit<StoredOutcome, 'recoveredBy' | 'passedBy'>>(
    db,
    sql`SELECT o."id", o."incidentId", o."runId", o."kind", o."failedAt" ${clauses}`,
  );

const compareLatestFirst = (a: StoredOutcome, b: StoredOutcome) =>
  b.failedAt.getTime() - a.failedAt.getTime() || (a.id < b.id ? 1 : -1);

/** Latest first. */
export async function loadOccurrenceOutcomes(
  db: Reader,
  occurrenceIds: string[],
  runDecisions: RunDecisions,
): Promise<StoredOutcome[]> {
  const found = await inChunks(occurrenceIds, (ids) =>
    selectOutcomes(db, sql`FROM "Occurrence" o WHERE ${isIn(sql`o."id"`, ids)}`),
  );
  return (await addOutcomes(db, found, runDecisions)).sort(compareLatestFirst);
}

const KINDS = [...CAUSE_KINDS, ...UNREPORTED_KINDS];

/**
 * The few occurrences that settle an incident's state, however many it has: the latest of all, and the latest
 * unrecovered one of each kind. Of a kind that a later run can pass, also the latest that none has, and the last passed.
 */
export async function loadDecidingOccurrences(
  db: Reader,
  incidentIds: number[],
  runDecisions: RunDecisions,
): Promise<Map<number, StoredOutcome[]>> {
  const pick = (condition: Sql, order: Sql, among = sql`wanted."tally" > 1`) => sql`
    SELECT (SELECT o."id" FROM ${whole('Occurrence')} o WHERE o."incidentId" = wanted."id" ${condition} ORDER BY ${order} DESC, o."id" DESC LIMIT 1) AS "id" FROM wanted WHERE ${among}`;
  const pass = runDecisions.trustsClosings
    ? selectClosing('pass', 'o', runDecisions.asOf)
    : selectLaterPass('o', 'wanted', runDecisions);
  // Only an acceptance can pass more than `passStartedAt` shows.
  const unpassedNow = runDecisions.acceptedIncidents.length
    ? sql`AND CASE WHEN ${pass} IS NULL THEN true ELSE false END`
    : sql``;
  const picks = [
    pick(sql``, sql`o."failedAt"`, sql`true`),
    ...KINDS.map((kind) =>
      pick(sql`AND o."kind" = ${kind} AND ${lacksRecovery('o', runDecisions)}`, sql`o."runStartedAt"`),
    ),
    ...PASSABLE_KINDS.flatMap((kind) => {
      const unrecovered = sql`AND o."kind" = ${kind} AND ${lacksRecovery('o', runDecisions)}`;
      return [
        pick(sql`${unrecovered} AND o."passStartedAt" IS NULL ${unpassedNow}`, sql`o."runStartedAt"`),
        pick(sql`${unrecovered} AND o."passStartedAt" IS NOT NULL`, sql`o."passStartedAt"`),
      ];
    }),
  ];
  const picked = await inChunks(incidentIds, (ids) =>
    selectOutcomes(
      db,
      sql`FROM (WITH wanted AS (SELECT "id", "pipelineId", "tally" FROM "Incident" WHERE ${isIn(sql`"id"`, ids)}) ${join(picks, ' UNION ')}) found
          CROSS JOIN "Occurrence" o WHERE o."id" = found."id"`,
    ),
  );
  const outcomes = await addOutcomes(db, picked, runDecisions);
  return groupInto(outcomes.sort(compareLatestFirst), ({ incidentId }) => incidentId);
}
