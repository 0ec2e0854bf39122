import type { Clock } from '@/lib/base/clock';
import { MINUTE } from '@/lib/base/days';
import type { Db } from '@/lib/db';
import { describeFault } from '@/lib/base/logging/faults';
import { getErrorMessage } from '@/lib/base/errors';
import { cleanMessage } from '@/lib/rules/values/fields';
import { type HeldLease, holdLease } from '@/lib/store/queues/leases';
import { pluralise } from '@/lib/base/words';
import { type Sync, type SyncResult, Throttled } from '@/lib/intake/connectors/source-kind';
import { findSourceKind } from './kinds';
import { type LeasedSource, bringForward } from './lease';
import { createScrubber } from './scrub';
import { openSourceSettings } from './shared-credential';
import { storeBatch } from './store-batch';

/** History is read in slices, so that new runs are looked for between them. */
const SLICE_MS = 2 * MINUTE;
const LINES_KEPT = 5;

const firstLines = (lines: string[], noun: string) =>
  lines.length > LINES_KEPT
    ? [...lines.slice(0, LINES_KEPT), `And ${pluralise(lines.length - LINES_KEPT, `more ${noun}`)}.`]
    : lines;

async function attempt(db: Db, { source, hints }: LeasedSource, clock: Clock, held: HeldLease) {
  const [problems, notes] = [new Set<string>(), new Set<string>()];
  const deadline = clock.now().getTime() + SLICE_MS;
  let scrub = (text: string) => cleanMessage(text, 1500);
  let result: SyncResult | undefined;
  let throttledUntil: Date | null = null;
  try {
    const kind = findSourceKind(source.kind);
    const settings = await openSourceSettings(db, kind, source);
    scrub = createScrubber(kind, settings);
    const rows = await db.client.sourceCursor.findMany({ where: { sourceId: source.id } });
    const cursors = new Map<string, unknown>(rows.map(({ key, value }) => [key, value]));
    const sync: Sync<unknown> = {
      sourceId: source.id,
      db,
      settings,
      clock,
      signal: held.signal,
      everyMs: source.everyMinutes * MINUTE,
      forced: source.forced,
      hints,
      cursors,
      async store(batch) {
        await held.write((tx) => storeBatch(tx, source.id, batch));
        for (const [key, value] of Object.entries(batch.cursors ?? {})) {
          if (value) cursors.set(key, JSON.parse(JSON.stringify(value)));
          else cursors.delete(key);
        }
      },
      problem: (text) => problems.add(scrub(text)),
      note: (text) => notes.add(scrub(text)),
      outOfTime: () => clock.now().getTime() >= deadline,
    };
    result = (await kind.sync(sync)) ?? {};
  } catch (error) {
    if (error instanceof Throttled) throttledUntil = error.until;
    return {
      result,
      throttledUntil,
      notes: [...notes],
      problems: [...new Set([describeFault(error) ?? scrub(getErrorMessage(error)), ...problems])],
    };
  }
  return { result, throttledUntil, notes: [...notes], problems: [...problems] };
}

/** Syncs a leased source once, records how it went, and gives the lease back. */
export async function runSync(
  db: Db,
  lease: LeasedSource,
  clock: Clock,
  signal?: AbortSignal,
): Promise<SyncResult | undefined> {
  const { source } = lease;
  const startedAt = clock.now();
  const held = holdLease(db, { table: 'Source', ...source }, clock, signal);
  const { result, problems, notes, throttledUntil } = await attempt(db, lease, clock, held).finally(held.end);

  const record = {
    lastTryAt: startedAt,
    lastGoodAt: problems.length ? undefined : startedAt,
    error: firstLines(problems, 'problem').join('\n') || null,
    throttledUntil,
    ...(result && {
      notes: firstLines(notes, 'note'),
      workspaces: result.workspaces ?? [],
      progress: result.progress ? [{ ...result.progress }] : [],
    }),
  };
  const interrupted = held.signal.aborted;
  const againAt = interrupted || result?.progress ? clock.now() : (throttledUntil ?? result?.againAt);
  await db.write(async (tx) => {
    const uncheckedRuns = await tx.client.followedRun.count({
      where: {
        sourceId: source.id,
        OR: [{ failures: { gt: 0 } }, { dueAt: null }, { dueAt: { lte: clock.now() } }],
      },
    });
    const { count } = await tx.client.source.updateMany({
      where: { id: source.id, leaseId: source.leaseId },
      data: { leaseId: null, leasedUntil: null, uncheckedRuns, ...(!interrupted && record) },
    });
    if (count && againAt) await bringForward(tx, source.id, againAt);
  });
  return interrupted ? undefined : result;
}
