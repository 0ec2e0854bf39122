import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { sumBy } from 'es-toolkit';
import { type Batch, type ReadBatches, type Reading, readBatches } from '@/lib/intake/files/read-batches';
import { restoreFoundSecrets } from '@/lib/rules/facts/fact-secrets';
import type { FileReport } from '@/lib/rules/formats/files/file-report';
import { MB } from '@/lib/rules/values/limits';

const READER = new URL('../dist/reader.js', import.meta.url);
/** Less than this is read before a thread would have started. */
const LEAST_BYTES = 2 * MB;

/** An open file cannot be handed to a thread, so the thread is told where to find the same ones. */
type Place = { paths: string[] } | { uploadsOf: string };

export type ReaderTask = Reading & { place: Place };
/** A copy between threads leaves out the secrets that were found in facts, so they go beside them. */
export type ReaderMessage = { batch: Batch; secrets: [fact: number, string[]][] } | { reports: FileReport[] };

/** Parses and redacts on a second thread, while this one stores. */
export const readOnThread =
  (place: Place): ReadBatches =>
  async (inputs, reading, onBatch) => {
    if (sumBy(inputs, ({ size }) => size) < LEAST_BYTES) return readBatches(inputs, reading, onBatch);
    const thread = new Worker(READER, { workerData: { ...reading, place } satisfies ReaderTask });
    // Stopping it can raise an error that nobody is waiting for any more.
    thread.on('error', () => {});
    try {
      const messages = on(thread, 'message', { close: ['exit'] }) as AsyncIterable<[ReaderMessage]>;
      for await (const [message] of messages) {
        if ('reports' in message) return message.reports;
        const secrets = new Map(message.secrets);
        message.batch.facts.forEach((fact, index) => restoreFoundSecrets(fact, secrets.get(index)));
        await onBatch(message.batch);
        thread.postMessage('taken');
      }
      throw new Error('The thread that reads the files stopped before their end.');
    } finally {
      await thread.terminate();
    }
  };
