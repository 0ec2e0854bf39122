import { type Sql, type Tx, join, sql } from '@/lib/db';
import { execute, inChunks, isIn, query } from '@/lib/db/query';
import { ANY_WORK } from '@/lib/rules/diagnosis/same-work';
import { PASSABLE_KINDS } from '@/lib/rules/diagnosis/states';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import { NO_DECISIONS, selectLaterPass, isLaterPass } from '@/lib/store/loaders/later-runs';

// Each occurrence keeps when it was first passed, so that neither an import nor a page looks through them all.

// The concatenation keeps PostgreSQL from starting at every run that does any work.
const OF_SAME_WORK = [
  sql`p."work" <> ${ANY_WORK} AND o."work" IN (p."work", ${ANY_WORK})`,
  sql`p."work" || '' = ${ANY_WORK} AND ${isIn(sql`o."kind"`, PASSABLE_KINDS)} AND o."recovered" IN (true, false)`,
];
// Apart, each of these is one range of an index.
const NOT_PASSED_SOONER = [sql`o."passStartedAt" IS NULL`, sql`o."passStartedAt" >= p."topStartedAt"`];

/** The occurrences that these runs, as now stored, are the first to pass. */
export const findFirstPassedBy = (tx: Tx, runIds: string[]) =>
  inChunks(runIds, (ids) => {
    const ranges = OF_SAME_WORK.flatMap((work) =>
      NOT_PASSED_SOONER.map(
        (
          time,
        ) => sql`SELECT o."id", o."incidentId" FROM wanted CROSS JOIN "JudgedRun" p CROSS JOIN "Occurrence" o
          WHERE p."id" = wanted."runId" AND o."incidentId" = wanted."incidentId" AND ${work} AND ${time}
            AND ${isLaterPass('p', 'o', NO_DECISIONS)}`,
      ),
    );
    return query<{ id: string; incidentId: number }>(
      tx,
      sql`WITH wanted AS MATERIALIZED (
            SELECT r."id" AS "runId", i."id" AS "incidentId" FROM "JudgedRun" r CROSS JOIN "Incident" i
            WHERE ${isIn(sql`r."id"`, ids)} AND i."pipelineId" = r."pipelineId"
              AND i."step" IN (SELECT s."step" FROM "StepResult" s WHERE s."runId" = r."id" AND r."verdict" || '' IN ('clean', 'retried')
                UNION ALL SELECT CAST(${NO_STEP} AS TEXT)))
          ${join(ranges, ' UNION ALL ')}`,
    );
  });

/** Looks again for the first later pass of some occurrences. Their rows are wide, so only those that change are written. */
export const judgePasses = (tx: Tx, occurrenceIds: string[]) =>
  inChunks(occurrenceIds, async (ids) => {
    const update = (column: Sql, value: Sql) =>
      execute(
        tx,
        sql`WITH found AS MATERIALIZED (SELECT o."id", o.${column} AS "old", ${value} AS "new" FROM "Occurrence" o
              WHERE ${isIn(sql`o."id"`, ids)} AND ${isIn(sql`o."kind" || ''`, PASSABLE_KINDS)})
            UPDATE "Occurrence" SET ${column} = found."new" FROM found
            WHERE found."old" IS DISTINCT FROM found."new" AND "Occurrence"."id" = found."id"`,
      );
    await update(
      sql`"work"`,
      sql`COALESCE((SELECT r."work" FROM "JudgedRun" r WHERE r."id" = o."runId"), ${ANY_WORK})`,
    );
    await update(
      sql`"passStartedAt"`,
      sql`(SELECT pass."topStartedAt" FROM "JudgedRun" pass
        WHERE pass."id" = (SELECT ${selectLaterPass('o', 'i', NO_DECISIONS)} FROM "Incident" i WHERE i."id" = o."incidentId"))`,
    );
  });
