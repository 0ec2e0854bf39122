import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR } from '@/lib/days';
import type { Db } from '@/lib/db';
import { updateImport } from '@/lib/imports/history';
import { discardAbandoned, discardUploads, importUploaded } from '@/lib/imports/uploads';
import { judgePending } from '@/lib/ingest/judge';
import { hasPending } from '@/lib/ingest/pending';
import { logError } from '@/lib/log';
import { enqueue } from './queue';
import { type JobKind, runNextJob } from './run-job';

export const JOB_KINDS: Record<string, JobKind> = {
  import: {
    run: importUploaded,
    async giveUp(db, id, error) {
      await updateImport(db, id, { state: 'failed', error });
      await discardUploads(db, id);
    },
  },
  tidy: {
    async run(db) {
      await discardAbandoned(db, new Date());
      return new Date(Date.now() + HOUR);
    },
  },
};

const IDLE_MS = 300;

/** Takes jobs until told to stop, and judges whatever another process stored but did not get to. */
export async function work(db: Db, kinds: Record<string, JobKind>, signal: AbortSignal): Promise<void> {
  await db.write((tx) => enqueue(tx, 'tidy', '', new Date()));
  while (!signal.aborted) {
    try {
      if (await runNextJob(db, kinds, new Date())) continue;
      if (await hasPending(db)) await judgePending(db, signal);
      else await sleep(IDLE_MS);
    } catch (error) {
      logError('Worker', error);
      await sleep(10 * IDLE_MS);
    }
  }
}
