import type { ReactNode } from 'react';

interface Props {
  title: ReactNode;
  description?: ReactNode;
  /** Filters and buttons. */
  children?: ReactNode;
}

export const PageHeader = ({ title, description, children }: Props) => (
  <div className="flex flex-wrap items-end gap-x-4 gap-y-3">
    <div className={`min-w-0 grow ${description ? 'basis-80' : ''}`}>
      <h1 className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xl font-semibold tracking-tight wrap-anywhere">
        {title}
      </h1>
      {description && <div className="mt-1 text-muted">{description}</div>}
    </div>
    {children && <div className="flex max-w-full flex-wrap items-center gap-2 print:hidden">{children}</div>}
  </div>
);
