import { mean, sumBy } from 'es-toolkit';
import { type Day, MINUTE } from '@/lib/days';

const KEPT = 24;

/** Sorted durations. Beyond 24, evenly spaced ones stand for the rest. */
export function thin(durations: number[]): number[] {
  const sorted = durations.toSorted((a, b) => a - b);
  if (sorted.length <= KEPT) return sorted;
  return Array.from(
    { length: KEPT },
    (_, i) => sorted[Math.round((i * (sorted.length - 1)) / (KEPT - 1))] ?? 0,
  );
}

export function quantile(sorted: number[], fraction: number): number | null {
  const position = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below === undefined || above === undefined ? null : below + (above - below) * (position % 1);
}

export interface DayOfDurations {
  day: Day;
  successes: number;
  durations: number[];
}

const MIN_SAMPLES = 5;

/** A least-squares line through the daily medians, if it explains most of their variation. */
function trendOf(days: DayOfDurations[]) {
  const points = days.flatMap(({ day, durations }) =>
    durations.length ? [{ x: day, y: quantile(durations, 0.5) ?? 0 }] : [],
  );
  if (points.length < MIN_SAMPLES) return null;
  const [meanX, meanY] = [mean(points.map(({ x }) => x)), mean(points.map(({ y }) => y))];
  const xy = sumBy(points, ({ x, y }) => (x - meanX) * (y - meanY));
  const xx = sumBy(points, ({ x }) => (x - meanX) ** 2);
  const yy = sumBy(points, ({ y }) => (y - meanY) ** 2);
  if (xy <= 0 || xy ** 2 / (xx * yy) < 0.6) return null;
  return {
    growthMsPerDay: xy / xx,
    trendMs: meanY + (xy / xx) * (Math.max(...points.map(({ x }) => x)) - meanX),
  };
}

interface Baseline {
  samples: number;
  medianMs: number | null;
  p95Ms: number | null;
  growthMsPerDay: number | null;
  /** Where the trend stood on the step's last day. */
  trendMs: number | null;
}

/** What is normal for a step, from its successful attempts. */
export function baselineOf(days: DayOfDurations[]): Baseline {
  const sorted = days.flatMap(({ durations }) => durations).sort((a, b) => a - b);
  return {
    samples: sumBy(days, ({ successes }) => successes),
    medianMs: quantile(sorted, 0.5),
    p95Ms: quantile(sorted, 0.95),
    ...(trendOf(days) ?? { growthMsPerDay: null, trendMs: null }),
  };
}

export function suggestedLimit({ samples, medianMs, p95Ms }: Baseline): number | null {
  if (samples < MIN_SAMPLES || medianMs === null || p95Ms === null) return null;
  return Math.ceil(Math.max(3 * medianMs, 1.5 * p95Ms, 1) / MINUTE) * MINUTE;
}

/** Days from the step's last run until its trend meets the limit. */
export function daysToBreach({ growthMsPerDay, trendMs }: Baseline, limitMs: number | null): number | null {
  if (!growthMsPerDay || trendMs === null || !limitMs) return null;
  return Math.max(0, Math.ceil((limitMs - trendMs) / growthMsPerDay));
}
