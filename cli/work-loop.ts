import { setTimeout as sleep } from 'node:timers/promises';
import type { Db } from '@/lib/db';
import { judgePending } from '@/lib/judge/judge';
import { hasWorkDue } from '@/lib/store/queues/set-aside';
import { enqueueJob } from '@/lib/store/queues/jobs';
import { type JobKind, rehearseJob, takeNextJob } from '@/lib/store/queues/run-job';
import { runQueue } from '@/lib/store/queues/scheduler';

// Several, so that a long import or a slow source holds up no alert.
const JOBS_AT_ONCE = 3;
// Long enough to record a message that has just been sent, and shorter than the launcher's patience.
const GRACE_MS = 4000;

/** Takes jobs until told to stop, and judges whatever another process stored but did not get to. */
export async function runWorkLoop(
  db: Db,
  kinds: Record<string, JobKind>,
  signal: AbortSignal,
): Promise<void> {
  const interrupt = new AbortController();
  signal.addEventListener('abort', () => setTimeout(() => interrupt.abort(), GRACE_MS).unref());
  await db.write(async (tx) => {
    for (const [name, { atStart }] of Object.entries(kinds))
      if (atStart) await enqueueJob(tx, name, '', new Date());
  });

  // Judging takes no lease, since it is safe to run twice at once, and it leaves nothing more to take.
  async function judge() {
    if (await hasWorkDue(db)) await judgePending(db, signal);
    return null;
  }
  const takeJob = () => takeNextJob(db, kinds, new Date(), interrupt.signal);
  const rehearsals = Object.entries(kinds).flatMap(([name, kind]) => {
    async function rehearse() {
      const hasWaited = await sleep(kind.rehearseEveryMs, true, { signal }).catch(() => false);
      if (hasWaited) await rehearseJob(db, name, kind, signal);
      return null;
    }
    return kind.rehearseEveryMs ? runQueue({ name: 'Worker', atOnce: 1, takeNext: rehearse }, signal) : [];
  });
  await Promise.all([
    ...rehearsals,
    runQueue({ name: 'Worker', atOnce: 1, takeNext: judge }, signal),
    runQueue({ name: 'Worker', atOnce: JOBS_AT_ONCE, takeNext: takeJob }, signal),
  ]);
}
