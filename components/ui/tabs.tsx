'use client';

import { usePathname } from 'next/navigation';
import { Link } from './link';

/** Links to the pages of one section. */
export function Tabs({ label, tabs }: { label: string; tabs: { href: string; label: string }[] }) {
  const path = usePathname();
  return (
    <nav aria-label={label} className="flex flex-wrap gap-x-5 border-b print:hidden">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          aria-current={tab.href.split('?')[0] === path ? 'page' : undefined}
          className="-mb-px border-b-2 border-transparent py-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
