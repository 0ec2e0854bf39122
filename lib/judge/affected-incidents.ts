import { xorBy } from 'es-toolkit';
import { type Row, type Tx, sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { NO_DECISIONS, selectRecovery } from '@/lib/store/loaders/later-runs';
import { type Origin, markFound, markPending } from '@/lib/store/queues/pending';

// A run bears on few incidents besides its own. Finding just those keeps its cost apart from its pipeline's history.

/** Marks the incidents that closed since these runs began. */
export const markIncidentsAround = (tx: Tx, runIds: string[], origin: Origin) =>
  inChunks(runIds, (ids) =>
    markFound(
      tx,
      'incident',
      sql`SELECT CAST(i."id" AS TEXT) AS "key" FROM "JudgedRun" r CROSS JOIN "Incident" i
          WHERE ${isIn(sql`r."id"`, ids)} AND i."pipelineId" = r."pipelineId" AND i."closedAt" >= r."topStartedAt"`,
      origin,
    ),
  );

type Grouped = Pick<Row.JudgedRun, 'id' | 'groupId'>;

/** The groups of these runs that have more than one run, or that one of them has moved between. Nothing in any other was rerun. */
export async function findRerunGroups(tx: Tx, before: Grouped[], after: Grouped[]): Promise<string[]> {
  const shared = await inChunks(
    after.map(({ groupId }) => groupId),
    (ids) =>
      query<Pick<Grouped, 'groupId'>>(
        tx,
        sql`SELECT "groupId" FROM "JudgedRun" WHERE ${isIn(sql`"groupId"`, ids)} GROUP BY "groupId" HAVING COUNT(*) > 1`,
      ),
  );
  const known = new Set(before.map(({ id }) => id));
  const again = after.filter(({ id }) => known.has(id));
  const moved = xorBy(before, again, ({ id, groupId }) => `${id}/${groupId}`);
  return [...shared, ...moved].map(({ groupId }) => groupId);
}

/** Decides again which occurrences in these run groups a rerun has recovered. */
export async function judgeRecoveries(tx: Tx, groupIds: string[], origin: Origin): Promise<void> {
  const found = await inChunks(groupIds, (ids) =>
    query<{ id: string; incidentId: number; recovered: boolean; recoveryId: string | null }>(
      tx,
      sql`SELECT o."id", o."incidentId", o."recovered", ${selectRecovery('o', NO_DECISIONS)} AS "recoveryId" FROM "Occurrence" o
          WHERE o."id" IN (SELECT c."occurrenceId" FROM "JudgedRun" r CROSS JOIN "RunCause" c WHERE ${isIn(sql`r."groupId"`, ids)} AND c."runId" = r."id")`,
    ),
  );
  for (const recovered of [true, false]) {
    await inChunks(
      found
        .filter((row) => !!row.recoveryId === recovered && row.recovered !== recovered)
        .map(({ id }) => id),
      (ids) => tx.client.occurrence.updateMany({ where: { id: { in: ids } }, data: { recovered } }),
    );
  }
  // These are tied to no run as its cause.
  await inChunks(groupIds, (ids) =>
    markFound(
      tx,
      'incident',
      sql`SELECT CAST(o."incidentId" AS TEXT) AS "key" FROM "JudgedRun" r CROSS JOIN "Occurrence" o
          WHERE ${isIn(sql`r."groupId"`, ids)} AND o."runId" = r."id" AND o."kind" || '' IN ('cancelled', 'empty-load')`,
      origin,
    ),
  );
  const affected = found.filter(({ recovered, recoveryId }) => recovered || recoveryId);
  await markPending(
    tx,
    'incident',
    affected.map(({ incidentId }) => String(incidentId)),
    origin,
  );
}
