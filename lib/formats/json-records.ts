import { JSONParser, TokenType } from '@streamparser/json';
import { badInput } from '@/lib/errors';
import { dig, isObject } from '@/lib/json';
import { LIMITS } from './limits';

const { jsonDepth: MAX_DEPTH, jsonRecordCharacters: MAX_RECORD_CHARACTERS } = LIMITS;

export type JsonPiece = { record: unknown; line: number } | { endOfPage: true; more: boolean };

const hasMore = (page: unknown) =>
  ['continuationToken', 'continuationUri', 'nextLink'].some((key) => !!dig(page, key));

/**
 * Streams the records of `{ "value": [...] }`, a bare array, one object, or any number of these in a row,
 * holding one record at a time. Records before a syntax error are given before the error is thrown.
 */
export async function* jsonRecords(text: AsyncIterable<string>): AsyncGenerator<JsonPiece> {
  const parser = new JSONParser({ paths: ['$', '$.*', '$.value.*', '$.*.value.*'], separator: '' });
  const found: JsonPiece[] = [];
  const openedOn: number[] = [];
  let [line, depth, unfinished] = [1, 0, 0];

  function add(record: unknown, level: number) {
    found.push({ record, line: (isObject(record) && openedOn[level]) || line });
    unfinished = 0;
  }

  function addPageOrRecord(value: unknown, level: number) {
    if (isObject(value) && Array.isArray(value.value)) found.push({ endOfPage: true, more: hasMore(value) });
    else add(value, level);
  }

  parser.onToken = ({ token }) => {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) openedOn[depth++] = line;
    else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth--;
    if (depth > MAX_DEPTH) throw badInput(`Line ${line} is nested more than ${MAX_DEPTH} deep.`);
  };

  parser.onValue = ({ value, key, parent, stack }) => {
    const level = stack.length;
    const inRootArray = typeof (level === 1 ? key : stack[1]?.key) === 'number';
    if (level === 0 && !Array.isArray(value)) addPageOrRecord(value, level);
    if (!Array.isArray(parent) || (level === 3 && !inRootArray)) return;
    if (level === 1) addPageOrRecord(value, level);
    else add(value, level);
    // The parser would keep every element for the sake of the root.
    parent.pop();
  };

  try {
    for await (const piece of text) {
      // Line by line, so that a record or an error can be given its line.
      for (let start = 0; start < piece.length;) {
        const newline = piece.indexOf('\n', start);
        const end = newline < 0 ? piece.length : newline + 1;
        parser.write(piece.slice(start, end));
        if (newline >= 0) line++;
        start = end;
      }
      unfinished += piece.length;
      if (unfinished > MAX_RECORD_CHARACTERS)
        throw badInput(`The record at line ${line} is larger than 50 MB.`);
      yield* found.splice(0);
    }
    if (depth > 0)
      throw badInput(`It ends at line ${line} in the middle of its JSON: it may have been cut short.`);
    if (!parser.isEnded) parser.end();
  } catch (error) {
    yield* found.splice(0);
    const syntax = error instanceof Error && /^(Unexpected|Tokenizer ended|Parser ended)/.test(error.message);
    throw syntax ? badInput(`It is not valid JSON at line ${line}.`) : error;
  }
  yield* found;
}
