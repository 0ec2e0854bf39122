import type { ReactNode } from 'react';
import { Link } from './link';

interface Props {
  label: ReactNode;
  value: ReactNode;
  /** The counts behind a rate, or what a figure leaves out. */
  note?: ReactNode;
  /** The rows behind the number. */
  href: string;
  active?: boolean;
  /** Nothing was there to count, so the value would be a false zero. */
  unknown?: boolean;
}

export const Stats = ({ children }: { children: ReactNode }) => (
  <div className="flex flex-wrap gap-2 *:min-w-0 *:flex-1 *:basis-26 max-sm:has-[>:nth-child(4):last-child]:*:basis-36 sm:gap-3 sm:*:basis-32">
    {children}
  </div>
);

export const Stat = ({ label, value, note, href, active, unknown }: Props) => (
  <Link
    href={href}
    aria-current={active || undefined}
    className="rounded-lg border bg-surface px-2.5 py-2 shadow-xs hover:border-muted aria-[current]:border-accent sm:px-3.5 sm:py-2.5"
  >
    <span className="flex items-center gap-1.5 text-xs text-muted sm:text-[13px]">{label}</span>
    <span className="block text-lg font-semibold tracking-tight sm:text-xl">
      {unknown ? 'unknown' : value}
    </span>
    {note && <span className="block text-xs text-muted">{note}</span>}
  </Link>
);
