import { range } from 'es-toolkit';
import { type Reader, type Sql, type Tx, empty, join, raw, sql } from '@/lib/db';
import { execute, inChunks, isIn, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { removeAllStamps, removeStamps } from './run-stamps';

/** Why something is judged. When two reasons meet, the later in this list wins, so that live news is never silenced. */
export const ORIGINS = ['rebuild', 'backfill', 'live'] as const;
export type Origin = (typeof ORIGINS)[number];

export type PendingKind =
  | 'identity'
  | 'redaction'
  | 'log'
  | 'run'
  | 'entry'
  | 'incident'
  | 'acceptance'
  | 'closing'
  | 'standing'
  | 'match'
  | 'day'
  | 'total'
  | 'pipeline'
  | 'outcome'
  | 'due'
  | 'running'
  | 'outage'
  | 'load'
  | 'report'
  | 'lineage'
  | 'asset';

/** Stands for all the keys of its kind, where the stage knows it. */
export const EVERY_KEY = '';

export async function markPending(
  tx: Tx,
  kind: PendingKind,
  keys: Iterable<string>,
  origin: Origin,
): Promise<void> {
  const marks = [...new Set(keys)].map((key) => ({ kind, key, rank: ORIGINS.indexOf(origin) }));
  await upsert(tx, 'Pending', marks, { key: ['kind', 'key'], greatest: 'rank' });
  if (kind === 'run')
    await removeStamps(
      tx,
      marks.map(({ key }) => key),
    );
}

/** Marks what a query finds, without loading it. The query names its one column `key`. */
export async function markFound(tx: Tx, kind: PendingKind, found: Sql, origin: Origin): Promise<void> {
  // A query of the judged runs cannot find one that is being judged for the first time.
  if (kind === 'run') await removeAllStamps(tx);
  await execute(
    tx,
    sql`
    INSERT INTO "Pending" ("kind", "key", "rank")
    SELECT DISTINCT CAST(${kind} AS TEXT), found."key", CAST(${ORIGINS.indexOf(origin)} AS INTEGER) FROM (${found}) found WHERE true
    ON CONFLICT ("kind", "key") DO UPDATE SET "rank" = excluded."rank" WHERE excluded."rank" > "Pending"."rank"`,
  );
}

/** The most urgent origin that waits for each of these kinds. */
export async function loadWaitingOrigins(tx: Tx, kinds: PendingKind[]): Promise<(Origin | undefined)[]> {
  const columns = kinds.map(
    (kind) => sql`(SELECT MAX("rank") FROM "Pending" WHERE "kind" = ${kind}) AS ${raw(`"${kind}"`)}`,
  );
  const [ranks] = await query<Record<string, number | null>>(tx, sql`SELECT ${join(columns)}`);
  return kinds.map((kind) => ORIGINS[ranks?.[kind] ?? -1]);
}

/** Their keys are a name and a time, and the earliest of a name stands for all its others. */
const ONWARD_KINDS: PendingKind[] = ['outcome', 'due', 'outage', 'load', 'asset'];
const MOST_OF_ONE_NAME = 5000;

/** The next keys of a kind and origin. It goes past the limit to keep a name's keys together, or that name would be judged twice. */
export async function loadNextPending(tx: Tx, kind: PendingKind, origin: Origin, limit: number) {
  const select = async (range: Sql, most: number) =>
    (
      await query<{ key: string }>(
        tx,
        sql`SELECT "key" FROM "Pending" WHERE "kind" = ${kind} AND "rank" = ${ORIGINS.indexOf(origin)} ${range}
            ORDER BY "key" DESC LIMIT ${most}`,
      )
    ).map(({ key }) => key);
  const keys = await select(empty, limit);
  const last = keys[limit - 1];
  if (!last || !ONWARD_KINDS.includes(kind)) return keys;
  return keys.concat(
    await select(sql`AND "key" < ${last} AND "key" > ${`${getKeyName(last)}/`}`, MOST_OF_ONE_NAME),
  );
}

/** A mark of a more urgent origin stays, so that its news is still told. */
export const clearPending = (tx: Tx, kind: PendingKind, keys: string[], origin: Origin) =>
  inChunks(keys, (some) =>
    execute(
      tx,
      // With a range of ranks, SQLite would read every mark of the kind.
      sql`DELETE FROM "Pending" WHERE "kind" = ${kind} AND ${isIn(sql`"key"`, some)} AND ${isIn(sql`"rank"`, range(ORIGINS.indexOf(origin) + 1))}`,
    ),
  );

export const hasPending = async (db: Reader) =>
  (await query(db, sql`SELECT 1 AS "found" FROM "Pending" LIMIT 1`)).length > 0;

export const makeDayKey = (pipelineId: string, day: number) => `${pipelineId}/${day}`;

export const getKeyName = (dayKey: string) => dayKey.slice(0, dayKey.lastIndexOf('/'));

/** The earliest day for each name among some day keys. */
export function findEarliestDays(keys: string[]): Map<string, number> {
  const days = new Map<string, number>();
  for (const key of keys) {
    const name = getKeyName(key);
    days.set(name, Math.min(days.get(name) ?? Infinity, Number(key.slice(name.length + 1))));
  }
  return days;
}

export async function markAllForRebuild(tx: Tx): Promise<void> {
  await execute(tx, sql`UPDATE "SetAsideWork" SET "retryAt" = ${new Date(0)}`);
  await markPending(tx, 'due', [makeDayKey('', 0)], 'rebuild');
  await markPending(tx, 'identity', [''], 'rebuild');
  await markFound(tx, 'run', sql`SELECT "runId" AS "key" FROM "RunMention"`, 'rebuild');
  await markFound(tx, 'day', sql`SELECT "pipelineId" || '/' || "day" AS "key" FROM "PipelineDay"`, 'rebuild');
  await markFound(tx, 'total', sql`SELECT CAST("day" AS TEXT) AS "key" FROM "DayTotal"`, 'rebuild');
  await markFound(tx, 'report', sql`SELECT "key" FROM "ReportedRun"`, 'rebuild');
  await markPending(tx, 'lineage', [''], 'rebuild');
  await markFound(tx, 'asset', sql`SELECT "id" || '/0' AS "key" FROM "Asset"`, 'rebuild');
  await markFound(tx, 'pipeline', sql`SELECT "id" AS "key" FROM "Pipeline"`, 'rebuild');
  await execute(
    tx,
    sql`
    UPDATE "Incident" SET "tally" = (SELECT COUNT(*) FROM "Occurrence" o WHERE o."incidentId" = "Incident"."id")`,
  );
  await markFound(tx, 'closing', sql`SELECT "id" AS "key" FROM "Occurrence"`, 'rebuild');
  await markFound(tx, 'incident', sql`SELECT CAST("id" AS TEXT) AS "key" FROM "Incident"`, 'rebuild');
}
