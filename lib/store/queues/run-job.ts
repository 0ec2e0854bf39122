import { systemClock } from '@/lib/base/clock';
import type { Db, Row } from '@/lib/db';
import { describeFault } from '@/lib/base/logging/faults';
import { getErrorMessage } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';
import { logError } from '@/lib/base/logging/log';
import { ensureJob, leaseJob, releaseJob } from './jobs';
import { type HeldLease, holdLease } from './leases';
import type { Task } from './scheduler';

export interface JobKind {
  /** Must be safe to run twice. A job that repeats returns when it is next due. */
  run(db: Db, key: string, signal: AbortSignal): Promise<Date | void>;
  /** Called when every try has failed. A kind without it is tried for ever. */
  giveUp?(db: Db, key: string, reason: string): Promise<void>;
  /** Added, with an empty key, whenever a worker starts. */
  atStart?: boolean;
  /** For a job that does nothing but read and write the database: see `rehearseJob`. */
  rehearseEveryMs?: number;
}

const MAX_TRIES = 3;

async function attempt(db: Db, job: Row.Job, kind: JobKind, { write, signal }: HeldLease) {
  if (kind.giveUp && job.attempts > MAX_TRIES)
    throw new Error('The worker stopped each time that it tried this.');
  return kind.run({ ...db, write }, job.key, signal);
}

/** Runs a leased job. After `interrupt` it can write no more, and is given back with no try counted. */
async function runJob(
  db: Db,
  job: Row.Job,
  kind: JobKind,
  now: Date,
  interrupt?: AbortSignal,
): Promise<void> {
  const held = holdLease(db, { table: 'Job', ...job }, systemClock, interrupt);
  try {
    await releaseJob(db, job, (await attempt(db, job, kind, held).finally(held.end)) ?? null, 0);
  } catch (error) {
    if (held.signal.aborted) return await releaseJob(db, job, now, job.attempts - 1);
    logError(`Job ${job.kind}`, error);
    if (kind.giveUp && job.attempts >= MAX_TRIES) {
      await kind.giveUp(db, job.key, describeFault(error) ?? redactText(getErrorMessage(error)));
      await releaseJob(db, job, null, 0);
    } else {
      const pauseMs = Math.min(2 ** job.attempts, 600) * 1000;
      await releaseJob(db, job, new Date(now.getTime() + pauseMs), job.attempts);
    }
  }
}

/** Runs a job as far as its first write, and only then makes it due. Finding nothing to do takes no lease, and so no write. */
export async function rehearseJob(db: Db, name: string, kind: JobKind, signal: AbortSignal): Promise<void> {
  try {
    await kind.run(
      { ...db, write: () => Promise.reject(new Error('A rehearsal cannot write.')) },
      '',
      signal,
    );
  } catch {
    // A real fault is left to the real run, which reports it. One that is running or waiting to try again is not hurried.
    if (!(await db.client.job.count({ where: { kind: name, attempts: { gt: 0 } } })))
      await ensureJob(db, name, '', new Date());
  }
}

/** Leases one due job, if there is one, and gives the task that runs it. */
export async function takeNextJob(
  db: Db,
  kinds: Record<string, JobKind>,
  now: Date,
  interrupt?: AbortSignal,
): Promise<Task | null> {
  const job = await leaseJob(db, Object.keys(kinds), now);
  const kind = job && kinds[job.kind];
  return kind ? () => runJob(db, job, kind, now, interrupt) : null;
}
