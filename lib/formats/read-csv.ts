import { Readable, pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { badInput, isUserError } from '@/lib/errors';
import { opsPipelineFailures, pipelineErrors, pipelineLog, pipelineParameter } from './failure-log';
import { type Finding, type InputFile, textOf } from './input-file';
import type { ReadOptions } from './options';
import { runbookTable } from './runbook-table';
import { matchHeader } from './table-layout';

export const LAYOUTS = [opsPipelineFailures, pipelineErrors, pipelineLog, pipelineParameter, runbookTable];

const LINES_ABOVE_HEADER = 20;
const MAX_ROW_CHARACTERS = 5_000_000;
const LINE_BREAK = /\r\n|\n|\r/g;

/** The header is the first line that names a known layout's columns; that also settles the delimiter. */
function findHeader(head: string) {
  for (const [index, text] of head.split(LINE_BREAK, LINES_ABOVE_HEADER + 1).entries()) {
    for (const delimiter of [',', ';', '\t']) {
      const [cells = []] = parseAll(text, { delimiter, relax_quotes: true, skip_records_with_error: true });
      for (const layout of LAYOUTS) {
        const indexes = matchHeader(layout, cells);
        if (indexes)
          return { line: index + 1, delimiter, layout, indexes, columns: cells.map((cell) => cell.trim()) };
      }
    }
  }
  return null;
}

export async function* readCsv(file: InputFile, options: ReadOptions, head: string): AsyncGenerator<Finding> {
  const header = findHeader(head);
  if (!header) return;
  const { layout, indexes, columns, delimiter } = header;
  yield {
    format: layout.name,
    columns,
    mapping: Object.fromEntries([...indexes].map(([field, index]) => [field, columns[index] ?? ''])),
  };

  const read = layout.reader(options);
  let failure: unknown;
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_quotes: true,
    relax_column_count: true,
    ltrim: true,
    max_record_size: MAX_ROW_CHARACTERS,
    // A stream that fails drops the good rows that it still holds, so the error is kept for the end.
    skip_records_with_error: true,
    on_skip(error) {
      failure ??= error;
      if (error?.code === 'CSV_MAX_RECORD_SIZE') throw error;
      return undefined;
    },
  });
  const rows: AsyncIterable<string[]> = pipeline(Readable.from(textOf(file, options)), parser, () => {});

  let next = 1;
  try {
    for await (const cells of rows) {
      const line = next;
      next += 1 + (cells.join(' ').match(LINE_BREAK)?.length ?? 0);
      const repeatsHeader = cells.every((cell, index) => cell.trim() === columns[index]);
      if (line <= header.line || repeatsHeader || cells.every((cell) => !cell.trim())) continue;
      try {
        const cutShort = cells.length < columns.findLastIndex(Boolean) + 1 && layout !== runbookTable;
        if (cutShort || cells.slice(columns.length).some((cell) => cell.trim())) {
          throw badInput(`it has ${cells.length} values where the header has ${columns.length}`);
        }
        yield { fact: read((field) => cells[indexes.get(field) ?? -1]?.trim() ?? '') };
      } catch (error) {
        if (!isUserError(error)) throw error;
        yield { rejected: { line, reason: error.message } };
      }
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw badInput(`The row at line ${next} is larger than 5 MB. A quotation mark may not have been closed.`);
  }
  if (failure)
    throw badInput(
      `A quotation mark in the row at line ${next} is never closed, so the rest could not be read.`,
    );
}
