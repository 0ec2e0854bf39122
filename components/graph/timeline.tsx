import { Fragment } from 'react';
import type { Bar, Lane, Timeline as Lanes } from '@/lib/rules/diagnosis/timeline';
import { formatDuration, pluralise } from '@/lib/base/words';
import { colourOf } from '../verdict';
import { STATE_LOOKS } from './looks';

const ROW =
  'grid grid-cols-[minmax(0,5fr)_minmax(0,6fr)] items-center gap-x-3 px-4 sm:grid-cols-[minmax(0,2fr)_minmax(0,3fr)_4.5rem]';

const describeBar =
  ({ items, bars }: Lane) =>
  ({ state, from, to, waitedMs }: Bar, index: number) =>
    [
      items === 1 && bars.length > 1 && `Attempt ${index + 1}`,
      waitedMs > 0 && `after a wait of ${formatDuration(waitedMs)}`,
      `${STATE_LOOKS[state].label.toLowerCase()}, ${formatDuration(to - from)}`,
    ]
      .filter(Boolean)
      .join(' ');

function noteOf({ item, items, attempts, bars }: Lane): string {
  const waited = bars.reduce((sum, { waitedMs }) => sum + waitedMs, 0);
  return [
    item,
    items > 1 && pluralise(items, 'item'),
    attempts > items && pluralise(attempts, 'attempt'),
    waited > 0 && `waited ${formatDuration(waited)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function LaneRow({ lane, totalMs }: { lane: Lane; totalMs: number }) {
  const { step, depth, state, bars } = lane;
  const { icon: Icon, label, tone } = STATE_LOOKS[state];
  const share = (ms: number) => `${(ms / (totalMs || 1)) * 100}%`;
  const note = noteOf(lane);
  return (
    <li className={`${ROW} py-1 hover:bg-canvas`}>
      <div className="flex items-center gap-1.5 text-[13px]" style={{ paddingLeft: Math.min(depth, 3) * 12 }}>
        <Icon role="img" aria-label={label} className="size-3.5 shrink-0" style={{ color: colourOf(tone) }} />
        <div className="min-w-0 wrap-anywhere">
          {step} {note && <span className="inline-block text-xs text-muted">{note}</span>}
        </div>
      </div>
      <div
        role="img"
        aria-label={bars.map(describeBar(lane)).join('; ')}
        className="relative h-3.5 rounded-sm bg-subtle"
      >
        {bars.map((bar, index) => (
          <Fragment key={index}>
            {bar.waitedMs > 0 && (
              <span
                title={`Waited ${formatDuration(bar.waitedMs)}`}
                className="absolute top-1.5 border-t-2 border-dotted border-muted"
                style={{ left: share(bar.from - bar.waitedMs), width: share(bar.waitedMs) }}
              />
            )}
            <span
              title={describeBar(lane)(bar, index)}
              className="absolute inset-y-0 min-w-0.75 rounded-sm ring-1 ring-surface"
              style={{
                left: `min(${share(bar.from)}, 100% - 3px)`,
                width: share(bar.to - bar.from),
                background: colourOf(STATE_LOOKS[bar.state].tone),
              }}
            />
          </Fragment>
        ))}
      </div>
      <div className="text-right text-xs text-muted tabular-nums max-sm:hidden">
        {lane.items === 1 && formatDuration(bars.reduce((sum, { from, to }) => sum + to - from, 0))}
      </div>
    </li>
  );
}

export const Timeline = ({ timeline: { lanes, totalMs, moreLanes } }: { timeline: Lanes }) => (
  <div className="py-2">
    <div aria-hidden className={`${ROW} pb-1 text-xs text-muted tabular-nums`}>
      <div className="col-start-2 flex justify-between">
        <span>0s</span>
        <span className="max-sm:hidden">{formatDuration(totalMs / 2)}</span>
        <span>{formatDuration(totalMs)}</span>
      </div>
    </div>
    <ul aria-label="Activity runs">
      {lanes.map((lane, index) => (
        <LaneRow key={index} lane={lane} totalMs={totalMs} />
      ))}
    </ul>
    {moreLanes > 0 && (
      <p className="px-4 pt-1 text-xs text-muted">{pluralise(moreLanes, 'more row')} not shown.</p>
    )}
  </div>
);
