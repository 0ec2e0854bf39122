import { maxBy, minBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { PASSABLE_KINDS } from '@/lib/rules/diagnosis/states';
import { type Origin, markPending } from '@/lib/store/queues/pending';
import { addRelatives } from './load-families';
import { loadAcceptedRuns, storeClosings } from './store-closings';

type Run = Pick<Row.JudgedRun, 'id' | 'groupId' | 'pipelineId' | 'topRunId' | 'topStartedAt'>;

/** The occurrences of the runs in some run groups, and of the runs that these were confirmed to repeat. */
const findRepeated = (tx: Tx, groupIds: string[]) =>
  inChunks(groupIds, (ids) =>
    query<{ id: string }>(
      tx,
      sql`WITH found AS MATERIALIZED (SELECT "id" FROM "JudgedRun" WHERE ${isIn(sql`"groupId"`, ids)}),
          wanted AS MATERIALIZED (SELECT "id" FROM found
            UNION ALL SELECT c."runId" FROM found CROSS JOIN "ConfirmedRerun" c WHERE c."rerunId" = found."id")
          SELECT c."occurrenceId" AS "id" FROM wanted CROSS JOIN "RunCause" c WHERE c."runId" = wanted."id"
          UNION ALL SELECT o."id" FROM wanted CROSS JOIN "Occurrence" o WHERE o."runId" = wanted."id"`,
    ),
  );

/** The occurrences that these runs may pass thanks to an acceptance, but for those that are passed sooner and as long. */
async function findPassableByAccepted(tx: Tx, runs: Run[]) {
  const ends = await loadAcceptedRuns(
    tx,
    runs.flatMap(({ id, topRunId }) => [id, topRunId]),
  );
  const accepted = runs.flatMap((run) => {
    const until = Math.min(ends.get(run.id) ?? Infinity, ends.get(run.topRunId) ?? Infinity);
    return until < Infinity ? { ...run, until } : [];
  });
  const found = [];
  for (const [pipelineId, own] of groupInto(accepted, (run) => run.pipelineId)) {
    const first = minBy(own, ({ topStartedAt }) => +topStartedAt)?.topStartedAt;
    const last = maxBy(own, ({ topStartedAt }) => +topStartedAt)?.topStartedAt;
    const until = new Date(maxBy(own, (run) => run.until)?.until ?? 0);
    found.push(
      await query<{ id: string }>(
        tx,
        sql`SELECT o."id" FROM "Incident" i CROSS JOIN "Occurrence" o
            WHERE i."pipelineId" = ${pipelineId} AND o."incidentId" = i."id" AND ${isIn(sql`o."kind"`, PASSABLE_KINDS)}
              AND o."runStartedAt" < ${last} AND (o."passStartedAt" IS NULL OR o."passStartedAt" >= ${first})
              AND NOT EXISTS (SELECT 1 FROM "Closing" c
                WHERE c."occurrenceId" = o."id" AND c."kind" = 'pass' AND c."until" >= ${until} AND c."at" < ${first})`,
      ),
    );
  }
  return found.flat();
}

/** Their own occurrences, what they closed so far, and what they may close now other than as a clean later run. */
async function findAffected(tx: Tx, runs: Run[]): Promise<string[]> {
  const closed = await loadRowsWith(
    tx,
    'Closing',
    'runId',
    runs.map(({ id }) => id),
  );
  const repeated = await findRepeated(
    tx,
    runs.map(({ groupId }) => groupId),
  );
  return [
    ...closed.map(({ occurrenceId }) => occurrenceId),
    ...[...repeated, ...(await findPassableByAccepted(tx, runs))].map(({ id }) => id),
  ];
}

/** After some runs were judged. `runs` has each as it was and as it is, and `passed` what `judgePasses` looked at again. */
export const judgeClosingsAround = async (tx: Tx, runs: Run[], passed: { id: string }[], origin: Origin) =>
  storeClosings(tx, [...(await findAffected(tx, runs)), ...passed.map(({ id }) => id)], origin);

/** After a person's word on what repeated some runs. */
export const judgeClosingsOfRuns = async (tx: Tx, runIds: string[]) =>
  judgeClosingsAround(tx, await loadRowsWith(tx, 'JudgedRun', 'id', runIds), [], 'backfill');

/** An acceptance that is made or ended changes which runs are good, and so what they close. */
export async function followAcceptances(tx: Tx, incidentIds: string[], origin: Origin): Promise<void> {
  const swallowed = await query<{ id: string }>(
    tx,
    sql`SELECT DISTINCT r."id" FROM "Occurrence" o CROSS JOIN "RunCause" c CROSS JOIN "JudgedRun" r
        WHERE ${isIn(sql`o."incidentId"`, incidentIds.map(Number))} AND c."occurrenceId" = o."id" AND r."id" = c."runId"
          AND r."verdict" || '' = 'swallowed'`,
  );
  const family = await addRelatives(
    tx,
    swallowed.map(({ id }) => id),
  );
  const runs = await inChunks(family, (ids) =>
    query<Run>(
      tx,
      sql`SELECT "id", "groupId", "pipelineId", "topRunId", "topStartedAt" FROM "JudgedRun" WHERE ${isIn(sql`"id"`, ids)}`,
    ),
  );
  await markPending(tx, 'closing', await findAffected(tx, runs), origin);
}
