import { DateTime } from 'luxon';
import { badInput } from '@/lib/errors';
import type { ReadOptions } from './options';

type TimeOptions = Pick<ReadOptions, 'timeZone' | 'dateOrder'>;

const UTC_ISO = /^\d{4}-\d\d-(?:[01]\d|2[0-8])T\d\d:\d\d:\d\d(?:\.\d+)?Z$/;
const NUMERIC_DATE = /^(\d{1,4})[/.-](\d{1,2})[/.-](\d{1,4})(?:[T\s,]+(.*))?$/;
const CLOCK = /^(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]m)?\s*(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$/i;

function datePart(text: string, [a, b, c]: string[], order: TimeOptions['dateOrder']) {
  const [first, second, third] = [Number(a), Number(b), Number(c)];
  if (a?.length === 4) return { year: first, month: second, day: third };
  if (c?.length !== 4) throw badInput(`"${text}" has no four-digit year`);
  if (!order && first <= 12 && second <= 12 && first !== second) {
    throw badInput(
      `"${text}" could be day first or month first: set the date order (--date-order dmy or mdy)`,
    );
  }
  const dayFirst = order ? order === 'dmy' : first > 12;
  return { year: third, month: dayFirst ? second : first, day: dayFirst ? first : second };
}

function parse(text: string, { timeZone = 'UTC', dateOrder }: TimeOptions): Date {
  if (UTC_ISO.test(text)) return new Date(text);
  const date = NUMERIC_DATE.exec(text);
  const clock = CLOCK.exec(date?.[4] ?? '0:00');
  if (!date || !clock) return DateTime.fromISO(text, { zone: timeZone }).toJSDate();
  const [, hour, minute, second = '0', fraction = '', half, offset] = clock;
  return DateTime.fromObject(
    {
      ...datePart(text, date.slice(1, 4), dateOrder),
      hour: half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hour),
      minute: Number(minute),
      second: Number(second),
      millisecond: Number(fraction.padEnd(3, '0').slice(0, 3)),
    },
    {
      zone: offset ? `UTC${/^[+-]/.test(offset) ? offset.replace(/^(...)(\d\d)$/, '$1:$2') : ''}` : timeZone,
    },
  ).toJSDate();
}

/** A time without a zone is UTC unless the options say otherwise, never the machine's own. */
export function timeOf(text: string, options: TimeOptions = {}): Date | null {
  // Diagnostic logs and .NET write these years for "not yet".
  if (!text || /^(1601|0001)-/.test(text)) return null;
  const time = /\d[-/.]\d/.test(text) ? parse(text, options) : null;
  if (!time || !(time.getUTCFullYear() >= 2000 && time.getUTCFullYear() < 2200)) {
    throw badInput(`"${text.slice(0, 60)}" is not a time such as 2026-03-01T05:00:00Z`);
  }
  return time;
}
