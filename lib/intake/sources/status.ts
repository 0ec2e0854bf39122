import { MINUTE } from '@/lib/base/days';
import type { Reader, Row } from '@/lib/db';
import { loadAllRows } from '@/lib/db/query';
import { loadIsInFile } from '@/lib/store/loaders/file-entries';
import { formatCount, formatDuration } from '@/lib/base/words';
import type { Progress, Rejection, SyncResult } from '@/lib/intake/connectors/source-kind';

/** Only `current` allows an all-clear. */
export type SourceState = 'current' | 'new' | 'filling' | 'failing' | 'stale' | 'paused';

/** Three missed syncs, and never less than a slow one can take. */
const staleAfterMs = (everyMinutes: number) => Math.max(3 * everyMinutes, 30) * MINUTE;

function stateOf(
  { paused, error, lastGoodAt, everyMinutes }: Row.Source,
  progress: Progress | null,
  now: Date,
): SourceState {
  if (paused) return 'paused';
  if (error) return 'failing';
  if (!lastGoodAt) return 'new';
  if (now.getTime() - lastGoodAt.getTime() > staleAfterMs(everyMinutes)) return 'stale';
  return progress ? 'filling' : 'current';
}

function warningOf(
  { name, lastGoodAt }: Row.Source,
  state: SourceState,
  progress: Progress | null,
  now: Date,
) {
  const lastGood = lastGoodAt
    ? `Its last good sync was ${formatDuration(Math.max(1, Math.round((now.getTime() - lastGoodAt.getTime()) / MINUTE)) * MINUTE)} ago`
    : 'It has never synced in full';
  const warnings: Record<SourceState, string | null> = {
    current: null,
    new: `Source "${name}" has not finished its first sync.`,
    filling:
      progress &&
      `Source "${name}" is still reading history: ${formatCount(progress.done)} of ${formatCount(progress.total)} ${progress.unit}.`,
    failing: `Source "${name}" is failing. ${lastGood}.`,
    stale: `Source "${name}" is stale. ${lastGood}.`,
    paused: `Source "${name}" is paused. ${lastGood}.`,
  };
  return warnings[state];
}

/** All that may be shown of a source to anyone who is signed in. */
export function getSourceStatus(source: Row.Source, now: Date) {
  const [progress = null] = source.progress as unknown as Progress[];
  const state = stateOf(source, progress, now);
  const { id, name, kind, target, everyMinutes, lastTryAt, lastGoodAt, newestAt, error, rejectedCount } =
    source;
  const { dueAt, throttledUntil, leasedUntil, paused } = source;
  return {
    id,
    name,
    kind,
    target,
    state,
    warning: warningOf(source, state, progress, now),
    everyMinutes,
    syncing: !!leasedUntil && leasedUntil > now,
    lastTryAt,
    lastGoodAt,
    nextSyncAt: paused ? null : throttledUntil && throttledUntil > dueAt ? throttledUntil : dueAt,
    newestAt,
    error,
    notes: source.notes as string[],
    progress,
    workspaces: source.workspaces as NonNullable<SyncResult['workspaces']>,
    uncheckedRuns: source.uncheckedRuns,
    rejectedCount,
    rejected: source.rejected as unknown as Rejection[],
  };
}
export type SourceStatus = ReturnType<typeof getSourceStatus> & { inConfigFile: boolean };

export async function listSources(db: Reader, now: Date): Promise<SourceStatus[]> {
  const isInFile = await loadIsInFile(db, 'sources');
  return (await loadAllRows(db, 'Source'))
    .map((source) => ({ ...getSourceStatus(source, now), inConfigFile: isInFile(source.id) }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'));
}
