import type { Fact } from './facts';
import { collectSecrets, mapStrings, listSpellings, removeSecrets } from '@/lib/base/redaction/found-secrets';
import { isWordLike } from '@/lib/base/redaction/secret-values';

// A symbol, so that no JSON, log line or stored row can hold what is under it.
const FOUND = Symbol('secrets');

// Ids, names and statuses are left alone: a weak password may equal one, and runs are joined by them.
const FREE_TEXT = ['message', 'parameters', 'details', 'item', 'destination', 'code', 'errorCode'];

/** Changes the text of a run, an activity run or a log entry that could repeat a secret. */
export function mapFreeText<Row extends object>(row: Row, change: (text: string) => string): Row {
  const fields = Object.entries(row).filter(([field]) => FREE_TEXT.includes(field));
  return { ...row, ...mapStrings(Object.fromEntries(fields), change) };
}

/** Each such text of some rows, once. */
export function listFreeText(rows: object[]): Set<string> {
  const texts = new Set<string>();
  function collect(value: unknown) {
    if (typeof value === 'string') texts.add(value);
    else if (value && typeof value === 'object') Object.values(value).forEach(collect);
  }
  for (const row of rows) for (const field of FREE_TEXT) collect(Reflect.get(row, field));
  return texts;
}

function bodyOf(fact: Fact): (object & { [FOUND]?: string[] }) | undefined {
  if (fact.kind === 'run') return fact.run;
  if (fact.kind === 'attempt') return fact.attempt;
  if (fact.kind === 'log') return fact.entry;
  return fact.kind === 'definition' ? fact.content : undefined;
}

/** The secrets that were removed from a fact as it was read. They are only ever in memory. */
export const getFoundSecrets = (fact: Fact): string[] => bodyOf(fact)?.[FOUND] ?? [];

/** For a fact that was copied from another thread, which leaves them behind. */
export function restoreFoundSecrets(fact: Fact, secrets: string[] | undefined): void {
  const body = secrets && bodyOf(fact);
  if (body) body[FOUND] = secrets;
}

/** Makes a reader remove each secret that it finds from the rest of the fact, and pass it on to `getFoundSecrets`. */
export function trackSecrets<Given extends unknown[], Read extends Fact>(read: (...given: Given) => Read) {
  return (...given: Given): Read => {
    const [fact, secrets] = collectSecrets(() => read(...given));
    const body = secrets.length ? bodyOf(fact) : undefined;
    if (!body) return fact;
    // All of a definition is cleaned, where a plain word may well be a step's name too.
    const whole = fact.kind === 'definition';
    const spellings = secrets.filter((secret) => !whole || !isWordLike(secret)).flatMap(listSpellings);
    const clean = (text: string) => removeSecrets(text, spellings);
    Object.assign(body, (whole ? mapStrings : mapFreeText)(body, clean), {
      [FOUND]: [...getFoundSecrets(fact), ...secrets],
    });
    return fact;
  };
}
