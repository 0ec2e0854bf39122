import { createAnswerCache } from '@/lib/base/answer-cache';
import { hashOf } from '@/lib/base/hash';

type Parameters = Record<string, string>;

/** The work of a run whose service gave no parameters. It counts as the same as any other. */
export const ANY_WORK = '';

const [YEAR, MONTH, DAY] = ['(?:19|20|99)\\d\\d', '(?:0[1-9]|1[0-2])', '(?:0[1-9]|[12]\\d|3[01])'];
const MONTH_NAME =
  '(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|[ey]|ust|t|t?ember|o?ber)?';
const CLOCK =
  '\\d\\d?:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\\d\\d:?\\d\\d))?';
const DATES = [
  `${YEAR}[-/._]\\d\\d?[-/._]\\d\\d?`,
  `\\d\\d?[-/._]\\d\\d?[-/._]${YEAR}`,
  `\\d\\d?/\\d\\d?/\\d\\d`,
  `${YEAR}${MONTH}${DAY}`,
  `(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?(?:\\d\\d?[- ]?${MONTH_NAME}|${MONTH_NAME}(?: \\d\\d?,?)?)[- ]?${YEAR}`,
  `${YEAR}[-/_]?(?:${MONTH}|w\\d\\d|q[1-4])`,
];
const TIME_OF_DATE = `(?:[t _/-]?(?:${CLOCK}|[0-2]\\d(?:[-_./]?[0-5]\\d){0,2}(?:\\.?\\d{3,7})?z?))?`;
const MOMENT = new RegExp(
  `(?<!\\d)(?:(?:${DATES.join('|')})${TIME_OF_DATE}|${CLOCK})(?!\\d)|\\b(?:year|month|day|hour|minute)=\\d+`,
  'gi',
);
const GUID =
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![\da-z])(?=[a-f]{0,15}\d)[\da-f]{16,}(?![\da-z])/gi;

const lastWordOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z]+/g)
    ?.at(-1) ?? '';
const NAMES_MOMENT =
  /^(year|quarter|period|month|week|day|hour|minute|yyyy|mm|dd|hh|yyyymm|ym|dt|ts|epoch)$|(?<!up|candi|man|vali)(date|time|timestamp)$/;
const NAMES_ID = /^((run|batch|job|load)?id|[gu]uid|run|batch|seq|sequence|counter|number|num|nr|no|lsn)$/;

/** A value without its dates and times, and what then remains without its ids. */
function splitValue(name: string, value: string) {
  const word = lastWordOf(name);
  const text = value.trim();
  if (NAMES_MOMENT.test(word) && /^\d+$/.test(text)) return { undated: '', bare: '' };
  // A date is not looked for inside a GUID, nor in a number that is named as an id or too short to hold a day.
  if (/^\d+$/.test(text) && (NAMES_ID.test(word) || text.length < 8)) return { undated: text, bare: '' };
  const between = text.split(GUID).map((part) => part.replace(MOMENT, ''));
  const bare = between.join('');
  const undated = [bare, ...(text.match(GUID) ?? [])].join('');
  return { undated, bare: /^\d+$/.test(bare) || (NAMES_ID.test(word) && /\d/.test(bare)) ? '' : bare };
}

const recallValue = createAnswerCache<ReturnType<typeof splitValue>>();

const read = (name: string, value: string) =>
  recallValue(JSON.stringify([name, value]), () => splitValue(name, value));

/** The parameters that look like ids or counters, each with a hash of its value. */
export const findIdentifiers = (parameters: Parameters) =>
  Object.entries(parameters).flatMap(([name, value]) => {
    const { undated, bare } = read(name, value);
    return undated === bare ? [] : [{ name, value: hashOf(undated) }];
  });

/**
 * A key that is equal for runs that did the same work. Dates and times are left aside, and so are ids and counters,
 * but for the `recurring` ones: a value that comes again names a thing, such as a table, and not a run.
 */
export function getWorkKey(
  parameters: Parameters | null | undefined,
  recurring: ReadonlySet<string>,
): string {
  if (!parameters) return ANY_WORK;
  const kept = Object.entries(parameters).flatMap(([name, value]) => {
    const { undated, bare } = read(name, value);
    const text = recurring.has(name) ? undated : bare;
    return text ? [JSON.stringify([name, text])] : [];
  });
  return hashOf(kept.sort());
}
