import { sum } from 'es-toolkit';
import { href } from '@/components/href';
import { KIND_LOOKS, STATE_LOOKS } from '@/components/incident-badges';
import { Link } from '@/components/ui/link';
import { colourOf } from '@/components/verdict';
import type { QueueCounts } from '@/lib/features/incidents/queue';
import type { Freshness } from '@/lib/features/freshness/freshness';
import { formatCount, pluralise } from '@/lib/base/words';

interface Props {
  fresh: Freshness;
  counts: QueueCounts;
  /** How many pipelines could be found overdue. */
  watched: number;
  query: Record<string, string>;
}

export function Counts({ fresh, counts: { openByKind, closed }, watched, query }: Props) {
  const open = sum([...openByKind.values()]);
  const ofKind = (kind: string) => ({
    look: KIND_LOOKS[kind],
    count: openByKind.get(kind) ?? 0,
    filter: { kind, state: undefined },
  });
  const tiles = {
    'Open incidents': { look: STATE_LOOKS.open, count: open, filter: { kind: undefined, state: undefined } },
    Swallowed: ofKind('swallowed'),
    Stuck: ofKind('stuck'),
    Overdue: ofKind('overdue'),
    'Recently closed': {
      look: STATE_LOOKS.recovered,
      count: closed,
      filter: { kind: undefined, state: 'closed' },
    },
  };
  const isInDoubt = fresh.doubts.length > 0;
  const note = (label: string, count: number) =>
    label === 'Overdue'
      ? `${watched ? pluralise(watched, 'pipeline') : 'no schedule'} watched`
      : label !== 'Recently closed' &&
        (label === 'Stuck' ? fresh.state === 'stale' : isInDoubt) &&
        count > 0 &&
        'or more';
  // Where nothing is looked at, finding none is not a zero.
  const blind: Record<string, boolean> = {
    'Open incidents': isInDoubt,
    Swallowed: isInDoubt,
    Overdue: !watched,
    Stuck: fresh.workspaces.every(({ stale, retired }) => stale || retired),
  };
  return (
    <div className="flex min-w-0 flex-1 gap-1.5 overflow-x-auto sm:flex-wrap">
      {Object.entries(tiles).map(([label, { look, count, filter }]) => (
        <Link
          key={label}
          href={
            label === 'Overdue' && !watched && !count
              ? '/schedules'
              : href('/', { ...query, cursor: null, ...filter })
          }
          aria-current={
            (query.kind === filter.kind && (query.state ?? 'open') === (filter.state ?? 'open')) || undefined
          }
          className="flex h-8 shrink-0 items-center gap-1.5 rounded-full border bg-surface px-3 text-[13px] -outline-offset-2 hover:border-muted aria-[current]:border-accent"
        >
          {look && <look.icon aria-hidden className="size-3.5" style={{ color: colourOf(look.tone) }} />}
          {label} <b className="font-semibold">{blind[label] && !count ? 'unknown' : formatCount(count)}</b>{' '}
          <span className="text-xs text-muted empty:hidden">{note(label, count)}</span>
        </Link>
      ))}
    </div>
  );
}
