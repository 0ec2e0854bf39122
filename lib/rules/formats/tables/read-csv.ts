import { finished } from 'node:stream/promises';
import { parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { badInput } from '@/lib/base/errors';
import { findHeader } from './find-header';
import { type Finding, type InputFile, readText } from '@/lib/rules/formats/input/input-file';
import { LIMITS } from '@/lib/rules/values/limits';
import { openTable } from './open-table';
import type { ReadOptions } from '@/lib/rules/formats/input/options';
import { type TableRow, readTable } from './read-table';
import { runbookTable } from './runbook-table';
import { escapeStrayQuotes } from './stray-quotes';

const LINE_BREAK = /\r\n|\n|\r/g;
const DELIMITERS = [',', ';', '\t', '|'];

const DIALECT = { relax_quotes: true, relax_column_count: true, skip_records_with_error: true };

/** With `relax_quotes`, a quoted value that has spaces after it keeps its quotation marks. */
const unquoted = (cell: string) => (/^"[^]*"[ \t]+$/.test(cell) ? cell.trimEnd().slice(1, -1) : cell);

/** What sqlcmd and Markdown put around a table. */
const isDecoration = (cells: string[]) =>
  cells.length === 1
    ? /^(```|\(\d+ rows? affected\))\s*$/.test(cells[0] ?? '')
    : cells.every((cell) => /^-{2,}\s*$/.test(cell));

/** Each line at the top, split by each delimiter. Finding the header among them also settles the delimiter. */
const candidatesIn = (head: string) =>
  head.split(LINE_BREAK, LIMITS.rowsAboveHeader + 1).flatMap((text, index) =>
    DELIMITERS.map((delimiter) => {
      const [cells = []] = parseAll(text, { ...DIALECT, delimiter, ltrim: delimiter !== '\t' });
      return { line: index + 1, delimiter, cells: cells.map((cell) => unquoted(cell).trim()) };
    }),
  );

type Header = ReturnType<typeof candidatesIn>[number];

/** Each row's cells, with its line. The parser is fed by hand: a stream that fails drops the good rows that it holds. */
async function* recordsOf(text: AsyncIterable<string>, delimiter: string) {
  const found: { line: number; cells: string[] }[] = [];
  const state = { line: 1, fault: '' };
  const parser = parse({
    ...DIALECT,
    delimiter,
    ltrim: delimiter !== '\t',
    record_delimiter: ['\r\n', '\n', '\r'],
    max_record_size: LIMITS.rowCharacters,
    // The parser builds an error for each row that is too short, which made blank lines dear.
    skip_empty_lines: true,
    on_record(cells: string[]) {
      found.push({ line: getLine(), cells });
      state.line += 1 + (cells.join(' ').match(LINE_BREAK)?.length ?? 0);
      return null;
    },
    on_skip: (error) => void (state.fault ||= error?.code ?? ''),
  });
  const getLine = (): number => state.line + parser.info.empty_lines;
  for await (const piece of text) {
    await new Promise((written) => parser.write(piece, written));
    yield* found.splice(0);
    if (state.fault === 'CSV_MAX_RECORD_SIZE')
      throw badInput(
        `The row at line ${getLine()} is larger than 5 MB. A quotation mark may not have been closed.`,
      );
  }
  await finished(parser.end().resume());
  yield* found;
  if (state.fault)
    throw badInput(
      `A quotation mark in the row at line ${getLine()} is never closed, so the rest could not be read.`,
    );
}

async function* rowsOf(file: InputFile, options: ReadOptions, header: Header): AsyncGenerator<TableRow> {
  const { delimiter, cells: columns } = header;
  // Runbooks are typed by hand, and their last columns are often left off.
  const typed = openTable(columns, options)?.format === runbookTable.name;
  const needed = typed ? 2 : columns.findLastIndex(Boolean) + 1;
  const text = escapeStrayQuotes(readText(file, options), delimiter, columns.length);
  for await (const { line, cells } of recordsOf(text, delimiter)) {
    if (line <= header.line || isDecoration(cells)) continue;
    const slipped = cells.length < needed || cells.slice(columns.length).some((cell) => cell.trim());
    const fault = slipped
      ? `it has ${cells.length} values where the header has ${columns.length}`
      : undefined;
    yield { line, values: cells.map(unquoted), fault };
  }
}

export const findCsvHeader = (head: string, options: ReadOptions) => findHeader(candidatesIn(head), options);

export async function* readCsv(file: InputFile, options: ReadOptions, head: string): AsyncGenerator<Finding> {
  const header = findCsvHeader(head, options);
  if (header) yield* readTable(header.cells, rowsOf(file, options, header), options);
}
