import { type Tx, sql } from '@/lib/db';
import { deleteWith, inChunks, isIn, query, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { findProbableRun, getStartsToConsider, getMatchWindow } from '@/lib/rules/diagnosis/probable-run';
import { UNLINKED } from '@/lib/rules/facts/facts';
import { type Origin, markFound, markPending } from '@/lib/store/queues/pending';

export const getEntryKeys = (runIds: string[]) =>
  runIds.flatMap((id) => (id.startsWith(UNLINKED) ? id.slice(UNLINKED.length) : []));

/** Entries that name no run wait until the runs around them are judged. Any run that they were matched to is judged again. */
export async function deferEntries(tx: Tx, runIds: string[], origin: Origin): Promise<void> {
  await markPending(tx, 'entry', runIds, origin);
  const matches = await loadRowsWith(tx, 'LogMatch', 'key', getEntryKeys(runIds));
  await markPending(
    tx,
    'run',
    matches.flatMap(({ runId }) => runId ?? []),
    origin,
  );
}

/** Marks the entries that these runs, as they are stored now, could be matched to. */
export async function markEntriesAround(tx: Tx, runIds: string[], origin: Origin): Promise<void> {
  const runs = await inChunks(runIds, (ids) =>
    query<{ pipelineId: string; startedAt: Date; endedAt: Date | null }>(
      tx,
      sql`SELECT r."pipelineId", r."startedAt", r."endedAt" FROM "JudgedRun" r WHERE ${isIn(sql`r."id"`, ids)}
          AND r."status" IS NOT NULL AND EXISTS (SELECT 1 FROM "LogMatch" m WHERE m."pipelineId" = r."pipelineId")`,
    ),
  );
  for (const run of runs) {
    const { from, to } = getMatchWindow(run);
    await markFound(
      tx,
      'entry',
      sql`SELECT CAST(${UNLINKED} AS TEXT) || "key" AS "key" FROM "LogMatch"
          WHERE "pipelineId" = ${run.pipelineId} AND "loggedAt" >= ${from} AND "loggedAt" <= ${to}`,
      origin,
    );
  }
}

async function runAround(tx: Tx, pipelineId: string, loggedAt: Date) {
  const { from, to } = getStartsToConsider(loggedAt);
  const runs = await query<{ id: string; startedAt: Date; endedAt: Date | null }>(
    tx,
    sql`SELECT "id", "startedAt", "endedAt" FROM "JudgedRun" WHERE "pipelineId" = ${pipelineId}
        AND "startedAt" >= ${from} AND "startedAt" <= ${to} AND "status" IS NOT NULL`,
  );
  return findProbableRun(loggedAt, runs);
}

/** Matches entries by pipeline and time, and forgets what `others` were matched to. Returns the run of each that has one. */
export async function matchEntries(
  tx: Tx,
  entries: { key: string; pipelineId: string; loggedAt: Date | null }[],
  others: string[],
  origin: Origin,
): Promise<Map<string, string | null>> {
  const matches = [];
  for (const { key, pipelineId, loggedAt } of entries)
    if (loggedAt)
      matches.push({ key, pipelineId, loggedAt, runId: await runAround(tx, pipelineId, loggedAt) });

  const keys = [...entries.map(({ key }) => key), ...others];
  const runsOf = (rows: { key: string; runId: string | null }[]) =>
    new Map(rows.map((row) => [row.key, row.runId]));
  const [before, after] = [runsOf(await loadRowsWith(tx, 'LogMatch', 'key', keys)), runsOf(matches)];
  await deleteWith(tx, 'LogMatch', 'key', before.keys());
  await upsert(tx, 'LogMatch', matches, { key: ['key'] });
  const changed = keys
    .map((key) => [before.get(key) ?? null, after.get(key) ?? null])
    .filter(([from, to]) => from !== to);
  await markPending(
    tx,
    'run',
    changed.flat().filter((id) => id !== null),
    origin,
  );
  return after;
}
