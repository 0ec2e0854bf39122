import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export const TONES = {
  muted: 'text-muted bg-subtle',
  accent: 'text-accent bg-accent/10',
  warning: 'text-warning bg-warning/10',
  failed: 'text-failed bg-failed/10',
  swallowed: 'text-swallowed bg-swallowed/10',
  logged: 'text-logged bg-logged/10',
  retried: 'text-retried bg-retried/10',
  clean: 'text-clean bg-clean/10',
};
export type Tone = keyof typeof TONES;

export interface BadgeLook {
  tone?: Tone;
  icon?: LucideIcon;
  /** What it means, shown on hover. */
  title?: string;
}

export const Badge = ({
  tone = 'muted',
  icon: Icon,
  title,
  children,
}: BadgeLook & { children: ReactNode }) => (
  <span
    title={title}
    className={`inline-flex h-5.5 shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium tracking-normal whitespace-nowrap ${TONES[tone]}`}
  >
    {Icon && <Icon aria-hidden className="size-3.5" />}
    {children}
  </span>
);
