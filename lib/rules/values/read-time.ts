import { DateTime } from 'luxon';
import { badInput } from '@/lib/base/errors';
import type { TimeOptions } from './time-options';

const UTC_ISO = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z$/;
const NUMERIC_DATE = /^(\d{1,4})([/.-]) ?(\d{1,2})\2 ?(\d{1,4})\.?(?:[T\s,]+(.*))?$/;
const NAMED_DATE =
  /^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:(\d{1,2})(?:st|nd|rd|th|\.)?[ /-]?([a-z]{3,9})\.?|([a-z]{3,9})\.?[ -](\d{1,2})(?:st|nd|rd|th)?),?[ /-]?(\d{4}|\d\d)(?:,? (?:at )?(.*))?$/i;
const CLOCK =
  /^(\d{1,2})[:.](\d\d)(?:[:.](\d\d)(?:[.,:](\d+))?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?)?$/i;
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const DAY_MS = 86_400_000;
const EXCEL_DAYS_TO_1970 = 25_569;

const fullYear = (year: string) => Number(year.length === 2 ? `20${year}` : year);

/** The first two numbers of a date that does not begin with a four-digit year. */
function dayAndMonth(text: string) {
  const [, first = '', , second = '', year = ''] = NUMERIC_DATE.exec(text) ?? [];
  return first && first.length <= 2 ? { first: Number(first), second: Number(second), year } : null;
}

/** The order that a date proves, as 13/04/2026 does. With a two-digit year, the 13 could be the year. */
export function detectDateOrder(text: string): TimeOptions['dateOrder'] {
  const date = dayAndMonth(text);
  if (!date || date.first > 12 === date.second > 12) return undefined;
  return date.second > 12 ? 'mdy' : date.year.length === 4 ? 'dmy' : undefined;
}

export function isAmbiguousDate(text: string): boolean {
  const date = dayAndMonth(text);
  if (!date || detectDateOrder(text) || Math.min(date.first, date.second) > 12) return false;
  return date.first !== date.second || date.year.length !== 4;
}

function split(text: string, order: TimeOptions['dateOrder']) {
  const [, a = '', , b = '', c = '', clock] = NUMERIC_DATE.exec(text) ?? [];
  if (a.length === 4) return { year: Number(a), month: Number(b), day: Number(c), clock };
  if (a) {
    if (!order && isAmbiguousDate(text))
      throw badInput(
        `"${text}" could be day first or month first: set the date order (--date-order dmy or mdy)`,
      );
    const [day, month] = (order ?? detectDateOrder(text)) === 'dmy' ? [a, b] : [b, a];
    if (order && Number(month) > 12 && Number(day) <= 12)
      throw badInput(
        `"${text}" is not ${order === 'dmy' ? 'day' : 'month'} first, as the dates here are read`,
      );
    return { year: fullYear(c), month: Number(month), day: Number(day), clock };
  }
  const named = NAMED_DATE.exec(text);
  if (!named) return null;
  const name = (named[2] ?? named[3] ?? '').toLowerCase();
  const month = MONTHS.findIndex((candidate) => candidate.startsWith(name)) + 1;
  return { year: fullYear(named[5] ?? ''), month, day: Number(named[1] ?? named[4]), clock: named[6] };
}

/** Excel's days since 1900, a date without separators, or seconds or milliseconds since 1970. */
function fromNumber(text: string, zone: string): Date {
  const [number, digits] = [Number(text.replace(',', '.')), text.search(/\D|$/)];
  if (digits === 8 || digits === 14)
    return DateTime.fromFormat(text.padEnd(14, '0'), 'yyyyMMddHHmmss', { zone }).toJSDate();
  if (digits !== 5) return new Date(digits === 10 ? number * 1000 : number);
  const wall = DateTime.fromMillis(Math.round((number - EXCEL_DAYS_TO_1970) * DAY_MS), { zone: 'UTC' });
  return wall.setZone(zone, { keepLocalTime: true }).toJSDate();
}

/** The services' own form. JavaScript would roll 30 February over into March. */
function exactTime(text: string): Date | null {
  const time = UTC_ISO.test(text) && new Date(text);
  return time && time.getUTCDate() === Number(text.slice(8, 10)) ? time : null;
}

function parse(text: string, { timeZone = 'UTC', dateOrder }: TimeOptions): Date | null {
  if (/^\d+([.,]\d+)?$/.test(text)) return fromNumber(text, timeZone);
  // Windows PowerShell's JSON.
  const [, milliseconds] = /^\/Date\((-?\d+)(?:[+-]\d{4})?\)\/$/.exec(text) ?? [];
  if (milliseconds) return new Date(Number(milliseconds));
  const { clock: clockText = '0:00', ...date } = split(text, dateOrder) ?? {};
  const clock = 'year' in date && CLOCK.exec(clockText);
  if (!clock) return /^\d{4}.*T/.test(text) ? DateTime.fromISO(text, { zone: timeZone }).toJSDate() : null;
  const [, hour, minute, second = '0', fraction = '', half, zone] = clock;
  const offset = zone?.replace(/^[a-z]+/i, '').replace(/^(...)(\d\d)$/, '$1:$2');
  return DateTime.fromObject(
    {
      ...date,
      hour: half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour),
      minute: Number(minute),
      second: Number(second),
      millisecond: Number(fraction.padEnd(3, '0').slice(0, 3)),
    },
    { zone: zone ? `UTC${offset}` : timeZone },
  ).toJSDate();
}

/** A time without a zone is UTC unless the options say otherwise, never the machine's own. */
export function readTime(text: string, options: TimeOptions = {}): Date | null {
  if (!text) return null;
  // Fabric leaves out the Z.
  const inUtc = options.timeZone || text.endsWith('Z') ? text : `${text}Z`;
  const time = text.length <= 80 ? (exactTime(inUtc) ?? parse(text.replace(/\s+/g, ' '), options)) : null;
  const year = time?.getUTCFullYear() ?? NaN;
  // Diagnostic logs, .NET and SQL Server write these years for "not yet". A zone can tip them into the year before.
  if ([0, 1, 1600, 1601, 1899, 1900].includes(year)) return null;
  if (!(year >= 2000 && year < 2200))
    throw badInput(`"${text.slice(0, 60)}" is not a time such as 2026-03-01T05:00:00Z`);
  return time;
}
