import { Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export const Empty = ({ icon: Icon = Inbox, title, action, children }: Props) => (
  <div className="mx-auto flex max-w-md flex-col items-center gap-2 px-4 py-10 text-center">
    <Icon aria-hidden className="size-6 text-muted" />
    <p className="font-medium wrap-anywhere">{title}</p>
    {children && <p className="text-muted">{children}</p>}
    {action && <div className="mt-2 flex flex-wrap justify-center gap-2">{action}</div>}
  </div>
);
