import { range } from 'es-toolkit';
import { DAY, HOUR, MINUTE, formatDay } from '@/lib/base/days';

const dates = new Map<number, string>();
const listPadded = (width: number) => range(10 ** width).map((value) => String(value).padStart(width, '0'));
const [TWO_DIGITS, THREE_DIGITS] = [listPadded(2), listPadded(3)];
const padded = (value: number) => TWO_DIGITS[Math.floor(value)] ?? '';

/** A time as Prisma stores it in SQLite, where times are compared as text. `toISOString` is too slow for imports. */
export function formatStoredTime(time: Date): string {
  const day = Math.floor(time.getTime() / DAY);
  const ms = time.getTime() - day * DAY;
  let date = dates.get(day);
  if (!date) dates.set(day, (date = formatDay(day)));
  const clock = `${padded(ms / HOUR)}:${padded((ms % HOUR) / MINUTE)}:${padded((ms % MINUTE) / 1000)}`;
  return `${date}T${clock}.${THREE_DIGITS[ms % 1000] ?? ''}+00:00`;
}
