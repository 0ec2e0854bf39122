import { median, uniqBy } from 'es-toolkit';
import { DAY } from '@/lib/base/days';
import { type Load, isMissed } from './loads';
import { FOREVER, type Period, type PeriodState } from './periods';

/** Worst first. */
export const ASSET_STATES = ['behind', 'stale-input', 'suspect', 'gaps', 'unknown', 'current'] as const;
export type AssetState = (typeof ASSET_STATES)[number];

/** How many of an asset's latest loads show its rhythm. */
export const RECENT_LOADS = 40;

/** What is known of an asset without the clock. */
export interface StoredStatus {
  /** Empty if nothing is known to be wrong. */
  trouble: PeriodState | '';
  since: Date | null;
  /** Of the load that is in trouble, or else of the latest. */
  runId: string;
  pipelineId: string;
  step: string;
  outcome: Load['outcome'] | 'backfilled' | '';
  checked: boolean;
  occurrenceIds: string[];
  inputIds: string[];
  loadedAt: Date | null;
  rows: number | null;
  /** After this, its latest load is older than its rhythm allows. */
  expiresAt: Date | null;
}

/** Twice the usual interval, or a longer pause that has come before more than once, such as a weekend. */
function findAllowedAge(good: Load[]): number | null {
  const times = uniqBy(good, ({ topGroupId }) => topGroupId).map(({ at }) => at.getTime());
  const pauses = times.slice(1).map((time, index) => (times[index] ?? time) - time);
  if (pauses.length < 2) return null;
  return Math.max(2 * median(pauses), 1.1 * (pauses.sort((a, b) => b - a)[1] ?? 0));
}

/** The period that decides an asset's state, if it has one: one that spoils and has not ended, or else its first open gap. */
export const pickDecidingPeriod = (last: Period | undefined, gap: Period | undefined) =>
  last && last.until >= FOREVER ? last : gap;

export interface History {
  /** Its latest loads, newest first. */
  recent: Load[];
  /** Its latest period that spoils. */
  last?: Period;
  /** The period that decides, with the load that opened it. */
  deciding?: Period;
  opener?: Load;
}

/** The latest load that was not missed, unless another step's load of the same day is still open to doubt. */
function pickTellingLoad(recent: Load[]): Load | undefined {
  const latest = recent.find(({ outcome }) => !isMissed(outcome));
  const reloadedAt = recent.find(({ mends }) => mends === 'all')?.at.getTime() ?? 0;
  const doubtful = uniqBy(recent, ({ link }) => `${link.pipelineId}/${link.step}`).find(
    ({ outcome, checked, at }) =>
      at.getTime() > Number(latest?.at) - DAY &&
      (outcome === 'running' ||
        (at.getTime() > reloadedAt && (outcome === 'unseen' || (outcome === 'succeeded' && !checked)))),
  );
  return doubtful ?? latest;
}

export function getStoredStatus({ recent, last, deciding, opener }: History): StoredStatus {
  const good = recent.filter(({ outcome }) => outcome === 'succeeded');
  // Only a person's word ends a period with no good load.
  const backfilledAt =
    last?.runId && last.until < FOREVER && last.until > (good[0]?.at ?? last.from) ? last.until : null;
  const loadedAt = backfilledAt ?? good[0]?.at ?? null;
  const latest = pickTellingLoad(recent);
  const isBackfilled = !deciding && !!backfilledAt && !(latest && latest.at > backfilledAt);
  const shown = deciding ? opener : isBackfilled ? recent[0] : latest;
  const allowed = findAllowedAge(good);
  return {
    trouble: deciding?.state ?? '',
    since: deciding?.since ?? null,
    runId: shown?.runId ?? '',
    pipelineId: shown?.link.pipelineId ?? '',
    step: shown?.link.step ?? '',
    outcome: isBackfilled ? 'backfilled' : (shown?.outcome ?? ''),
    checked: isBackfilled || (shown?.checked ?? false),
    occurrenceIds: deciding?.occurrenceIds ?? [],
    inputIds: deciding?.inputIds ?? [],
    loadedAt,
    rows: backfilledAt ? null : (good[0]?.rows ?? null),
    expiresAt: loadedAt && allowed !== null ? new Date(loadedAt.getTime() + allowed) : null,
  };
}

/** Why an asset with nothing known against it is still not `current`. */
export type AssetDoubt =
  | 'never-loaded'
  | 'loading'
  | 'emptied'
  | 'unchecked'
  | 'source-stale'
  | 'old'
  | 'input-unknown'
  | 'not-judged';

/** Null when it is proved current. */
export function findAssetDoubt(
  status: Pick<StoredStatus, 'outcome' | 'checked' | 'expiresAt'>,
  now: Date,
  isSourceFresh: boolean,
): AssetDoubt | null {
  if (!status.outcome) return 'never-loaded';
  if (status.outcome === 'running') return 'loading';
  if (status.outcome === 'emptied') return 'emptied';
  if (status.outcome === 'unseen' || !status.checked) return 'unchecked';
  if (!isSourceFresh) return 'source-stale';
  return status.expiresAt && now > status.expiresAt ? 'old' : null;
}
