import { DateTime } from 'luxon';
import { DAY, type Day, HOUR, MINUTE } from './days';

/** Such as "2 Mar 07:15", with the year if it is not this one. */
export function formatTime(at: Date, zone: string, now: Date): string {
  const time = DateTime.fromMillis(at.getTime(), { zone, locale: 'en-US' });
  return time.toFormat(
    time.hasSame(DateTime.fromJSDate(now, { zone }), 'year') ? 'd MMM HH:mm' : 'd MMM yyyy HH:mm',
  );
}

export const shortDay = (day: Day) =>
  DateTime.fromMillis(day * DAY, { zone: 'UTC', locale: 'en-US' }).toFormat('d MMM');

export function formatAgo(at: Date, now: Date): string {
  const ms = Math.abs(now.getTime() - at.getTime());
  if (ms < MINUTE) return 'just now';
  const [size, unit] = ms < HOUR ? [MINUTE, 'm'] : ms < 2 * DAY ? [HOUR, 'h'] : [DAY, 'd'];
  const span = `${Math.floor(ms / size)}${unit}`;
  return at > now ? `in ${span}` : `${span} ago`;
}
