import { type Row, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { fromAttemptsOf } from '@/lib/db/run-attempts';
import { type RewritingStep, describeRewriteDoubt } from '@/lib/rules/diagnosis/written-twice';
import { UNLINKED } from '@/lib/rules/facts/facts';
import { getStartedKind } from '@/lib/rules/facts/item-kinds';
import { JOB_STEP_ID } from '@/lib/rules/facts/job-step';
import { toState } from '@/lib/rules/facts/status';
import { getPath } from '@/lib/base/json';
import { pluralise } from '@/lib/base/words';
import type { View } from '@/lib/view/view';
import { UNNUMBERED, loadAttemptSorts } from './attempt-sorts';

/** The steps with a failure among several rows, none of which says whether it is a retry. */
async function findUnclearSteps(view: View, runId: string) {
  if (!(await loadAttemptSorts(view, runId)).some(({ unnumbered }) => unnumbered)) return [];
  return query<{ step: string }>(
    view,
    sql`SELECT a."step" ${fromAttemptsOf(view, runId)} GROUP BY a."step"
        HAVING COUNT(*) > 1 AND MIN(${UNNUMBERED}) = 1 AND COUNT(CASE WHEN LOWER(a."status") IN ('failed', 'timedout') THEN 1 END) > 0
        ORDER BY a."step"`,
  );
}

/** What the evidence for a run leaves open, in whole sentences. */
export async function loadCaveats(view: View, runId: string): Promise<string[]> {
  const unclear = await findUnclearSteps(view, runId);
  const [{ probable = 0 } = {}] = await query<{ probable: number }>(
    view,
    sql`SELECT COUNT(*) AS "probable" FROM "LogMatch" m JOIN "LogEntry" e ON e."key" = m."key"
        WHERE m."runId" = ${runId} AND e."failure" = true`,
  );
  const retried = await query<Pick<RewritingStep, 'step' | 'writtenTwice'>>(
    view,
    sql`SELECT "step", "writtenTwice" FROM "StepResult" WHERE "runId" = ${runId} AND "writtenTwice" IS NOT NULL ORDER BY "step"`,
  );
  const [job] = await query<Row.Attempt>(
    view,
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
