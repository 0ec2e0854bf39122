import { isEqual } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { deleteWith, inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { FOREVER } from '@/lib/rules/assets/periods';
import { loadDecisions, loadRunDecisions } from '@/lib/store/loaders/decisions';
import type { ClosingKind } from '@/lib/store/loaders/later-runs';
import { searchForClosings } from '@/lib/store/loaders/occurrence-outcomes';
import { type Origin, markPending } from '@/lib/store/queues/pending';

// An acceptance makes a swallowed run good until it expires. Each closing is stored with that time, and so is the one
// that takes over then, so what is stored hangs on no clock.

export const BEFORE_ANY_EXPIRY = new Date(0);

/** Until when each of these runs is good, for the swallowed ones whose causes are all accepted. */
export async function loadAcceptedRuns(tx: Tx, runIds: string[]): Promise<Map<string, number>> {
  const causes = await inChunks(runIds, (ids) =>
    query<{ runId: string; incidentId: number }>(
      tx,
      sql`SELECT DISTINCT c."runId", o."incidentId" FROM "JudgedRun" r CROSS JOIN "RunCause" c CROSS JOIN "Occurrence" o
          WHERE ${isIn(sql`r."id"`, ids)} AND r."verdict" || '' = 'swallowed' AND c."runId" = r."id" AND o."id" = c."occurrenceId"`,
    ),
  );
  const decisionsOf = await loadDecisions(
    tx,
    causes.map(({ incidentId }) => incidentId),
  );
  const ends = new Map<string, number>();
  for (const { runId, incidentId } of causes) {
    const acceptances = decisionsOf(incidentId).filter(({ state }) => state === 'accepted');
    const end = Math.max(0, ...acceptances.map(({ expiresAt }) => Number(expiresAt ?? FOREVER)));
    ends.set(runId, Math.min(end, ends.get(runId) ?? end));
  }
  return new Map([...ends].filter(([, end]) => end));
}

/** The closings of one kind that hold at a time, and all that follow them. */
async function findClosings(tx: Tx, ids: string[], kind: ClosingKind, asOf: Date): Promise<Row.Closing[]> {
  const runDecisions = await loadRunDecisions(tx, asOf);
  const found = await searchForClosings(tx, ids, kind, runDecisions);
  const listNeeded = ({ occurrenceKind, runId, topRunId }: (typeof found)[number]) => {
    if (kind === 'recovery') return [runId];
    // These two need only a run that ends.
    return occurrenceKind === 'overdue' || occurrenceKind === 'stuck' ? [] : [runId, topRunId];
  };
  const ends = await loadAcceptedRuns(
    tx,
    runDecisions.acceptedIncidents.length ? found.flatMap(listNeeded) : [],
  );
  let closings = found.map((one) => ({
    occurrenceId: one.occurrenceId,
    kind: kind as string,
    until: new Date(Math.min(+FOREVER, ...listNeeded(one).flatMap((id) => ends.get(id) ?? []))),
    incidentId: one.incidentId,
    runId: one.runId,
    at: one.at,
  }));
  for (const [until, expiring] of groupInto(closings, (closing) => closing.until.getTime())) {
    if (until >= FOREVER.getTime()) continue;
    const again = expiring.map(({ occurrenceId }) => occurrenceId);
    closings = closings.concat(await findClosings(tx, again, kind, new Date(until)));
  }
  return closings;
}

const getKey = ({ occurrenceId, kind, until }: Row.Closing) => `${occurrenceId}/${kind}/${until.getTime()}`;

/** Looks again for the runs that close some occurrences, which may be gone. */
export async function storeClosings(tx: Tx, occurrenceIds: string[], origin: Origin): Promise<void> {
  if (!occurrenceIds.length) return;
  const before = await loadRowsWith(tx, 'Closing', 'occurrenceId', occurrenceIds);
  const after = [
    ...(await findClosings(tx, occurrenceIds, 'recovery', BEFORE_ANY_EXPIRY)),
    ...(await findClosings(tx, occurrenceIds, 'pass', BEFORE_ANY_EXPIRY)),
  ];
  const listMissing = (rows: Row.Closing[], others: Row.Closing[]) => {
    const byKey = indexBy(others, getKey);
    return rows.filter((row) => !isEqual(row, byKey.get(getKey(row))));
  };
  const gone = listMissing(before, after);
  const changed = [...gone, ...listMissing(after, before)];
  const changedIds = new Set(changed.map(({ occurrenceId }) => occurrenceId));
  await deleteWith(
    tx,
    'Closing',
    'occurrenceId',
    gone.map(({ occurrenceId }) => occurrenceId),
  );
  await upsert(
    tx,
    'Closing',
    after.filter(({ occurrenceId }) => changedIds.has(occurrenceId)),
    { key: ['occurrenceId', 'kind', 'until'] },
  );
  await markPending(tx, 'standing', new Set(changed.map(({ incidentId }) => String(incidentId))), origin);
}
