// The program of the thread that `readOnThread` starts.
import { parentPort, workerData } from 'node:worker_threads';
import { Semaphore } from 'es-toolkit';
import { readConfig } from '@/lib/base/config';
import { listLocalInputs } from '@/lib/intake/files/local-inputs';
import { type Batch, type Input, readBatches } from '@/lib/intake/files/read-batches';
import { getFoundSecrets } from '@/lib/rules/facts/fact-secrets';
import { repeatsReference } from '@/lib/rules/facts/pipeline-references';
import type { ReaderMessage, ReaderTask } from './reading-thread';

const BATCHES_AHEAD = 3;

const { place, ...reading } = workerData as ReaderTask;
const post = (message: ReaderMessage) => parentPort?.postMessage(message);

const room = new Semaphore(BATCHES_AHEAD);
parentPort?.on('message', () => room.release());

/** An object that several facts share is copied to the other thread only once. */
function shareReferences(facts: Batch['facts']) {
  facts.forEach((fact, at) => {
    const previous = facts[at - 1];
    if (fact.kind === 'attempt' && previous?.kind === 'attempt' && repeatsReference(fact, previous))
      fact.reference = previous.reference;
  });
}

async function sendBatch(batch: Batch) {
  await room.acquire();
  shareReferences(batch.facts);
  const secrets = [...batch.facts.map(getFoundSecrets).entries()].filter(([, found]) => found.length);
  post({ batch, secrets });
}

const readInputs = (inputs: Input[]) => readBatches(inputs, reading, sendBatch);

async function readUploads(importId: string) {
  const { listUploadedInputs } = await import('@/lib/intake/files/uploads');
  const db = (await import('@/lib/db/connect')).connect(readConfig());
  try {
    return await readInputs(await listUploadedInputs(db, importId));
  } finally {
    await db.close();
  }
}

post({
  reports: await ('paths' in place ? readInputs(listLocalInputs(place.paths)) : readUploads(place.uploadsOf)),
});
