import type { Command } from 'commander';
import { work } from '@/lib/jobs/work';
import { JOB_KINDS } from '@/lib/jobs/worker';
import { keepSourcesCurrent } from '@/lib/sources/keep-current';
import { withDatabase } from './database';
import { applySourcesFile } from './sync';

async function runWorker() {
  const stop = new AbortController();
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.once(event, () => stop.abort());
  await withDatabase(async (db) => {
    // A launcher has applied it already, and a later slip in the file must not keep its worker from restarting.
    if (!process.connected) await applySourcesFile(db);
    await Promise.all([work(db, JOB_KINDS, stop.signal), keepSourcesCurrent(db, stop.signal)]);
  });
  if (process.connected) process.disconnect?.();
}

export const workerCommand = (program: Command) =>
  program
    .command('worker')
    .description('run only the background worker (serve starts one itself)')
    .action(runWorker);
