import { DateTime } from 'luxon';

/** A calendar day in the team's zone, counted from 1970-01-01. */
export type Day = number;

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function toDay(time: Date, zone: string): Day {
  const offset = zone === 'UTC' ? 0 : DateTime.fromJSDate(time, { zone }).offset;
  return Math.floor((time.getTime() + offset * MINUTE) / DAY);
}

export const formatDay = (day: Day) => new Date(day * DAY).toISOString().slice(0, 10);

export function parseDay(text: string): Day | null {
  const date = DateTime.fromFormat(text, 'yyyy-MM-dd', { zone: 'UTC' });
  return date.isValid ? date.toMillis() / DAY : null;
}

export const startOfDay = (day: Day, zone: string) =>
  zone === 'UTC' ? new Date(day * DAY) : DateTime.fromISO(formatDay(day), { zone }).toJSDate();

/** The first Monday to Friday after a day. Day 0 was a Thursday. */
export function findNextWorkingDay(day: Day): Day {
  const weekday = (day + 4) % 7;
  return day + (weekday === 5 ? 3 : weekday === 6 ? 2 : 1);
}

export const listDays = (from: Day, to: Day): Day[] =>
  Array.from({ length: to - from + 1 }, (_, i) => from + i);
