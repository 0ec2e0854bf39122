import { isEqual, sortBy, uniq } from 'es-toolkit';
import { compareText, groupInto } from '@/lib/base/collections';
import { type Load, isMissed } from './loads';

/** The states that spoil whatever is loaded from an asset. */
export const SPOILING = ['behind', 'stale-input', 'suspect'] as const;
export type PeriodState = (typeof SPOILING)[number] | 'gaps';

export const isSpoiling = (state: string) => SPOILING.some((one) => one === state);

/** The end of a period that has not ended. */
export const FOREVER = new Date('9999-01-01T00:00:00Z');

/** A time during which an asset was not whole, because of one load. Gaps overlap the other states, which never overlap. */
export interface Period {
  assetId: string;
  state: PeriodState;
  from: Date;
  until: Date;
  /** When the asset came to this state, which may be several periods ago. */
  since: Date;
  /** Both are empty for an asset that only follows its inputs. */
  runId: string;
  linkId: string;
  /** The failures that it comes down to, however far upstream. */
  occurrenceIds: string[];
  /** The inputs that were not whole. */
  inputIds: string[];
}

/** A load with what bears on it from outside. */
export interface Turn extends Load {
  /** When a person said that its data had been loaded some other way. */
  backfilledAt: Date | null;
  /** The periods of its inputs in which it began. For a whole run, also those that its own loads opened. */
  spoiledBy: Period[];
  /** The occurrences that say that it was empty, too small or written twice. */
  suspicions: string[];
  /** When a miss had failed for good. Until then it may have been writing. */
  failedAt: Date | null;
  /** Equal for runs that did the same work. Empty if that is not known. */
  work: string;
}

const listCauses = (periods: Period[]) => ({
  occurrenceIds: uniq(periods.flatMap(({ occurrenceIds }) => occurrenceIds)).sort(),
  inputIds: uniq(periods.map(({ assetId }) => assetId)).sort(),
});

function findTrouble(turn: Turn): Pick<Period, 'state' | 'occurrenceIds' | 'inputIds'> | null {
  if (isMissed(turn.outcome)) return { state: 'behind', occurrenceIds: turn.occurrenceIds, inputIds: [] };
  if (turn.spoiledBy.length) return { state: 'stale-input', ...listCauses(turn.spoiledBy) };
  return turn.suspicions.length ? { state: 'suspect', occurrenceIds: turn.suspicions, inputIds: [] } : null;
}

const earliest = (...times: (Date | null | undefined)[]) =>
  new Date(Math.min(FOREVER.getTime(), ...times.flatMap((time) => time?.getTime() ?? [])));

/** Walking back in time, remembers the later loads that would make up for each kind of miss. */
function createMendFinder() {
  const later = new Map<string, Turn[]>();
  const keyOf = ({ link }: Turn, ...parts: string[]) =>
    JSON.stringify([link.pipelineId, link.step, ...parts]);
  // One pipeline may do many kinds of work, and a run mends only its own.
  const workOf = ({ link, item, work }: Turn) => (link.step ? work : item);
  const getNext = (key: string) => later.get(key)?.at(-1);
  const findAfter = ({ failedAt }: Turn, key: string) =>
    later.get(key)?.findLast(({ at }) => !failedAt || at > failedAt)?.at;
  const keyUnderTop = (turn: Turn, ...work: string[]) => keyOf(turn, 'top', turn.topGroupId, ...work);
  const findUnderOtherTop = (miss: Turn, ...work: string[]) =>
    later.get(keyUnderTop(miss, ...work))?.findLast(({ topRunId }) => topRunId !== miss.topRunId)?.at;
  return {
    note(good: Turn) {
      const topKeys = [keyUnderTop(good), keyUnderTop(good, workOf(good))];
      // The first stands for all its siblings, so that a miss need not search through them.
      for (const key of topKeys) if (getNext(key)?.topRunId === good.topRunId) later.get(key)?.pop();
      const keys = [keyOf(good), keyOf(good, 'group', good.groupId), ...topKeys];
      if (good.mends && !good.suspicions.length)
        keys.push(keyOf(good, 'own', workOf(good)), keyOf(good, 'any'));
      if (good.mends === 'all' && !good.suspicions.length) keys.push('all');
      for (const key of keys) if (!later.get(key)?.push(good)) later.set(key, [good]);
    },
    find(miss: Turn): Date {
      const late = getNext(keyOf(miss));
      return earliest(
        miss.backfilledAt,
        findAfter(miss, 'all'),
        findAfter(miss, keyOf(miss, 'own', workOf(miss))),
        findAfter(miss, workOf(miss) ? keyOf(miss, 'own', '') : keyOf(miss, 'any')),
        getNext(keyOf(miss, 'group', miss.groupId))?.at,
        findUnderOtherTop(miss, workOf(miss)),
        workOf(miss) ? findUnderOtherTop(miss, '') : findUnderOtherTop(miss),
        late && miss.lateUntil && late.at < miss.lateUntil ? late.at : null,
      );
    },
  };
}

/** Gives each period the start of the unbroken stretch in its state. */
function linkUp(periods: Period[], before: Period | undefined): Period[] {
  let previous = before;
  return periods.map((period) => {
    if (period.state === 'gaps') return period;
    const goesOn = previous?.state === period.state && isEqual(previous.until, period.from);
    previous = { ...period, since: previous && goesOn ? previous.since : period.from };
    return previous;
  });
}

/** The periods that an asset's loads open from `start` on, and the gaps of earlier misses. `before` is the period that led up to it. */
export function listPeriods(assetId: string, given: Turn[], start: Date, before?: Period): Period[] {
  const turns = given
    .filter(({ outcome }) => outcome === 'succeeded' || isMissed(outcome))
    .sort(
      (a, b) =>
        a.at.getTime() - b.at.getTime() ||
        Number(isMissed(a.outcome)) - Number(isMissed(b.outcome)) ||
        compareText(a.runId, b.runId) ||
        compareText(a.link.id, b.link.id),
    );
  const mends = createMendFinder();
  const periods: Period[] = [];
  let nextAt = FOREVER;
  // No load mends a miss that comes after it.
  const firstMiss = turns.findIndex(({ outcome }) => isMissed(outcome));
  for (const [index, turn] of [...turns.entries()].reverse()) {
    const { at: from, runId, link, backfilledAt } = turn;
    const [trouble, place] = [findTrouble(turn), { assetId, from, since: from, runId, linkId: link.id }];
    const until = earliest(nextAt, trouble?.state === 'stale-input' ? null : backfilledAt);
    if (trouble && until > from && from >= start) periods.push({ ...place, ...trouble, until });
    if (trouble?.state === 'behind')
      periods.push({ ...place, ...trouble, state: 'gaps', until: mends.find(turn) });
    else if (firstMiss >= 0 && index > firstMiss) mends.note(turn);
    nextAt = from;
  }
  return linkUp(periods.reverse(), before);
}

/** The periods of an asset that has no loads, such as a report: it is stale while any of its inputs is not whole. */
export function followInputs(assetId: string, inputs: Period[], start: Date, before?: Period): Period[] {
  const opening = groupInto(inputs, ({ from }) => Math.max(from.getTime(), start.getTime()));
  const closing = groupInto(inputs, ({ until }) => until.getTime());
  const times = uniq([...opening.keys(), ...closing.keys()]).sort((a, b) => a - b);
  const open = new Set<Period>();
  const periods: Period[] = [];
  for (const [index, time] of times.entries()) {
    opening.get(time)?.forEach((period) => open.add(period));
    closing.get(time)?.forEach((period) => open.delete(period));
    const [from, until] = [new Date(time), new Date(times[index + 1] ?? FOREVER)];
    if (open.size && from < until)
      periods.push({
        ...{ assetId, state: 'stale-input', from, until, since: from, runId: '', linkId: '' },
        ...listCauses([...open]),
      });
  }
  return linkUp(periods, before);
}

/** The first moment at which two lists of one asset's periods would tell its readers different things. */
export function findFirstChange(before: Period[], after: Period[]): Date | null {
  const [old, now] = [before, after].map((periods) =>
    sortBy(
      periods.filter(({ state }) => isSpoiling(state)),
      [({ from }) => from.getTime()],
    ),
  );
  for (let index = 0; old?.[index] || now?.[index]; index++) {
    const [a, b] = [old?.[index], now?.[index]];
    const opening = (period?: Period) =>
      period && [period.from, period.state, period.runId, period.occurrenceIds];
    if (!isEqual(opening(a), opening(b))) return earliest(a?.from, b?.from);
    if (!isEqual(a?.until, b?.until)) return earliest(a?.until, b?.until);
  }
  return null;
}

/** Finds the period of one asset that holds a moment. They must be in order, and not overlap. */
export function findPeriodAt(periods: Period[], time: Date): Period | undefined {
  let [low, high] = [0, periods.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((periods[middle]?.until ?? FOREVER) <= time) low = middle + 1;
    else high = middle;
  }
  const found = periods[low];
  return found && found.from <= time ? found : undefined;
}
