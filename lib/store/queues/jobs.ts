import type { Db, Row, Tx } from '@/lib/db';
import { markAside } from '@/lib/db/revision';
import { isFree, takeLease } from './leases';

const earlier = (a: Date | null | undefined, b: Date) => (a && a < b ? a : b);

/**
 * Adds a job, or brings it forward. There is at most one of a kind and key.
 * One that is running now runs again, since it may have missed whatever prompted this.
 */
export async function enqueueJob({ client }: Tx, kind: string, key: string, runAt: Date): Promise<void> {
  const job = await client.job.findUnique({ where: { kind_key: { kind, key } } });
  if (!job) return void (await client.job.create({ data: { kind, key, runAt, attempts: 0 } }));
  await client.job.update({
    where: { id: job.id },
    data: job.leaseId ? { againAt: earlier(job.againAt, runAt) } : { runAt: earlier(job.runAt, runAt) },
  });
}

/** The same, without a write if the job is already waiting for that time or an earlier one. */
export async function ensureJob(db: Db, kind: string, key: string, runAt: Date): Promise<void> {
  if (await db.client.job.findFirst({ where: { kind, key, leaseId: null, runAt: { lte: runAt } } })) return;
  await db.write((tx) => enqueueJob(tx, kind, key, runAt));
}

/** Takes the job of these kinds that has been due longest. A job whose worker died is due again once its lease ends. */
export const leaseJob = (db: Db, kinds: string[], now: Date): Promise<Row.Job | null> =>
  takeLease(
    db,
    now,
    (client) =>
      client.job.findFirst({
        where: { kind: { in: kinds }, runAt: { lte: now }, ...isFree(now) },
        orderBy: { runAt: 'asc' },
      }),
    ({ client }, { id }, lease) => {
      markAside({ client });
      return client.job.update({
        where: { id },
        data: { ...lease, attempts: { increment: 1 }, againAt: null },
      });
    },
  );

const held = ({ id, leaseId }: Row.Job) => ({ id, leaseId });

/** Gives a job back, to run next at `nextAt`. With no such time it is done, unless it was asked for again. */
export const releaseJob = (db: Db, job: Row.Job, nextAt: Date | null, attempts: number) =>
  db.write(async ({ client }) => {
    markAside({ client });
    const { againAt = null } = (await client.job.findFirst({ where: held(job) })) ?? {};
    const runAt = nextAt ? earlier(againAt, nextAt) : againAt;
    if (!runAt) return void (await client.job.deleteMany({ where: held(job) }));
    await client.job.updateMany({
      where: held(job),
      data: { runAt, attempts, leaseId: null, leasedUntil: null, againAt: null },
    });
  });
