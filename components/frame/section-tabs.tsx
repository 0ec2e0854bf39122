'use client';

import { usePathname } from 'next/navigation';
import type { Actor } from '@/lib/auth/rights';
import { Link } from '../ui/link';
import { findSection, listAllowed } from './navigation';
import { useWorkCounts } from './work-count';

/** Links to the other pages of the section, on a page that is one of its tabs. */
export function SectionTabs({ actor }: { actor: Actor }) {
  const [path, getCount] = [usePathname(), useWorkCounts()];
  const section = findSection(path);
  if (!section?.tabs?.some(({ href }) => href === path)) return null;
  return (
    <nav aria-label={section.label} className="flex flex-wrap gap-x-4 border-b print:hidden">
      {listAllowed(actor, section.tabs).map(({ href, label, count }) => (
        <Link
          key={href}
          href={href}
          title={getCount(count).title}
          aria-current={href === path ? 'page' : undefined}
          className="-mb-px flex items-center gap-1.5 border-b-2 border-transparent py-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {label}
          {getCount(count).mark}
        </Link>
      ))}
    </nav>
  );
}
