import { randomUUID } from 'node:crypto';
import type { Db, Row, Tx } from '@/lib/db';

export const LEASE_MS = 30_000;

/** Adds a job, or brings it forward if it is already waiting. There is at most one of a kind and key. */
export async function enqueue(tx: Tx, kind: string, key: string, runAt: Date): Promise<void> {
  await tx.client.job.upsert({
    where: { kind_key: { kind, key } },
    create: { kind, key, runAt, attempts: 0 },
    update: {},
  });
  await tx.client.job.updateMany({ where: { kind, key, runAt: { gt: runAt } }, data: { runAt } });
}

/** Takes the job that has been due longest. A job whose worker died is due again once its lease ends. */
export async function leaseJob(db: Db, now: Date): Promise<Row.Job | null> {
  const due = {
    where: { runAt: { lte: now }, OR: [{ leasedUntil: null }, { leasedUntil: { lte: now } }] },
    orderBy: { runAt: 'asc' as const },
  };
  // Looking first keeps an idle worker from taking the write lock.
  if (!(await db.client.job.findFirst(due))) return null;
  return db.write(async ({ client }) => {
    const job = await client.job.findFirst(due);
    const data = {
      leaseId: randomUUID(),
      leasedUntil: new Date(now.getTime() + LEASE_MS),
      attempts: { increment: 1 },
    };
    return job && client.job.update({ where: { id: job.id }, data });
  });
}

const held = ({ id, leaseId }: Row.Job) => ({ id, leaseId });

export const renewLease = (db: Db, job: Row.Job, now: Date) =>
  db.write((tx) =>
    tx.client.job.updateMany({ where: held(job), data: { leasedUntil: new Date(now.getTime() + LEASE_MS) } }),
  );

export const finishJob = (db: Db, job: Row.Job) =>
  db.write((tx) => tx.client.job.deleteMany({ where: held(job) }));

export const releaseJob = (db: Db, job: Row.Job, runAt: Date, attempts: number) =>
  db.write((tx) =>
    tx.client.job.updateMany({
      where: held(job),
      data: { runAt, attempts, leaseId: null, leasedUntil: null },
    }),
  );
