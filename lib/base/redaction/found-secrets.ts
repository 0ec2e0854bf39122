import { detachText } from '@/lib/base/detach';
import { isObject } from '@/lib/base/json';
import { REDACTED, isStandIn } from './secret-values';

const [SHORTEST, LONGEST, MOST] = [4, 4000, 200];
/** A shorter secret is only removed where it stands alone, or `test` would be cut out of `latest`. */
const FOUND_ANYWHERE = 8;

let found: Set<string> | undefined;

const isTraceable = (value: string) =>
  value.length >= SHORTEST && value.length <= LONGEST && !isStandIn(value) && !value.includes(REDACTED);

/** Redaction tells of each value that it removes. */
export function noteSecret(value: string): void {
  if (found && found.size < MOST && isTraceable(value)) found.add(detachText(value));
}

/** What some work gives, and the secrets that were removed meanwhile. The work must not be asynchronous. */
export function collectSecrets<T>(work: () => T): [T, string[]] {
  const outer = found;
  const own = (found = new Set());
  try {
    return [work(), [...own]];
  } finally {
    found = outer;
  }
}

/** A secret as it is, and as an address, a JSON string or a name in lower case would spell it. */
export const listSpellings = (secret: string) => [
  ...new Set([
    secret,
    encodeURIComponent(secret.toWellFormed()),
    JSON.stringify(secret).slice(1, -1),
    secret.length < FOUND_ANYWHERE ? secret : secret.toLowerCase(),
  ]),
];

export type Span = [start: number, end: number];

/** Replaces parts of a text. Those that overlap become one. */
export function redactSpans(text: string, spans: Span[]): string {
  const standsAlone = ([start, end]: Span) =>
    end - start >= FOUND_ANYWHERE || !/[\p{L}\d]/u.test(text.charAt(start - 1) + text.charAt(end));
  let [result, from] = ['', 0];
  for (const [start, end] of spans.filter(standsAlone).sort(([a], [b]) => a - b)) {
    if (text.startsWith(REDACTED, start - 1)) continue;
    if (start >= from) result += text.slice(from, start) + REDACTED;
    from = Math.max(from, end);
  }
  return result + text.slice(from);
}

export function removeSecrets(text: string, secrets: string[]): string {
  const spans: Span[] = [];
  for (const secret of secrets)
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
      spans.push([at, at + secret.length]);
  return redactSpans(text, spans);
}

/** Changes every string in a JSON value. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((inner: unknown) => mapStrings(inner, change)) as T;
  if (!isObject(value) || value instanceof Date) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, mapStrings(inner, change)]),
  ) as T;
}
