import { once } from 'es-toolkit';
import type { NewRow } from '@/lib/db/upsert';
import { findDeltaTables } from '@/lib/intake/connectors/delta/among-files';
import type { Fact } from '@/lib/rules/facts/facts';
import {
  type FileReport,
  type OnFact,
  type Rejection,
  collectFileReport,
} from '@/lib/rules/formats/files/file-report';
import { splitIntoParts } from '@/lib/rules/formats/files/parts';
import type { InputFile, Part } from '@/lib/rules/formats/input/input-file';
import type { ReadOptions } from '@/lib/rules/formats/input/options';
import { LIMITS, MB } from '@/lib/rules/values/limits';
import { createCellsKeys } from '@/lib/store/facts/corrected-rows';
import { packRejectedValues } from '@/lib/store/facts/kept-values';
import type { ImportedLogFact } from '@/lib/store/facts/store-log';

const BATCH_CHARACTERS = 2 * MB;

/** A file, or something else that gives parts, such as a Delta table. */
export type Input = InputFile | { size: number; parts(options: ReadOptions): AsyncIterable<Part> };

/** What one transaction stores, already redacted. */
export interface Batch {
  facts: (Fact | ImportedLogFact)[];
  rejections: NewRow<'RejectedRow'>[];
  bytesRead: number;
}

export interface Reading {
  options: ReadOptions;
  importId: string;
  batchSize: number;
}

/** Reading waits for `onBatch`, which is what keeps its memory bounded. */
export type ReadBatches = (
  inputs: Input[],
  reading: Reading,
  onBatch: (batch: Batch) => Promise<void>,
) => Promise<FileReport[]>;

/** The file, telling how far into it the reading has come. */
function watched(file: InputFile, reached: (position: number) => void): InputFile {
  async function* counted(source: AsyncIterable<Uint8Array>, position: number) {
    for await (const bytes of source) {
      reached((position += bytes.length));
      yield bytes;
    }
  }
  const { range } = file;
  return {
    ...file,
    bytes: () => counted(file.bytes(), 0),
    range: range && ((start, end) => counted(range(start, end), start)),
  };
}

function weightOf(fact: Fact): number {
  if (fact.kind === 'definition') return Math.max(BATCH_CHARACTERS / 50, JSON.stringify(fact.content).length);
  if (fact.kind === 'attempt') return fact.attempt.message.length;
  if (fact.kind === 'run') return fact.run.message.length;
  return fact.kind === 'log' ? fact.entry.message.length : 0;
}

export const readBatches: ReadBatches = async (inputs, { options, importId, batchSize }, onBatch) => {
  const facts: Batch['facts'] = [];
  const rejections: Batch['rejections'] = [];
  const reports: FileReport[] = [];
  let [finishedBytes, currentBytes, characters, rejected] = [0, 0, 0, 0];

  function flush() {
    characters = 0;
    const bytesRead = finishedBytes + currentBytes;
    return onBatch({ facts: facts.splice(0), rejections: rejections.splice(0), bytesRead });
  }

  function flushIfFull(weight: number) {
    characters += weight;
    return facts.length + rejections.length >= batchSize || characters >= BATCH_CHARACTERS
      ? flush()
      : undefined;
  }

  function createOnFact(): OnFact {
    const makeCellsKey = once(createCellsKeys);
    return (fact, origin) => {
      const isOfImportedLog = importId && origin && fact.kind === 'log';
      facts.push(isOfImportedLog ? { ...fact, cellsKey: makeCellsKey()(origin) } : fact);
      return flushIfFull(weightOf(fact));
    };
  }

  function onRejected({ line, reason, values }: Rejection) {
    if (!importId || rejected >= LIMITS.rejectedKept) return;
    const row = {
      importId,
      part: reports.length,
      position: rejected++,
      line,
      reason,
      values: packRejectedValues(values),
    };
    rejections.push(row);
    return flushIfFull(row.values.length);
  }

  for (const input of inputs) {
    const parts =
      'parts' in input
        ? input.parts(options)
        : splitIntoParts(
            watched(input, (position) => (currentBytes = position)),
            options,
            findDeltaTables,
          );
    for await (const { path, findings } of parts)
      reports.push(await collectFileReport(path, findings, createOnFact(), onRejected));
    [finishedBytes, currentBytes] = [finishedBytes + input.size, 0];
  }
  await flush();
  return reports;
};
