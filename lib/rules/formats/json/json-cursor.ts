// Finds where values begin and end in a stream of text, and leaves the parsing to JSON.parse. On 20,000 activity runs
// (10.7 MB in 64 kB pieces) that took 137 ms of processor time, and @streamparser/json 0.0.26 took 348 ms (selecting
// `$.value.*`, without its stack). Both are medians of five alternating runs on Node 20, from bytes to records.
import { badInput } from '@/lib/base/errors';
import { formatCount } from '@/lib/base/words';
import { findSyntaxErrorLine } from './json-positions';
import { LIMITS } from '@/lib/rules/values/limits';

const { jsonDepth: MAX_DEPTH, jsonRecordCharacters: MAX_CHARACTERS, jsonRecordValues: MAX_VALUES } = LIMITS;

const codeOf = (character: string) => character.charCodeAt(0);
const [QUOTE, BACKSLASH, NEWLINE, COMMA] = [codeOf('"'), codeOf('\\'), codeOf('\n'), codeOf(',')];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [
  codeOf('['),
  codeOf(']'),
  codeOf('{'),
  codeOf('}'),
];
const isSpace = (code: number) => code === 32 || code === NEWLINE || code === 13 || code === 9;

// Skips most text at the speed of the regular expression engine: whatever is no bracket, new line or escape.
const PLAIN = /[^"{}[\]\n]*(?:"[^"\\\n]*"[^"{}[\]\n]*){0,200}/y;
const BEFORE_PAGE_LIST = /[{,\s]"value"\s*:\s*$/;

/** Those inside strings count too, since a string may hold JSON that is parsed in its turn. */
const countValues = (text: string) => text.match(/[,[{]/g)?.length ?? 0;

const makeOversizedError = (line: number, excess: string) =>
  badInput(
    `The record at line ${line} ${excess}. Export less at a time, or save its rows as CSV, a JSON array or JSON Lines.`,
  );

export const makeInvalidJsonError = (line: number) => badInput(`It is not valid JSON at line ${line}.`);
export const makeCutShortError = (line: number) =>
  badInput(`It ends at line ${line} in the middle of its JSON: it may have been cut short.`);

/** Parses text that began on the given line. */
export function parseAt(text: string, line: number): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw makeInvalidJsonError(line + findSyntaxErrorLine(text) - 1);
  }
}

/** How far a value has been scanned. */
interface Scan {
  depth: number;
  inString: boolean;
  escaped: boolean;
  stopAtPageList: boolean;
  /** Its text in earlier pieces. */
  taken: string;
}

export class JsonCursor {
  line = 1;
  /** The value that is being read, or was read last. */
  lastValue = '';
  private text = '';
  private at = 0;

  constructor(private readonly pieces: AsyncIterator<string>) {}

  private async readOn(): Promise<boolean> {
    const next = await this.pieces.next();
    [this.text, this.at] = [next.done ? '' : next.value, 0];
    return !next.done;
  }

  /** The next character that is not white space, or nothing at the end. */
  async peek(): Promise<string> {
    do {
      for (; this.at < this.text.length; this.at++) {
        const code = this.text.charCodeAt(this.at);
        if (!isSpace(code)) return this.text.charAt(this.at);
        if (code === NEWLINE) this.line++;
      }
    } while (await this.readOn());
    return '';
  }

  skip() {
    this.at++;
  }

  /** Moves to the end of the value, or of this piece. Says whether the value ended. */
  private scan(scan: Scan): boolean {
    const { text, at: start } = this;
    let { depth, inString, escaped } = scan;
    let [at, ended] = [start, false];
    for (; at < text.length && !ended; at++) {
      if (depth && !inString) {
        PLAIN.lastIndex = at;
        PLAIN.test(text);
        if ((at = PLAIN.lastIndex) === text.length) break;
      }
      const code = text.charCodeAt(at);
      if (inString) {
        if (code === NEWLINE) throw makeInvalidJsonError(this.line);
        inString = escaped || code !== QUOTE;
        escaped = !escaped && code === BACKSLASH;
      } else if (code === QUOTE) {
        inString = true;
      } else if (code === OPEN_OBJECT || code === OPEN_LIST) {
        const mayBePageList = code === OPEN_LIST && depth === 1 && scan.stopAtPageList;
        ended =
          mayBePageList &&
          BEFORE_PAGE_LIST.test((scan.taken.slice(-100) + text.slice(start, at)).slice(-100));
        if (ended) break;
        if (++depth > MAX_DEPTH) throw badInput(`Line ${this.line} is nested more than ${MAX_DEPTH} deep.`);
      } else if (depth) {
        if (code === CLOSE_OBJECT || code === CLOSE_LIST) ended = !--depth;
        else if (code === NEWLINE) this.line++;
      } else if (code === COMMA || code === CLOSE_LIST || isSpace(code)) {
        ended = true;
        break;
      }
    }
    Object.assign(scan, { depth, inString, escaped, taken: scan.taken + text.slice(start, at) });
    this.lastValue = scan.taken;
    this.at = at;
    return ended;
  }

  /**
   * Reads the next value into `lastValue`, or with `depth` 1 the rest of an object.
   * With `stopAtPageList` it stops short of an object's `value` list, and then says that it is unfinished.
   */
  async take(stopAtPageList = false, depth = 0): Promise<{ unfinished: boolean }> {
    const { line } = this;
    const scan = { depth, inString: false, escaped: false, stopAtPageList, taken: '' };
    for (let [start, values] = [this.at, 0]; !this.scan(scan); start = 0) {
      if (scan.taken.length > MAX_CHARACTERS)
        throw makeOversizedError(line, `is larger than ${MAX_CHARACTERS / 1e6} MB`);
      if ((values += countValues(this.text.slice(start))) > MAX_VALUES)
        throw makeOversizedError(line, `has more than ${formatCount(MAX_VALUES)} values`);
      if (await this.readOn()) continue;
      if (scan.depth || scan.inString) throw makeCutShortError(this.line);
      break;
    }
    return { unfinished: scan.depth > 0 };
  }

  /** Parses the value that was taken. A large one's text is let go, so as not to hold it twice. */
  parseTaken(line: number): unknown {
    const value = parseAt(this.lastValue, line);
    if (this.lastValue.length > LIMITS.rowCharacters) this.lastValue = '';
    return value;
  }
}
