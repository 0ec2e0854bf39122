import { z } from 'zod';
import { type Sql, join, raw, sql } from '@/lib/db';
import { allOf, isIn, query } from '@/lib/db/query';
import { CAUSE_KINDS } from '@/lib/diagnosis/states';
import { NO_STEP } from '@/lib/diagnosis/types';
import { UNLINKED } from '@/lib/formats/facts';
import { type LogOutcome, outcomeOf } from '@/lib/formats/log-status';
import { Paging, pageFrom, readTimeCursor, timeCursor } from '@/lib/paging';
import { validate } from '@/lib/validate';
import { type View, perView, pipelineOf } from '@/lib/view';
import { type LogCoverage, logCoverage } from './log-coverage';
import { type Scope, ScopeInput, inScope, scopeOf } from './scope';

// The failure log against run history, in both directions.

export const LOG_FINDINGS = ['missed', 'no-run', 'disagree'] as const;
export type LogFinding = (typeof LOG_FINDINGS)[number];

export const LogCheckInput = Paging.extend({
  ...ScopeInput.shape,
  show: z.enum(LOG_FINDINGS).default('missed'),
  sort: z.enum(['startedAt', '-startedAt']).default('-startedAt'),
});

const REASONS = {
  'not-logged': 'The log has no entry for this failure.',
  'never-logs': 'This pipeline has never written to the log.',
  'after-log':
    'It is newer than the log’s last entry: the log has stopped, or has not been imported this far.',
  'no-id': 'It has no run id, and no single run matches its pipeline and time.',
  unseen: 'Run history has no run with this id.',
  'never-ended': 'The log has its start and no end, and run history has no run with this id.',
  green: 'The log has a failure, and the service says that the run succeeded.',
  'no-failed-row': 'The log has a failure that none of the run’s activities shows.',
  'logged-success': 'The log says that it succeeded, and the service says that it failed.',
  'other-pipeline': 'The log names another pipeline for this run.',
};
type Reason = keyof typeof REASONS;

interface Found {
  runId: string;
  pipelineId: string;
  at: Date | string;
  step: string;
  text: string;
  reason: Reason;
}

const select = (step: Sql, text: Sql, reason: Reason | Sql) =>
  sql`SELECT r."id" AS "runId", r."pipelineId", r."startedAt" AS "at", ${step} AS "step", ${text} AS "text",
      CAST(${reason} AS TEXT) AS "reason"`;

// In this order, since few runs have a cause.
const causesIn = (scope: Scope) => sql`FROM "Occurrence" o CROSS JOIN "JudgedRun" r
  WHERE ${inScope('o', scope, 'r')} AND r."id" = o."runId" AND ${isIn(sql`o."kind"`, CAUSE_KINDS)}`;
const ENTRIES = sql`FROM "JudgedRun" r JOIN "LogEntry" e ON e."runId" = r."id"`;
const evidence = sql`CAST(o."evidence" AS TEXT)`;

/** Only a workspace that keeps a log can miss a failure, and only since its log began. */
function missed(scope: Scope, logs: LogCoverage[]): Sql {
  const covered = logs.map(
    ({ pipelineIds, firstDay }) =>
      sql`(${isIn(sql`r."pipelineId"`, pipelineIds)} AND r."day" >= ${firstDay})`,
  );
  return sql`${select(sql`o."step"`, sql`o."summary"`, 'not-logged')} ${causesIn(scope)}
    AND r."state" <> 'running' AND ${evidence} NOT LIKE '%"logged"%'
    AND (${join([sql`1 = 0`, ...covered], ' OR ')})`;
}

function withoutRun(scope: Scope, saying: (outcome: LogOutcome) => Sql): Sql {
  // An entry with no time belongs to no period, so it is in every one.
  const unseen = sql`r."verdict" IN ('logged', 'unknown') AND r."status" IS NULL AND ((${inScope('r', scope)}) OR (${inScope('r', { ...scope, from: -1, to: 0 })}))`;
  const reason = sql`CASE WHEN r."id" LIKE ${`${UNLINKED}%`} THEN 'no-id' ELSE 'unseen' END`;
  return sql`${select(sql`e."step"`, sql`e."message"`, reason)} ${ENTRIES} WHERE ${unseen} AND e."failure" = true
    UNION ALL ${select(sql`''`, sql`''`, 'never-ended')} FROM "JudgedRun" r WHERE ${unseen}
    AND EXISTS (SELECT 1 FROM "LogEntry" e WHERE e."runId" = r."id" AND ${saying('started')})
    AND NOT EXISTS (SELECT 1 FROM "LogEntry" e WHERE e."runId" = r."id" AND NOT ${saying('started')})`;
}

function disagreements(scope: Scope, saying: (outcome: LogOutcome) => Sql): Sql {
  const seen = sql`${inScope('r', scope)} AND r."status" IS NOT NULL`;
  const unshown = sql`r."complete" = true AND ${evidence} = '["logged"]'`;
  const why = sql`CASE WHEN ${unshown} THEN 'no-failed-row' ELSE 'green' END`;
  return sql`${select(sql`o."step"`, sql`o."summary"`, why)} ${causesIn(scope)}
    AND r."status" IS NOT NULL AND ${evidence} LIKE '%"logged"%' AND (r."state" = 'succeeded' OR (${unshown}))
    UNION ${select(sql`e."step"`, sql`e."status"`, 'logged-success')} ${ENTRIES}
    WHERE ${seen} AND e."failure" = false AND ${saying('succeeded')} AND e."item" = '' AND e."parameterId" = ''
    AND NOT EXISTS (SELECT 1 FROM "LogEntry" f WHERE f."runId" = r."id" AND f."failure" = true AND (e."step" = '' OR f."step" = e."step"))
    AND CASE WHEN e."step" = '' THEN r."state" = 'failed' AND e."rowsCopied" IS NULL ELSE EXISTS (
      SELECT 1 FROM "StepResult" s WHERE s."runId" = r."id" AND LOWER(s."step") = LOWER(e."step") AND s."failedItems" = s."items" AND s."outcome" = 'failed') END
    UNION ${select(sql`''`, sql`e."pipelineName"`, 'other-pipeline')} ${ENTRIES}
    WHERE ${seen} AND e."pipelineName" <> '' AND NOT EXISTS (
      SELECT 1 FROM "PipelineAlias" a JOIN "Mention" m ON m."key" = a."mentionKey"
      WHERE a."pipelineId" = r."pipelineId" AND LOWER(m."name") = LOWER(e."pipelineName"))`;
}

function missedBecause({ pipelineId, at }: Found, logs: LogCoverage[]): Reason {
  const log = logs.find(({ pipelineIds }) => pipelineIds.includes(pipelineId));
  if (!log?.loggingPipelineIds.includes(pipelineId)) return 'never-logs';
  return new Date(at) > log.newestAt ? 'after-log' : 'not-logged';
}

/** Two rows of one run can be alike, so a cursor is a run and how many of its rows have been given. */
async function pageOfFound(view: View, rows: Sql, { cursor, limit, sort }: Paging) {
  const [, count = '0', place] = /^(\d{1,6})_(.*)$/.exec(cursor ?? '') ?? [];
  const [from, given] = [cursor && readTimeCursor(place ?? ''), Number(count)];
  const [order, onwards] = sort === 'startedAt' ? [raw('ASC'), raw('>=')] : [raw('DESC'), raw('<=')];
  const found = await query<Found>(
    view,
    sql`SELECT * FROM (${rows}) found WHERE ${allOf(from && sql`("at", "runId") ${onwards} (${from.time}, ${from.id})`)}
        ORDER BY "at" ${order}, "runId" ${order}, "step", "reason", "text" LIMIT ${given + limit + 1}`,
  );
  const fresh = found.filter(({ runId }, i) => !from || runId !== from.id || i >= given);
  return pageFrom(fresh, limit, (last) => {
    const ofRun = found.slice(0, found.indexOf(last) + 1).filter(({ runId }) => runId === last.runId);
    return `${ofRun.length}_${timeCursor(new Date(last.at), last.runId)}`;
  });
}

export const logCheck = perView(async (view: View, input: unknown) => {
  const [scope, { show, ...paging }] = [scopeOf(view, input), validate(LogCheckInput, input)];
  const logs = await logCoverage(view);
  const statuses = await query<{ status: string }>(
    view,
    sql`SELECT DISTINCT "status" FROM "LogEntry" LIMIT 500`,
  );
  const saying = (outcome: LogOutcome) => {
    const words = statuses.map(({ status }) => status).filter((status) => outcomeOf(status) === outcome);
    return sql`(${isIn(sql`e."status"`, words)})`;
  };
  const queries: Record<LogFinding, Sql> = {
    missed: missed(scope, logs),
    'no-run': withoutRun(scope, saying),
    disagree: disagreements(scope, saying),
  };
  const counts = { missed: 0, 'no-run': 0, disagree: 0 };
  for (const finding of LOG_FINDINGS) {
    const [row] = await query<{ rows: number }>(
      view,
      sql`SELECT COUNT(*) AS "rows" FROM (${queries[finding]}) found`,
    );
    counts[finding] = row?.rows ?? 0;
  }
  const { rows: found, next } = await pageOfFound(view, queries[show], paging);
  const rows = found.map((row) => {
    const reason = show === 'missed' ? missedBecause(row, logs) : row.reason;
    const at = new Date(row.at);
    return {
      runId: row.runId,
      ...pipelineOf(view, row.pipelineId),
      startedAt: at.getTime() ? at : null,
      step: row.step === NO_STEP ? '' : row.step,
      text: row.text.slice(0, 400).toWellFormed(),
      reason,
      explanation: REASONS[reason],
    };
  });
  const coverage = logs.map(({ workspace, newestAt }) => ({ workspace, newestAt }));
  return { show, counts, rows, next, total: counts[show], logs: coverage };
});
export type LogCheck = Awaited<ReturnType<typeof logCheck>>;
