import { ExternalLink } from 'lucide-react';
import type { ComponentProps } from 'react';
import { twJoin } from 'tailwind-merge';
import { Link } from './link';

const LOOKS = {
  primary: 'bg-accent text-on-accent border-transparent hover:opacity-90',
  plain: 'bg-surface hover:bg-subtle shadow-xs',
  quiet: 'text-muted hover:bg-subtle hover:text-ink border-transparent',
  danger: 'bg-surface text-failed hover:bg-failed/10 shadow-xs',
};

export interface Look {
  look?: keyof typeof LOOKS;
  className?: string;
}

export const buttonClass = ({ look = 'plain', className }: Look = {}) =>
  twJoin(
    'inline-flex h-8 shrink-0 items-center justify-center gap-1.5 rounded-md border px-2.5 text-[13px] font-medium whitespace-nowrap disabled:opacity-50 print:hidden [&>svg]:size-3.5',
    LOOKS[look],
    className,
  );

export const Button = ({ look, className, ...props }: Look & ComponentProps<'button'>) => (
  <button type="button" className={buttonClass({ look, className })} {...props} />
);

export const ButtonLink = ({ look, className, ...props }: Look & ComponentProps<typeof Link>) => (
  <Link className={buttonClass({ look, className })} {...props} />
);

/** A link to another site. */
export const OutLink = ({ href, children }: { href: string; children: string }) => (
  <a href={href} target="_blank" rel="noreferrer" className={buttonClass()}>
    {children} <ExternalLink aria-hidden />
  </a>
);
