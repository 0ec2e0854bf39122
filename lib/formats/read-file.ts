import { badInput } from '@/lib/errors';
import { type Finding, type InputFile, headOf } from './input-file';
import type { ReadOptions } from './options';
import { isPowerShellList, readPowerShellList } from './powershell-list';
import { readCsv } from './read-csv';
import { readJson } from './read-json';
import { type FileReport, type OnFact, reportOn } from './report';

export type { FileReport } from './report';

/** Tells the kind of a text file from its content. */
export async function* readText(file: InputFile, options: ReadOptions): AsyncGenerator<Finding> {
  const head = await headOf(file, options, 32_768);
  if (!head.trim()) throw badInput('It is empty.');
  if (/^\s*(\{|\[\s*([{\]]|$))/.test(head)) yield* readJson(file, options);
  else if (isPowerShellList(head)) yield* readPowerShellList(file, options);
  else yield* readCsv(file, options, head);
}

/** Reads one text file. `partsOf` opens archives, workbooks and Parquet too. */
export const readFile = (file: InputFile, options: ReadOptions, onFact: OnFact): Promise<FileReport> =>
  reportOn(file.path, readText(file, options), onFact);
