// The queries that hold the failure log against run history, in both directions.
import { type Sql, join, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { isIn } from '@/lib/db/query';
import { CAUSE_KINDS } from '@/lib/rules/diagnosis/states';
import { UNLINKED } from '@/lib/rules/facts/facts';
import type { LogOutcome } from '@/lib/rules/values/log-words';
import type { LogCoverage } from './log-coverage';
import { type Scope, isInScope } from '@/lib/view/scope';

export const REASONS = {
  'not-logged': 'The log has no entry for this failure.',
  'never-logs': 'This pipeline has never written to the log.',
  'after-log':
    'It is newer than the log’s last entry: the log has stopped, or has not been imported this far.',
  'no-id': 'It names no run that is known in its workspace, and no single run matches its pipeline and time.',
  unseen: 'Run history has no run with this id.',
  'never-ended': 'The log has its start and no end, and run history has no run with this id.',
  green: 'The log has a failure, and the service says that the run succeeded.',
  'no-failed-row': 'The log has a failure that none of the run’s activities shows.',
  'logged-success': 'The log says that it succeeded, and the service says that it failed.',
  'other-pipeline': 'The log names another pipeline for this run.',
};
type Reason = keyof typeof REASONS;

export interface Found {
  runId: string;
  pipelineId: string;
  at: Date | string;
  step: string;
  text: string;
  reason: Reason;
}

const OF_RUN = sql`r."id" AS "runId", r."pipelineId", r."day", r."startedAt" AS "at"`;
const OF_CAUSE = sql`o."runId", i."pipelineId", o."day", o."runStartedAt" AS "at"`;

const select = (step: Sql, text: Sql, reason: Reason | Sql, place = OF_RUN) =>
  sql`SELECT ${place}, ${step} AS "step", ${text} AS "text", CAST(${reason} AS TEXT) AS "reason"`;

// In this order, since few runs have a cause.
const CAUSES = sql`FROM ${whole('Occurrence')} o CROSS JOIN "Incident" i`;
const isCauseIn = (scope: Scope) =>
  sql`${isInScope('o', scope, 'i')} AND i."id" = o."incidentId" AND ${isIn(sql`o."kind"`, CAUSE_KINDS)}`;
const ENTRIES = sql`FROM "JudgedRun" r CROSS JOIN "LogEntry" e`;
const evidence = sql`CAST(o."evidence" AS TEXT)`;

/** Only a workspace that keeps a log can miss a failure, and only since its log began. */
export function selectUnloggedCauses(scope: Scope, logs: LogCoverage[]): Sql {
  const covered = logs.map(
    ({ pipelineIds, firstDay }) =>
      sql`(${isIn(sql`i."pipelineId"`, pipelineIds)} AND o."day" >= ${firstDay})`,
  );
  return sql`${CAUSES} WHERE ${isCauseIn(scope)} AND ${evidence} NOT LIKE '%"logged"%'
    AND o."runId" NOT IN (SELECT "id" FROM "JudgedRun" WHERE "verdict" = 'running')
    AND (${join([sql`1 = 0`, ...covered], ' OR ')})`;
}

export const findUnloggedFailures = (scope: Scope, logs: LogCoverage[]): Sql =>
  sql`${select(sql`o."step"`, sql`o."summary"`, 'not-logged', OF_CAUSE)} ${selectUnloggedCauses(scope, logs)}`;

/** An entry with no time belongs to no period, so it is in every one. */
const isUnseenIn = (scope: Scope) =>
  sql`r."verdict" IN ('logged', 'unknown') AND r."status" IS NULL AND ((${isInScope('r', scope)}) OR (${isInScope('r', { ...scope, from: -1, to: 0 })}))`;

const isLoggedIn = (scope: Scope) => sql`r."inLog" AND ${isInScope('r', scope)} AND r."status" IS NOT NULL`;

/** Every status that the findings ask about. Only a run or a step that failed can belie a logged success. */
export function selectStatuses(scope: Scope): Sql {
  const ofRuns = (condition: Sql) =>
    sql`SELECT e."status" ${ENTRIES} WHERE ${condition} AND e."runId" = r."id"`;
  return sql`${ofRuns(isUnseenIn(scope))} UNION ${ofRuns(isLoggedIn(scope))} AND e."failure" = false
    AND (r."state" = 'failed' OR e."step" <> '' AND EXISTS (SELECT 1 FROM "StepResult" s WHERE s."runId" = r."id" AND s."outcome" = 'failed'))`;
}

export function findEntriesWithoutRun(scope: Scope, saying: (outcome: LogOutcome) => Sql): Sql {
  const unseen = isUnseenIn(scope);
  const reason = sql`CASE WHEN r."id" LIKE ${`${UNLINKED}%`} THEN 'no-id' ELSE 'unseen' END`;
  return sql`${select(sql`e."step"`, sql`e."message"`, reason)} ${ENTRIES} WHERE ${unseen} AND e."runId" = r."id" AND e."failure" = true
    UNION ALL ${select(sql`''`, sql`''`, 'never-ended')} FROM "JudgedRun" r WHERE ${unseen}
    AND EXISTS (SELECT 1 FROM "LogEntry" e WHERE e."runId" = r."id" AND ${saying('started')})
    AND NOT EXISTS (SELECT 1 FROM "LogEntry" e WHERE e."runId" = r."id" AND NOT ${saying('started')})`;
}

export function findDisagreements(scope: Scope, saying: (outcome: LogOutcome) => Sql): Sql {
  const seen = sql`${isLoggedIn(scope)} AND e."runId" = r."id"`;
  const unshown = sql`r."complete" = true AND ${evidence} = '["logged"]'`;
  const why = sql`CASE WHEN ${unshown} THEN 'no-failed-row' ELSE 'green' END`;
  // The concatenation keeps SQLite from reading every entry with no parameter for each run.
  return sql`${select(sql`o."step"`, sql`o."summary"`, why)} ${CAUSES} CROSS JOIN "JudgedRun" r
    WHERE ${isCauseIn(scope)} AND r."id" = o."runId" AND r."status" IS NOT NULL AND ${evidence} LIKE '%"logged"%' AND (r."state" = 'succeeded' OR (${unshown}))
    UNION ${select(sql`e."step"`, sql`e."status"`, 'logged-success')} ${ENTRIES}
    WHERE ${seen} AND e."failure" = false AND ${saying('succeeded')} AND e."item" = '' AND e."parameterId" || '' = ''
    AND NOT EXISTS (SELECT 1 FROM "LogEntry" f WHERE f."runId" = r."id" AND f."failure" = true AND (e."step" = '' OR f."step" = e."step"))
    AND CASE WHEN e."step" = '' THEN r."state" = 'failed' AND e."rowsCopied" IS NULL ELSE EXISTS (
      SELECT 1 FROM "StepResult" s WHERE s."runId" = r."id" AND LOWER(s."step") = LOWER(e."step") AND s."failedItems" = s."items" AND s."outcome" = 'failed') END
    UNION ${select(sql`''`, sql`e."pipelineName"`, 'other-pipeline')} ${ENTRIES}
    WHERE ${seen} AND e."pipelineName" <> '' AND NOT EXISTS (
      SELECT 1 FROM "PipelineAlias" a JOIN "Mention" m ON m."key" = a."mentionKey"
      WHERE a."pipelineId" = r."pipelineId" AND LOWER(m."name") = LOWER(e."pipelineName"))`;
}

export function explainUnlogged(
  { pipelineId, at }: Pick<Found, 'pipelineId' | 'at'>,
  logs: LogCoverage[],
): Reason {
  const log = logs.find(({ pipelineIds }) => pipelineIds.includes(pipelineId));
  if (!log?.loggingPipelineIds.includes(pipelineId)) return 'never-logs';
  return new Date(at) > log.newestAt ? 'after-log' : 'not-logged';
}
