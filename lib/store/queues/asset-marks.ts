import { type Tx, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { inChunks, isIn, query } from '@/lib/db/query';
import { OVERDUE_RUN } from '@/lib/rules/assets/loads';
import { type Origin, makeDayKey, markPending } from './pending';

interface Change {
  assetId: string;
  at: Date;
}

/** Each asset is judged again from its earliest change on. */
export function markAssets(tx: Tx, changes: Change[], origin: Origin) {
  const earliest = new Map<string, number>();
  for (const { assetId, at } of changes)
    earliest.set(assetId, Math.min(Math.max(at.getTime(), 0), earliest.get(assetId) ?? Infinity));
  return markPending(
    tx,
    'asset',
    [...earliest].map(([assetId, time]) => makeDayKey(assetId, time)),
    origin,
  );
}

export const markWholeAssets = (tx: Tx, assetIds: string[], origin: Origin) =>
  markAssets(
    tx,
    assetIds.map((assetId) => ({ assetId, at: new Date(0) })),
    origin,
  );

export const markLineage = (tx: Tx, origin: Origin) => markPending(tx, 'lineage', [''], origin);

export async function markAssetsOfRuns(tx: Tx, runIds: string[], origin: Origin): Promise<void> {
  const loads = await inChunks(runIds, (ids) =>
    query<Change>(tx, sql`SELECT "assetId", "at" FROM ${whole('Load')} WHERE ${isIn(sql`"runId"`, ids)}`),
  );
  await markAssets(tx, loads, origin);
}

/** For a decision on some incidents, or on some of their occurrences. */
export async function markAssetsOfOccurrences(
  tx: Tx,
  column: 'id' | 'incidentId',
  keys: (string | number)[],
  origin: Origin = 'backfill',
): Promise<void> {
  const found = await inChunks(keys, (some) =>
    query<{ id: string; runId: string; seenFrom: string | null }>(
      tx,
      sql`SELECT o."id", o."runId", c."runId" AS "seenFrom" FROM "Occurrence" o LEFT JOIN ${whole('RunCause')} c ON c."occurrenceId" = o."id"
          WHERE ${isIn(column === 'id' ? sql`o."id"` : sql`o."incidentId"`, some)}`,
    ),
  );
  await markAssetsOfRuns(
    tx,
    found.map(({ id, runId, seenFrom }) => seenFrom ?? (runId || OVERDUE_RUN + id)),
    origin,
  );
}
