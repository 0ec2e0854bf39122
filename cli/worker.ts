import type { Command } from 'commander';
import { readConfig } from '@/lib/base/config';
import { ensureDemo } from '@/lib/features/demo/ensure';
import type { JobKind } from '@/lib/store/queues/run-job';
import { runWorkLoop } from './work-loop';
import { JOB_KINDS } from './job-handlers';
import { keepSourcesCurrent } from '@/lib/intake/sources/keep-current';
import { MIGRATIONS, withDatabase } from './database';
import { returnMemoryWhenIdle, spareMoreMemory } from './memory';
import { applySourcesFile } from './sources-file';

/** Makes the demo for someone who asked to look at it. It is here because only the command knows where the migrations are. */
const demo: JobKind = {
  run: async () => void (await ensureDemo(readConfig().dataDir, MIGRATIONS)),
  giveUp: async () => {},
};

async function runWorker() {
  spareMoreMemory();
  returnMemoryWhenIdle();
  const stop = new AbortController();
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.once(event, () => stop.abort());
  await withDatabase(async (db) => {
    // A launcher has applied it already, and a later slip in the file must not keep its worker from restarting.
    if (!process.connected) await applySourcesFile(db);
    await Promise.all([
      runWorkLoop(db, { ...JOB_KINDS, demo }, stop.signal),
      keepSourcesCurrent(db, stop.signal),
    ]);
  });
  if (process.connected) process.disconnect?.();
}

export const workerCommand = (program: Command) =>
  program
    .command('worker')
    .description('run only the background worker (serve starts one itself)')
    .action(runWorker);
