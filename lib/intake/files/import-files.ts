import { type Db, sql } from '@/lib/db';
import { execute } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import type { FileReport } from '@/lib/rules/formats/files/file-report';
import type { ReadOptions } from '@/lib/rules/formats/input/options';
import { recordImported } from '@/lib/store/facts/imported-facts';
import { findSoleWorkspace, storeFacts } from '@/lib/store/facts/store-facts';
import { listMappings } from './mappings';
import { type Batch, type Input, type ReadBatches, readBatches } from './read-batches';
import { applyCorrections, forgetEmptyPipelines } from './undo';

const BATCH_SIZE = 2000;

interface Hooks {
  /** The import that the history credits with these rows, and that can take them back. */
  importId?: string;
  /** Called after each stored batch, outside any transaction. */
  onProgress?: (bytesRead: number) => void;
  batchSize?: number;
  /** Another place to do the reading, such as a thread. */
  read?: ReadBatches;
}

const storeBatch = (db: Db, { facts, rejections, bytesRead }: Batch, importId: string) =>
  db.write(async (tx) => {
    const added = await storeFacts(tx, facts, 'backfill', importId);
    await upsert(tx, 'RejectedRow', rejections, { key: ['importId', 'part', 'position'] });
    if (!importId) return;
    await recordImported(tx, importId, facts);
    await execute(
      tx,
      sql`UPDATE "Import" SET "added" = "added" + ${added}, "bytesRead" = ${bytesRead} WHERE "id" = ${importId}`,
    );
  }, findSoleWorkspace(facts));

/** Streams files into the database, a batch to a transaction. What they touch is left marked for `judgePending`. */
export async function importFiles(
  db: Db,
  inputs: Input[],
  given: ReadOptions,
  { importId = '', onProgress, batchSize = BATCH_SIZE, read = readBatches }: Hooks = {},
): Promise<FileReport[]> {
  const options = { ...given, saved: await listMappings(db), amongOthers: inputs.length > 1 };
  let storing = Promise.resolve();

  /** The next batch is read while the database stores this one. Its failure is thrown when the next one comes. */
  async function onBatch(batch: Batch) {
    await storing;
    storing = storeBatch(db, batch, importId).then(() => onProgress?.(batch.bytesRead));
    storing.catch(() => {});
  }

  const reports = await read(inputs, { options, importId, batchSize }, onBatch).finally(() => storing);
  if (importId && (await applyCorrections(db, importId, 'reading'))) await forgetEmptyPipelines(db);
  return reports;
}
