import { type Reader, type Row, sql } from '@/lib/db';
import { query, total } from '@/lib/db/query';
import { type RewritingStep, describeRewriteDoubt } from '@/lib/rules/diagnosis/written-twice';
import { UNLINKED } from '@/lib/rules/facts/facts';
import { getStartedKind } from '@/lib/rules/facts/item-kinds';
import { JOB_STEP_ID } from '@/lib/rules/facts/job-step';
import { toState } from '@/lib/rules/facts/status';
import { getPath } from '@/lib/base/json';
import { pluralise } from '@/lib/base/words';

/** What the evidence for a run leaves open, in whole sentences. */
export async function loadCaveats(db: Reader, runId: string): Promise<string[]> {
  const steps = await query<{ step: string; rows: number; unnumbered: number; failed: number }>(
    db,
    sql`SELECT a."step", COUNT(*) AS "rows",
          ${total(sql`CASE WHEN CAST(a."details" AS TEXT) LIKE '%"unnumbered":%' THEN 1 ELSE 0 END`)} AS "unnumbered",
          ${total(sql`CASE WHEN LOWER(a."status") IN ('failed', 'timedout') THEN 1 ELSE 0 END`)} AS "failed"
        FROM "Attempt" a WHERE a."runId" = ${runId}
          AND EXISTS (SELECT 1 FROM "Attempt" u WHERE u."runId" = ${runId} AND CAST(u."details" AS TEXT) LIKE '%"unnumbered":%')
        GROUP BY a."step" HAVING COUNT(*) > 1 ORDER BY a."step"`,
  );
  const unclear = steps.filter(({ rows, unnumbered, failed }) => failed && rows === unnumbered);
  const [{ probable = 0 } = {}] = await query<{ probable: number }>(
    db,
    sql`SELECT COUNT(*) AS "probable" FROM "LogMatch" m JOIN "LogEntry" e ON e."key" = m."key"
        WHERE m."runId" = ${runId} AND e."failure" = true`,
  );
  const retried = await query<Pick<RewritingStep, 'step' | 'writtenTwice'>>(
    db,
    sql`SELECT "step", "writtenTwice" FROM "StepResult" WHERE "runId" = ${runId} AND "writtenTwice" IS NOT NULL ORDER BY "step"`,
  );
  const [job] = await query<Row.Attempt>(
    db,
    sql`SELECT * FROM "Attempt" WHERE "runId" = ${runId} AND "id" = ${JOB_STEP_ID}`,
  );
  const lacksExitValue =
    job &&
    getStartedKind(job.type) === 'notebook' &&
    toState(job.status) === 'succeeded' &&
    getPath(job.details, 'exitValue') === undefined;
  return [
    lacksExitValue &&
      "This record of the run does not hold the notebook's exit value, so a failure that is reported only that way does not show here.",
    ...retried.flatMap(describeRewriteDoubt),
    unclear.length &&
      `The export that gave the rows of ${unclear.map(({ step }) => step).join(', ')} cannot tell a retry from a loop's next item. ` +
        'In a loop, a failure that a later attempt may have recovered is not counted. Import the activity runs from the API to be sure.',
    probable &&
      `Probable match: ${pluralise(probable, 'logged failure')} with no run id ${probable === 1 ? 'was' : 'were'} tied to this run by pipeline and time.`,
    runId.startsWith(UNLINKED) &&
      'This log entry has no run id, and no single run of its pipeline is known to have been running when it was logged.',
  ].filter((caveat) => typeof caveat === 'string');
}
