import type { Db } from '@/lib/db';
import type { Fact } from '@/lib/formats/facts';
import type { InputFile } from '@/lib/formats/input-file';
import type { ReadOptions } from '@/lib/formats/options';
import { type FileReport, readFile } from '@/lib/formats/read-file';
import { storeFacts } from '@/lib/ingest/store-facts';

const BATCH_SIZE = 2000;

interface Hooks {
  /** Called after each stored batch, outside any transaction. */
  onProgress?: (bytesRead: number) => void | Promise<void>;
  batchSize?: number;
}

/** Its content is read together with the definition beside it. */
const isPartOfDefinition = (file: InputFile) =>
  /(^|\/)\.platform$/.test(file.path) && !!file.sibling('pipeline-content.json');

/** Streams files into the database. What they touch is left marked for `judgePending`. */
export async function importFiles(
  db: Db,
  files: InputFile[],
  options: ReadOptions,
  { onProgress, batchSize = BATCH_SIZE }: Hooks = {},
): Promise<FileReport[]> {
  const batch: Fact[] = [];
  const reports: FileReport[] = [];
  let [finishedBytes, currentBytes] = [0, 0];

  async function flush() {
    const facts = batch.splice(0);
    if (facts.length) await db.write((tx) => storeFacts(tx, facts, 'backfill'));
    await onProgress?.(finishedBytes + currentBytes);
  }

  for (const file of files) {
    async function* bytes() {
      currentBytes = 0;
      for await (const piece of file.bytes()) {
        currentBytes += piece.length;
        yield piece;
      }
    }
    if (!isPartOfDefinition(file))
      reports.push(
        await readFile({ ...file, bytes }, options, (fact) =>
          batch.push(fact) >= batchSize ? flush() : undefined,
        ),
      );
    [finishedBytes, currentBytes] = [finishedBytes + file.size, 0];
  }
  await flush();
  return reports;
}
