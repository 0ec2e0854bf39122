import type { Db } from '@/lib/db';
import { messageOf } from '@/lib/errors';
import { redact } from '@/lib/formats/redact';
import { logError } from '@/lib/log';
import { LEASE_MS, finishJob, leaseJob, releaseJob, renewLease } from './queue';

export interface JobKind {
  /** Must be safe to run twice. A job that repeats returns when it is next due. */
  run(db: Db, key: string): Promise<Date | void>;
  /** Called when every try has failed. A kind without it is tried for ever. */
  giveUp?(db: Db, key: string, reason: string): Promise<void>;
}

const MAX_TRIES = 3;

/** Runs one due job, if there is one. */
export async function runNextJob(db: Db, kinds: Record<string, JobKind>, now: Date): Promise<boolean> {
  const job = await leaseJob(db, now);
  if (!job) return false;
  const kind = kinds[job.kind];
  const heartbeat = setInterval(
    () => renewLease(db, job, new Date()).catch((error: unknown) => logError('Renewing a lease', error)),
    LEASE_MS / 3,
  );
  try {
    if (!kind) throw new Error(`There is no job kind "${job.kind}".`);
    if (kind.giveUp && job.attempts > MAX_TRIES)
      throw new Error('The worker stopped each time that it tried this.');
    const nextAt = await kind.run(db, job.key);
    await (nextAt ? releaseJob(db, job, nextAt, 0) : finishJob(db, job));
  } catch (error) {
    logError(`Job ${job.kind}`, error);
    if (kind?.giveUp && job.attempts >= MAX_TRIES) {
      await kind.giveUp(db, job.key, redact(messageOf(error)));
      await finishJob(db, job);
    } else {
      await releaseJob(
        db,
        job,
        new Date(now.getTime() + Math.min(2 ** job.attempts, 600) * 1000),
        job.attempts,
      );
    }
  } finally {
    clearInterval(heartbeat);
  }
  return true;
}
