import { isObject } from '@/lib/base/json';
import { JsonCursor, makeCutShortError, makeInvalidJsonError, parseAt } from './json-cursor';

export type JsonPiece =
  | { record: unknown; line: number }
  | { endOfPage: true; more: boolean }
  /** The text that was being read when the file broke off. */
  | { brokeAt: string };

const NEXT_PAGE = /^(@odata\.)?(continuation[_-]?(token|uri|url)|next[_-]?link)$/i;

export const hasMore = (page: unknown) =>
  isObject(page) && Object.entries(page).some(([key, value]) => !!value && NEXT_PAGE.test(key));

/** Steps into a list or past a comma. False once the list has ended. */
async function hasNext(cursor: JsonCursor, first: boolean): Promise<boolean> {
  const separator = await cursor.peek();
  if (!separator) throw makeCutShortError(cursor.line);
  if (!first && separator !== ',' && separator !== ']') throw makeInvalidJsonError(cursor.line);
  cursor.skip();
  if (separator === ']') return false;
  const next = await cursor.peek();
  if (!next) throw makeCutShortError(cursor.line);
  if (!first || next !== ']') return true;
  cursor.skip();
  return false;
}

async function* pageOrRecord(cursor: JsonCursor): AsyncGenerator<JsonPiece> {
  let { line } = cursor;
  let { unfinished } = await cursor.take(true);
  if (!unfinished) return yield { record: cursor.parseTaken(line), line };

  // What stands before and after the list is parsed as if the list were empty.
  let [text, more] = [cursor.lastValue, false];
  while (unfinished) {
    more = hasMore(parseAt(`${text}[]}`, line)) || more;
    for (let first = true; await hasNext(cursor, first); first = false) {
      const { line } = cursor;
      await cursor.take();
      yield { record: cursor.parseTaken(line), line };
    }
    ({ line } = cursor);
    ({ unfinished } = await cursor.take(true, 1));
    text = `{"value":[]${cursor.lastValue}`;
  }
  yield { endOfPage: true, more: hasMore(parseAt(text, line)) || more };
}

/**
 * Streams the records of `{ "value": [...] }`, a bare array, one object, or any number of these in a row,
 * holding one record at a time. Records before a syntax error are given before the error is thrown.
 */
export async function* readJsonRecords(text: AsyncIterable<string>): AsyncGenerator<JsonPiece> {
  const pieces = text[Symbol.asyncIterator]();
  const cursor = new JsonCursor(pieces);
  try {
    for (let next; (next = await cursor.peek());) {
      if (next !== '[') yield* pageOrRecord(cursor);
      else for (let first = true; await hasNext(cursor, first); first = false) yield* pageOrRecord(cursor);
    }
  } catch (error) {
    yield { brokeAt: cursor.lastValue };
    throw error;
  } finally {
    await pieces.return?.();
  }
}
