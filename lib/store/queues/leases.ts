// Jobs and sources are both rows that one process at a time takes, works on and gives back.
import { randomUUID } from 'node:crypto';
import type { Clock } from '@/lib/base/clock';
import { logError } from '@/lib/base/logging/log';
import { type Db, type Tx, raw, sql } from '@/lib/db';
import { execute } from '@/lib/db/query';

export const LEASE_MS = 30_000;

interface Lease {
  table: 'Job' | 'Source';
  id: string | number;
  leaseId: string | null;
}

const getLeaseEnd = (now: Date) => new Date(now.getTime() + LEASE_MS);

/** A lease that ran out was held by a process that died. */
export const isFree = (now: Date) => ({ OR: [{ leasedUntil: null }, { leasedUntil: { lte: now } }] });

/** Finds a free row and has `take` store a new lease on it, in one write. */
export async function takeLease<Found, Taken>(
  db: Db,
  now: Date,
  find: (client: Tx['client']) => Promise<Found | null>,
  take: (tx: Tx, found: Found, lease: { leaseId: string; leasedUntil: Date }) => Promise<Taken>,
): Promise<Taken | null> {
  // Looking first keeps an idle worker from taking the write lock.
  if (!(await find(db.client))) return null;
  return db.write(async (tx) => {
    const found = await find(tx.client);
    return found ? take(tx, found, { leaseId: randomUUID(), leasedUntil: getLeaseEnd(now) }) : null;
  });
}

export interface HeldLease {
  /** Writes only while the lease is held, so a process that stalled cannot write over the one that took its place. */
  write: Db['write'];
  /** Aborted by an interrupt, and once the row has been taken over, changed or removed. */
  signal: AbortSignal;
  /** Stops renewing the lease. */
  end(): void;
}

/** Renews a lease until `end` is called. */
export function holdLease(
  db: Db,
  { table, id, leaseId }: Lease,
  clock: Clock,
  interrupt?: AbortSignal,
): HeldLease {
  const stop = new AbortController();
  const onInterrupt = () => stop.abort(new Error('The worker is stopping.'));
  if (interrupt?.aborted) onInterrupt();
  interrupt?.addEventListener('abort', onInterrupt);

  async function renew(tx: Tx) {
    const renewed = await execute(
      tx,
      sql`UPDATE ${raw(`"${table}"`)} SET "leasedUntil" = ${getLeaseEnd(clock.now())}
          WHERE "id" = ${id} AND "leaseId" = ${leaseId}`,
    );
    if (!renewed) stop.abort(new Error('This worker no longer holds the lease.'));
  }
  const heartbeat = setInterval(
    () => db.write(renew).catch((error: unknown) => logError('Renewing a lease', error)),
    LEASE_MS / 3,
  );

  return {
    signal: stop.signal,
    write: (work, workspace) =>
      db.write(async (tx) => {
        await renew(tx);
        stop.signal.throwIfAborted();
        return work(tx);
      }, workspace),
    end() {
      clearInterval(heartbeat);
      interrupt?.removeEventListener('abort', onInterrupt);
    },
  };
}
