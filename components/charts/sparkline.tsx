import type { Tone } from '../ui/badge';
import { colourOf } from '../verdict';

const [WIDTH, HEIGHT] = [84, 22];

/** Counts per day, oldest first. Plain SVG, so that a list needs no chart library. */
export function Sparkline({
  values,
  tone = 'failed',
  label,
}: {
  values: number[];
  tone?: Tone;
  label: string;
}) {
  const [most, step] = [Math.max(1, ...values), WIDTH / values.length];
  const bar = (value: number, i: number) =>
    `M${((i + 0.5) * step).toFixed(1)} ${HEIGHT}v-${value ? Math.max(4, Math.round((value / most) * HEIGHT)) : 1}`;
  const bars = (filled: boolean) =>
    values.map((value, i) => (value > 0 === filled ? bar(value, i) : '')).join('');
  return (
    <svg role="img" width={WIDTH} height={HEIGHT} strokeWidth={step * 0.7} className="shrink-0">
      <title>{label}</title>
      <path d={bars(false)} stroke="var(--line)" />
      <path d={bars(true)} stroke={colourOf(tone)} />
    </svg>
  );
}
