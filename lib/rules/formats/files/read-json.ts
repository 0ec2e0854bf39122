import { Readable } from 'node:stream';
import { isUserError } from '@/lib/base/errors';
import { type JsonObject, isObject, listAt } from '@/lib/base/json';
import { RESOURCE_TYPES, listArmResources, isArmTemplate } from '@/lib/rules/formats/records/arm-template';
import { readFabricCliContents } from './fabric-cli';
import { readFabricName, readItemFolder } from './fabric-name';
import { type Finding, type InputFile, readText } from '@/lib/rules/formats/input/input-file';
import type { JsonFormat, ReadContext } from '@/lib/rules/formats/input/json-format';
import { JSON_FORMATS } from '@/lib/rules/formats/records/json-formats';
import { type JsonPiece, hasMore, readJsonRecords } from '@/lib/rules/formats/json/json-records';
import {
  type NumberedRecord,
  SAMPLED_RECORDS,
  readRecordsAsTable,
} from '@/lib/rules/formats/tables/json-table';
import { LIMITS } from '@/lib/rules/values/limits';
import { Listings, readLostRow } from '@/lib/rules/formats/tables/listings';
import { readQueryReplyRows } from '@/lib/rules/formats/records/log-analytics';
import type { ReadOptions } from '@/lib/rules/formats/input/options';

const WRAPPERS = ['records', 'rows', 'data', 'items', 'results'];

const formatOf = (record: unknown) =>
  isObject(record) ? JSON_FORMATS.find((format) => format.recognises(record)) : undefined;

/** The records that an ARM template, a query's reply or a plain wrapper holds. */
function contentsOf(record: JsonObject): unknown[] | undefined {
  if (isArmTemplate(record)) return RESOURCE_TYPES.flatMap((type) => listArmResources(record, type));
  if (Object.keys(record).length > 4) return undefined;
  return (
    readQueryReplyRows(record) ??
    WRAPPERS.map((key) => listAt(record, key)).find(([first]) => isObject(first))
  );
}

/** What the Fabric CLI wraps is read just as if it stood alone, pages and all. */
async function* unwrapped(pieces: AsyncIterable<JsonPiece>): AsyncGenerator<JsonPiece> {
  for await (const piece of pieces) {
    const bodies =
      'record' in piece && isObject(piece.record) && readFabricCliContents(piece.record, piece.line);
    if (!bodies) yield piece;
    else
      for await (const inner of readJsonRecords(
        Readable.from(bodies.map((body) => `${JSON.stringify(body)}\n`)),
      ))
        yield 'record' in inner ? { ...inner, line: piece.line } : inner;
  }
}

async function* piecesOf(file: InputFile, options: ReadOptions): AsyncGenerator<JsonPiece> {
  for await (const piece of unwrapped(readJsonRecords(readText(file, options)))) {
    const inner = 'record' in piece && isObject(piece.record) && contentsOf(piece.record);
    if (!inner) {
      yield piece;
      continue;
    }
    // A template with no pipeline in it is not an empty list of ours.
    for (const record of inner.length ? inner : [null]) yield { record, line: piece.line };
    yield { endOfPage: true, more: hasMore(piece.record) };
  }
}

async function* recordsOf(file: InputFile, options: ReadOptions): AsyncGenerator<NumberedRecord> {
  for await (const piece of piecesOf(file, options)) if ('record' in piece) yield piece;
}

/** The first records, up to one in a service's format. An error among them is met again when the file is read. */
async function firstRecords(
  file: InputFile,
  options: ReadOptions,
  listings: Listings,
): Promise<NumberedRecord[]> {
  const first: NumberedRecord[] = [];
  let size = 0;
  try {
    for await (const piece of piecesOf(file, options)) {
      if ('brokeAt' in piece && !first.length) listings.lostRow(readLostRow(piece.brokeAt));
      if (!('record' in piece)) continue;
      if (first.push(piece) >= SAMPLED_RECORDS || formatOf(piece.record)) break;
      if ((size += JSON.stringify(piece.record).length) > LIMITS.rowCharacters) break;
    }
  } catch (error) {
    if (!first.length || !isUserError(error)) throw error;
  }
  return first;
}

async function* readServiceRecords(
  file: InputFile,
  options: ReadOptions,
  first: JsonFormat,
  listings: Listings,
): AsyncGenerator<Finding> {
  const context: ReadContext = {
    ...options,
    // The services write UTC, with or without saying so.
    timeZone: undefined,
    seenAt: file.modifiedAt,
    pipelineName: await readFabricName(file, options),
    itemKind: readItemFolder(file)?.kind,
  };
  let format = first;

  function reject(record: unknown, line: number, reason: string): Finding {
    listings.lostRow(readLostRow(JSON.stringify(record)));
    return { rejected: { line, reason }, values: isObject(record) ? record : {} };
  }

  function read({ record, line }: NumberedRecord): Finding {
    if (!isObject(record)) return reject(record, line, 'not a run, an activity run or a pipeline');
    format = formatOf(record) ?? format;
    try {
      const ignored = format.ignores?.(record);
      if (ignored) return { ignored };
      const fact = format.read(record, context);
      listings.saw(fact);
      return { fact };
    } catch (error) {
      if (!isUserError(error)) throw error;
      return reject(record, line, error.message);
    }
  }

  for await (const piece of piecesOf(file, options)) {
    if ('endOfPage' in piece) listings.endPage(piece.more);
    else if ('brokeAt' in piece) listings.lostRow(readLostRow(piece.brokeAt));
    else {
      const finding = read(piece);
      // Every generator on the way still has the piece, and would keep a large record while the next is parsed.
      piece.record = null;
      yield finding;
    }
  }
}

/** Not a generator, which would keep the first records in memory while they are read again. */
async function chooseReading(
  file: InputFile,
  options: ReadOptions,
  listings: Listings,
): Promise<{ heading?: Finding; findings?: AsyncIterable<Finding> }> {
  const first = await firstRecords(file, options, listings);
  const record = first.at(-1)?.record;
  const format = formatOf(record);
  if (!first.length) return { heading: { format: 'empty-list' } };
  if (!format) return { findings: readRecordsAsTable(first, recordsOf(file, options), options) };
  return {
    heading: { format: format.name, columns: Object.keys(record as object) },
    findings: readServiceRecords(file, options, format, listings),
  };
}

async function* readRecords(
  file: InputFile,
  options: ReadOptions,
  listings: Listings,
): AsyncGenerator<Finding> {
  const { heading, findings = [] } = await chooseReading(file, options, listings);
  if (heading) yield heading;
  yield* findings;
}

export function readJson(file: InputFile, options: ReadOptions): AsyncGenerator<Finding> {
  const listings = new Listings(file.modifiedAt);
  return listings.after(readRecords(file, options, listings));
}
