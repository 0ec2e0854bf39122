import { type Reader, type Sql, type Tx, sql } from '@/lib/db';
import { inChunks } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';

/** Why something is judged. When two reasons meet, the later in this list wins, so that live news is never silenced. */
export const ORIGINS = ['rebuild', 'backfill', 'live'] as const;
export type Origin = (typeof ORIGINS)[number];

export type PendingKind = 'identity' | 'run' | 'day' | 'pipeline';

export const markPending = (tx: Tx, kind: PendingKind, keys: Iterable<string>, origin: Origin) =>
  upsert(
    tx,
    'Pending',
    [...keys].map((key) => ({ kind, key, rank: ORIGINS.indexOf(origin) })),
    { key: ['kind', 'key'], greatest: 'rank' },
  );

/** Marks what a query finds, without loading it. The query names its one column `key`. */
export const markFound = (tx: Tx, kind: PendingKind, found: Sql, origin: Origin) =>
  tx.client.$executeRaw`
    INSERT INTO "Pending" ("kind", "key", "rank")
    SELECT DISTINCT CAST(${kind} AS TEXT), found."key", CAST(${ORIGINS.indexOf(origin)} AS INTEGER) FROM (${found}) found WHERE true
    ON CONFLICT ("kind", "key") DO UPDATE SET "rank" = excluded."rank" WHERE excluded."rank" > "Pending"."rank"`;

/** The next keys of a kind that share one origin. */
export async function nextPending(tx: Tx, kind: PendingKind, limit: number) {
  const rows = await tx.client.pending.findMany({ where: { kind }, orderBy: { key: 'asc' }, take: limit });
  if (!rows.length) return null;
  const rank = Math.max(...rows.map((row) => row.rank));
  return {
    origin: ORIGINS[rank] ?? 'rebuild',
    keys: rows.filter((row) => row.rank === rank).map(({ key }) => key),
  };
}

export const clearPending = (tx: Tx, kind: PendingKind, keys: string[]) =>
  inChunks(keys, (some) => tx.client.pending.deleteMany({ where: { kind, key: { in: some } } }));

export const hasPending = async (db: Reader) => !!(await db.client.pending.findFirst());

export const dayKey = (pipelineId: string, day: number) => `${pipelineId}/${day}`;

export async function markAllForRebuild(tx: Tx): Promise<void> {
  await markPending(tx, 'identity', [''], 'rebuild');
  await markFound(tx, 'run', sql`SELECT "runId" AS "key" FROM "RunMention"`, 'rebuild');
  await markFound(tx, 'day', sql`SELECT "pipelineId" || '/' || "day" AS "key" FROM "PipelineDay"`, 'rebuild');
  await markFound(tx, 'pipeline', sql`SELECT "id" AS "key" FROM "Pipeline"`, 'rebuild');
}
