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
}

export const Stats = ({ children }: { children: ReactNode }) => (
  <div className="grid grid-cols-2 gap-2 sm:grid-cols-[repeat(auto-fit,minmax(8rem,1fr))] sm:gap-3">
    {children}
  </div>
);

export const Stat = ({ label, value, note, href, active }: Props) => (
  <Link
    href={href}
    aria-current={active || undefined}
    className="rounded-lg border bg-surface px-3.5 py-2.5 shadow-xs hover:border-muted aria-[current]:border-accent"
  >
    <span className="flex items-center gap-1.5 text-[13px] text-muted">{label}</span>
    <span className="block text-xl font-semibold tracking-tight tabular-nums">{value}</span>
    {note && <span className="block text-xs text-muted">{note}</span>}
  </Link>
);
