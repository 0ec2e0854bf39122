import { difference } from 'es-toolkit';
import { type Failure, addToOutbox } from '@/lib/store/queues/outbox';
import { groupInto } from '@/lib/base/collections';
import { HOUR } from '@/lib/base/days';
import { readSettings } from '@/lib/store/loaders/settings';
import { type Tx, sql } from '@/lib/db';
import { deleteWith, execute, inChunks, isIn } from '@/lib/db/query';
import { followMoves } from './follow-moves';
import { judgePasses } from './judge-passes';
import type { Move } from './moves';
import { type Origin, findEarliestDays, makeDayKey, markPending } from '@/lib/store/queues/pending';

/** Counting an incident afresh would take longer the more often it had occurred. A rebuild does that. */
async function countOccurrences(tx: Tx, removed: { incidentId: number }[], added: { incidentId: number }[]) {
  const changes = new Map<number, number>();
  for (const { incidentId } of removed) changes.set(incidentId, (changes.get(incidentId) ?? 0) - 1);
  for (const { incidentId } of added) changes.set(incidentId, (changes.get(incidentId) ?? 0) + 1);
  for (const [increment = 0, ids] of groupInto(changes.keys(), (id) => changes.get(id))) {
    if (increment)
      await inChunks(ids, (some) =>
        execute(
          tx,
          sql`UPDATE "Incident" SET "tally" = "tally" + ${increment} WHERE ${isIn(sql`"id"`, some)}`,
        ),
      );
  }
}

type Occurrences = (Failure & { id: string; incidentId: number; thing: string; failedAt: Date })[];

/** The failures that could be news. History is none, unless the team gets its news by import. */
async function selectFresh(tx: Tx, found: Occurrences, origin: Origin): Promise<Occurrences> {
  if (origin === 'live') return found;
  const hours = origin === 'backfill' && found.length ? (await readSettings(tx)).alertOnImportsHours : 0;
  return hours ? found.filter(({ failedAt }) => Date.now() - failedAt.getTime() <= hours * HOUR) : [];
}

/** What follows when some occurrences have been replaced by others. */
export async function updateIncidents(
  tx: Tx,
  { before, after, moves }: { before: Occurrences; after: Occurrences; moves: Move[] },
  origin: Origin,
): Promise<void> {
  await countOccurrences(tx, before, after);
  await followMoves(tx, moves, origin);
  await judgePasses(
    tx,
    after.map(({ id }) => id),
  );
  await addToOutbox(tx, before, await selectFresh(tx, after, origin));
  const touched = [...before, ...after].map(({ incidentId }) => String(incidentId));
  await markPending(tx, 'incident', touched, origin);
  const [oldIds, newIds] = [before.map(({ id }) => id), after.map(({ id }) => id)];
  await deleteWith(tx, 'Closing', 'occurrenceId', difference(oldIds, newIds));
  await markPending(tx, 'match', [...oldIds, ...newIds], origin);
  const sharing = [...before, ...after].filter(({ thing }) => thing);
  const changes = findEarliestDays(
    sharing.map(({ thing, failedAt }) => makeDayKey(thing, failedAt.getTime())),
  );
  await markPending(
    tx,
    'outage',
    [...changes].map(([thing, time]) => makeDayKey(thing, time)),
    origin,
  );
}
