import type { ComponentProps, ReactNode } from 'react';
import { twJoin } from 'tailwind-merge';

const CONTROL =
  'bg-surface placeholder:text-muted max-w-full min-w-0 rounded-md border px-2.5 shadow-xs disabled:opacity-60';

export const Input = ({ className, ...props }: ComponentProps<'input'>) => (
  <input className={twJoin(CONTROL, 'h-8', className)} {...props} />
);

export const Select = ({ className, ...props }: ComponentProps<'select'>) => (
  <select className={twJoin(CONTROL, 'h-8', className)} {...props} />
);

/** The choices of a `Select`, by value. */
export const Options = ({ labels }: { labels: Record<string, string> }) =>
  Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

export const Textarea = ({ className, ...props }: ComponentProps<'textarea'>) => (
  <textarea rows={3} className={twJoin(CONTROL, 'py-1.5', className)} {...props} />
);

export const Field = ({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: ReactNode;
  children: ReactNode;
}) => (
  <div className="min-w-0 space-y-1">
    <label className="grid gap-1">
      <span className="text-[13px] font-medium">{label}</span>
      {children}
    </label>
    {hint && <p className="text-xs text-muted">{hint}</p>}
  </div>
);

export const Checkbox = ({ label, ...props }: { label: ReactNode } & ComponentProps<'input'>) => (
  <label className="flex items-center gap-2">
    <input type="checkbox" className="size-4 shrink-0 accent-accent" {...props} />
    {label}
  </label>
);
