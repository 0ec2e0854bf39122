'use client';

import dynamic from 'next/dynamic';
import type { Tone } from '../ui/badge';

export interface Series {
  key: string;
  label: string;
  tone: Tone;
  /** Bars are stacked. */
  shape?: 'bar' | 'line' | 'dashed';
}

export interface DayChartProps {
  label: string;
  /** A value that is null is unknown, and leaves a gap. A click opens `href`. */
  points: { label: string; href?: string; values: Record<string, number | null> }[];
  series: Series[];
  unit: 'count' | 'duration' | 'percent';
  /** What to say when there is nothing to draw. */
  empty: string;
}

const Plot = dynamic(() => import('./plot'), {
  ssr: false,
  loading: () => <div className="h-full rounded bg-subtle motion-safe:animate-pulse" />,
});

/** The chart library is loaded after the page is usable. */
export function DayChart(props: DayChartProps) {
  const { label, points, series, empty } = props;
  if (!points.some(({ values }) => series.some(({ key }) => typeof values[key] === 'number')))
    return <p className="py-10 text-center text-muted">{empty}</p>;
  return (
    <figure aria-label={label} className="space-y-2">
      <div className="h-48">
        <Plot {...props} />
      </div>
      <figcaption className="flex flex-wrap justify-center gap-x-4 gap-y-1 text-xs text-muted">
        {series.map(({ key, label, tone, shape = 'bar' }) => (
          <span key={key} className="flex items-center gap-1.5">
            <span
              className={
                shape === 'bar'
                  ? 'rounded-xs border-5'
                  : `w-4 border-t-2 ${shape === 'dashed' ? 'border-dashed' : ''}`
              }
              style={{ borderColor: `var(--${tone})` }}
            />
            {label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
