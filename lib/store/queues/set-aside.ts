// Marks whose judging threw wait here, out of the way of all other work and of its alerts.
import { clamp } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { HOUR, MINUTE } from '@/lib/base/days';
import { type Reader, type Row, type Tx, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { execute, loadRowsWith, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { ORIGINS, type Origin, type PendingKind, clearPending, hasPending, markPending } from './pending';

export type SetAsideWork = Row.SetAsideWork & { kind: PendingKind };

export const loadSetAside = (db: Reader) =>
  query<SetAsideWork>(db, sql`SELECT * FROM ${whole('SetAsideWork')} ORDER BY "since", "kind", "key"`);

export const loadSetAsideOfKind = async (tx: Tx, kind: PendingKind) =>
  (await loadRowsWith(tx, 'SetAsideWork', 'kind', [kind])) as SetAsideWork[];

/** When the next is to be tried again. Null if nothing is set aside. */
async function findNextRetry(db: Reader): Promise<Date | null> {
  const [next] = await query<{ at: Date | string | null }>(
    db,
    sql`SELECT MIN("retryAt") AS "at" FROM ${whole('SetAsideWork')}`,
  );
  return next?.at ? new Date(next.at) : null;
}

const hasSetAside = async (db: Reader) => !!(await findNextRetry(db));

/** Whether some judgement may be out of date, because work is waiting or is set aside. */
export const hasUnjudged = async (db: Reader) => (await hasPending(db)) || hasSetAside(db);

/** Whether judging now could get anywhere. */
export const hasWorkDue = async (db: Reader) =>
  (await hasPending(db)) || Number((await findNextRetry(db)) ?? Infinity) <= Date.now();

/** Takes a mark out of `Pending`, if it is still there. The longer it has failed, the longer it waits. */
export async function setMarkAside(
  tx: Tx,
  work: Pick<SetAsideWork, 'kind' | 'key' | 'pipelineId' | 'reason'>,
): Promise<void> {
  const isIt = sql`"kind" = ${work.kind} AND "key" = ${work.key}`;
  const [mark] = await query<Row.Pending>(tx, sql`SELECT * FROM "Pending" WHERE ${isIt}`);
  if (!mark) return;
  const [before] = await query<SetAsideWork>(tx, sql`SELECT * FROM "SetAsideWork" WHERE ${isIt}`);
  const now = new Date();
  const { since = now, rank = 0 } = before ?? {};
  const retryAt = new Date(+now + clamp(+now - +since, MINUTE, HOUR));
  await upsert(tx, 'SetAsideWork', [{ ...work, rank: Math.max(rank, mark.rank), since, retryAt }], {
    key: ['kind', 'key'],
  });
  await clearPending(tx, work.kind, [work.key], 'live');
}

/** Marks it again as it first was, so that its news is still told. */
export async function restoreMarks(
  tx: Tx,
  all: Pick<SetAsideWork, 'kind' | 'key' | 'rank'>[],
): Promise<void> {
  for (const [kind, ofKind] of groupInto(all, (work) => work.kind))
    for (const [rank, own] of groupInto(ofKind, (work) => work.rank))
      await markPending(
        tx,
        kind,
        own.map(({ key }) => key),
        ORIGINS[rank] ?? 'live',
      );
}

export const listRetries = (db: Reader) =>
  query<SetAsideWork>(db, sql`SELECT * FROM "SetAsideWork" WHERE "retryAt" <= ${new Date(Date.now())}`);

/** For the transaction that judges these keys. Those of a more urgent origin stay. Says whether any went. */
export async function clearSetAside(tx: Tx, kind: PendingKind, keys: string[], origin: Origin) {
  const judged = new Set(keys);
  const done = (await loadSetAsideOfKind(tx, kind)).filter(
    ({ key, rank }) => judged.has(key) && rank <= ORIGINS.indexOf(origin),
  );
  for (const { key } of done)
    await execute(tx, sql`DELETE FROM "SetAsideWork" WHERE "kind" = ${kind} AND "key" = ${key}`);
  return done.length > 0;
}
