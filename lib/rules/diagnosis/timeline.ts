import { partition, sumBy } from 'es-toolkit';
import { type Item, hasRun, getItemName } from './items';
import type { Layout } from './layout';
import { toState } from '@/lib/rules/facts/status';
import { type StepState, getItemsState } from './step-rows';

export interface Bar {
  /** Milliseconds after the run's start. */
  from: number;
  to: number;
  state: StepState;
  /** The wait since the attempt before. */
  waitedMs: number;
}

export interface Lane {
  step: string;
  /** The item's name, if it has one. */
  item: string;
  /** More than one when a loop's items share the lane. */
  items: number;
  depth: number;
  state: StepState;
  attempts: number;
  bars: Bar[];
}

const ITEMS_PER_STEP = 10;
const MAX_BARS = 40;
const MAX_LANES = 150;
// With more lanes than fit on a screen, a failure could be scrolled past.
const IN_ORDER_UP_TO = 24;

const rankOf = (state: StepState | undefined) =>
  state === 'failed' ? 0 : state === 'retried' || state === 'running' ? 1 : 2;

/** A lane per step with its attempts and the waits between them. A loop's uneventful items share one lane. */
export function buildTimeline(layout: Layout, startedAt: Date | null, endedAt: Date | null) {
  const ran = layout.items.filter(hasRun);
  const origin = Math.min(startedAt?.getTime() ?? Infinity, ran[0]?.start ?? Infinity);
  const lastSeen = ran.reduce(
    (latest, { end, last }) => Math.max(latest, Number.isFinite(end) ? end : last.startedAt.getTime()),
    origin,
  );
  const totalMs = ran.length ? Math.max(lastSeen, endedAt?.getTime() ?? 0) - origin : 0;
  const offset = (time: number) => Math.min(time - origin, totalMs);

  function barsOf({ attempts }: Item): Bar[] {
    let previous: number | null = null;
    return attempts
      .map(({ startedAt: start, endedAt: end, durationMs, status }) => {
        const from = offset(start.getTime());
        const to = end ? offset(end.getTime()) : durationMs === null ? totalMs : from + durationMs;
        const waitedMs = Math.max(0, from - (previous ?? from));
        previous = to;
        return { from, to, state: toState(status), waitedMs };
      })
      .slice(-MAX_BARS);
  }

  /** When any of some items was running. Gaps too small to draw are closed, which bounds the number of bars. */
  function busyTimes(items: Item[]) {
    const spans: { from: number; to: number }[] = [];
    for (const { start, end } of items.toSorted((a, b) => a.start - b.start)) {
      const [from, to, open] = [offset(start), offset(end), spans.at(-1)];
      if (open && from - open.to <= totalMs / MAX_BARS) open.to = Math.max(open.to, to);
      else spans.push({ from, to });
    }
    return spans;
  }

  const stateIn = (items: Item[]) =>
    getItemsState(items.filter((item) => layout.decides(item))) ?? 'succeeded';

  function laneOf(step: string, items: Item[]): Lane[] {
    const [first] = items;
    if (!first) return [];
    const state = stateIn(items);
    const alone = items.length === 1;
    return [
      {
        step,
        item: alone && layout.isInLoop(step) ? getItemName(first) : '',
        items: items.length,
        depth: layout.containersOf(step).length,
        state,
        attempts: sumBy(items, ({ attempts }) => attempts.length),
        bars: alone ? barsOf(first) : busyTimes(items).map((span) => ({ ...span, state, waitedMs: 0 })),
      },
    ];
  }

  const lanes = [...layout.byStep].flatMap(([step, all]) => {
    const items = all.filter(hasRun);
    if (layout.isPolling(step)) return laneOf(step, items);
    const [eventful, quiet] = partition(items, (item) => rankOf(stateIn([item])) < 2);
    eventful.sort((a, b) => rankOf(stateIn([a])) - rankOf(stateIn([b])));
    const [moreFailed, others] = partition(eventful.slice(ITEMS_PER_STEP), ({ state }) => state === 'failed');
    const groups = [...eventful.slice(0, ITEMS_PER_STEP).map((item) => [item]), moreFailed, others, quiet];
    return groups.flatMap((group) => laneOf(step, group));
  });
  const failuresFirst = lanes.length > IN_ORDER_UP_TO && lanes.some(({ state }) => state === 'failed');
  if (failuresFirst) lanes.sort((a, b) => Number(b.state === 'failed') - Number(a.state === 'failed'));
  return {
    totalMs,
    rows: sumBy(layout.items, ({ attempts }) => attempts.length),
    failuresFirst,
    lanes: lanes.slice(0, MAX_LANES),
    moreLanes: Math.max(0, lanes.length - MAX_LANES),
  };
}
export type Timeline = ReturnType<typeof buildTimeline>;
