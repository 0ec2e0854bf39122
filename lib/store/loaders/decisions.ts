import { groupInto } from '@/lib/base/collections';
import { type Reader, type Row, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { inChunks, isIn, query } from '@/lib/db/query';
import type { Decision } from '@/lib/rules/diagnosis/states';
import { ORIGINS } from '@/lib/store/queues/pending';
import type { RunDecisions } from './later-runs';

export type StoredDecision = Row.IncidentDecision & Decision;

/** Gives the decisions on each of these incidents that are not withdrawn, newest first. */
export async function loadDecisions(db: Reader, incidentIds: Iterable<number>) {
  const rows = await inChunks(incidentIds, (ids) =>
    query<StoredDecision>(
      db,
      sql`SELECT * FROM "IncidentDecision" WHERE ${isIn(sql`"incidentId"`, ids)} AND "withdrawnAt" IS NULL ORDER BY "id" DESC`,
    ),
  );
  const byIncident = groupInto(rows, ({ incidentId }) => incidentId);
  return (incidentId: number) => byIncident.get(incidentId) ?? [];
}

export async function loadRunDecisions(db: Reader, asOf: Date): Promise<RunDecisions> {
  const accepted = await query<{ incidentId: number }>(
    db,
    sql`SELECT "incidentId" FROM "IncidentDecision"
        WHERE "state" = 'accepted' AND "withdrawnAt" IS NULL AND ("expiresAt" IS NULL OR "expiresAt" > ${asOf})`,
  );
  // A rebuild keeps them current as it goes.
  const waiting = await query(
    db,
    sql`SELECT 1 AS "found" FROM "Pending" WHERE "kind" IN ('acceptance', 'closing') AND "rank" > ${ORIGINS.indexOf('rebuild')}
        UNION ALL SELECT 1 FROM ${whole('SetAsideWork')} WHERE "kind" IN ('acceptance', 'closing') LIMIT 1`,
  );
  const confirmed = await query(db, sql`SELECT 1 AS "found" FROM ${whole('ConfirmedRerun')} LIMIT 1`);
  const acceptedIncidents = accepted.map(({ incidentId }) => incidentId);
  return { acceptedIncidents, asOf, confirmedReruns: confirmed.length > 0, trustsClosings: !waiting.length };
}
