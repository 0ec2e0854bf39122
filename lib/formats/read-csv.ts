import { Readable, pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { badInput } from '@/lib/errors';
import { findHeader } from './find-header';
import { type Finding, type InputFile, textOf } from './input-file';
import { LIMITS } from './limits';
import { openTable } from './open-table';
import type { ReadOptions } from './options';
import { type TableRow, readTable } from './read-table';
import { runbookTable } from './runbook-table';

const LINE_BREAK = /\r\n|\n|\r/g;
const DELIMITERS = [',', ';', '\t', '|'];

const DIALECT = { relax_quotes: true, relax_column_count: true, skip_records_with_error: true };

/** With `relax_quotes`, a quoted value that has spaces after it keeps its quotation marks. */
const unquoted = (cell: string) => (/^"[^]*"[ \t]+$/.test(cell) ? cell.trimEnd().slice(1, -1) : cell);

/** Each line at the top, split by each delimiter. Finding the header among them also settles the delimiter. */
const candidatesIn = (head: string) =>
  head.split(LINE_BREAK, LIMITS.rowsAboveHeader + 1).flatMap((text, index) =>
    DELIMITERS.map((delimiter) => {
      const [cells = []] = parseAll(text, { ...DIALECT, delimiter, ltrim: delimiter !== '\t' });
      return { line: index + 1, delimiter, cells: cells.map((cell) => unquoted(cell).trim()) };
    }),
  );

type Header = ReturnType<typeof candidatesIn>[number];

async function* rowsOf(file: InputFile, options: ReadOptions, header: Header): AsyncGenerator<TableRow> {
  const { delimiter, cells: columns } = header;
  // Runbooks are typed by hand, and their last columns are often left off.
  const typed = openTable(columns, options)?.format === runbookTable.name;
  const needed = typed ? 0 : columns.findLastIndex(Boolean) + 1;
  let unclosed = false;
  const parser = parse({
    ...DIALECT,
    delimiter,
    ltrim: delimiter !== '\t',
    record_delimiter: ['\r\n', '\n', '\r'],
    max_record_size: LIMITS.rowCharacters,
    // A stream that fails drops the good rows that it still holds, so the error is kept for the end.
    on_skip(error) {
      unclosed = true;
      if (error?.code === 'CSV_MAX_RECORD_SIZE') throw error;
      return undefined;
    },
  });
  const records: AsyncIterable<string[]> = pipeline(Readable.from(textOf(file, options)), parser, () => {});

  let next = 1;
  try {
    for await (const cells of records) {
      const line = next;
      next += 1 + (cells.join(' ').match(LINE_BREAK)?.length ?? 0);
      if (line <= header.line) continue;
      const slipped = cells.length < needed || cells.slice(columns.length).some((cell) => cell.trim());
      const fault = slipped
        ? `it has ${cells.length} values where the header has ${columns.length}`
        : undefined;
      yield { line, values: cells.map(unquoted), fault };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw badInput(`The row at line ${next} is larger than 5 MB. A quotation mark may not have been closed.`);
  }
  if (unclosed)
    throw badInput(
      `A quotation mark in the row at line ${next} is never closed, so the rest could not be read.`,
    );
}

export async function* readCsv(file: InputFile, options: ReadOptions, head: string): AsyncGenerator<Finding> {
  const header = findHeader(candidatesIn(head), options);
  if (header) yield* readTable(header.cells, rowsOf(file, options, header), options);
}
