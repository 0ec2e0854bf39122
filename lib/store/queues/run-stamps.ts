// Runs are judged outside the write lock. Their stamps show that nothing has marked them since their facts were read.
import { randomUUID } from 'node:crypto';
import { type Reader, type Tx, sql } from '@/lib/db';
import { deleteWith, execute, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';

/** By run. */
export type Stamps = Map<string, string>;

export const loadStamps = async (db: Reader, runIds: Iterable<string>): Promise<Stamps> =>
  new Map((await loadRowsWith(db, 'RunStamp', 'runId', runIds)).map(({ runId, stamp }) => [runId, stamp]));

/** A stamp that is there stays. Two processes that judge one run then do not undo each other, and the first to end wins. */
export async function stampRuns(tx: Tx, runIds: string[]): Promise<Stamps> {
  const [stamps, stamp] = [await loadStamps(tx, runIds), randomUUID()];
  const fresh = runIds.flatMap((runId) => (stamps.has(runId) ? [] : { runId, stamp }));
  await upsert(tx, 'RunStamp', fresh, { key: ['runId'] });
  for (const { runId } of fresh) stamps.set(runId, stamp);
  return stamps;
}

export const removeStamps = (tx: Tx, runIds: Iterable<string>) => deleteWith(tx, 'RunStamp', 'runId', runIds);

export const removeAllStamps = (tx: Tx) => execute(tx, sql`DELETE FROM "RunStamp"`);

/** Takes these stamps off, if they are all still there. Says whether they were. */
export async function redeemStamps(tx: Tx, stamps: Stamps): Promise<boolean> {
  const present = await loadStamps(tx, stamps.keys());
  if ([...stamps].some(([runId, stamp]) => present.get(runId) !== stamp)) return false;
  await removeStamps(tx, stamps.keys());
  return true;
}
