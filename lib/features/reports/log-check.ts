import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { type Sql, raw, sql } from '@/lib/db';
import { allOf, isInLongList, query } from '@/lib/db/query';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import { type LogOutcome, readStatusOutcome } from '@/lib/rules/values/log-words';
import { Paging, makePage, readTimeCursor, makeTimeCursor } from '@/lib/base/paging';
import { type View, perView, getPipelineFields } from '@/lib/view/view';
import { getLogCoverage } from './log-coverage';
import {
  type Found,
  REASONS,
  findDisagreements,
  findUnloggedFailures,
  explainUnlogged,
  findEntriesWithoutRun,
  selectStatuses,
} from './log-findings';
import { ScopeInput, resolveScope } from '@/lib/view/scope';

export const LOG_FINDINGS = ['missed', 'no-run', 'disagree'] as const;
export type LogFinding = (typeof LOG_FINDINGS)[number];

export const LogCheckInput = Paging.extend({
  ...ScopeInput.shape,
  show: z.enum(LOG_FINDINGS).default('missed'),
  sort: z.enum(['startedAt', '-startedAt']).default('-startedAt'),
});

/** Two rows of one run can be alike, so a cursor is a run and how many of its rows have been given. */
async function pageOfFound(view: View, rows: Sql, { cursor, limit, sort }: Paging) {
  const [, count = '0', place] = /^(\d{1,6})_(.*)$/.exec(cursor ?? '') ?? [];
  const [from, given] = [cursor && readTimeCursor(place ?? ''), Number(count)];
  const [order, onwards] = sort === 'startedAt' ? [raw('ASC'), raw('>=')] : [raw('DESC'), raw('<=')];
  // The day adds nothing to the order, but it has an index, so the search can stop when the page is full.
  const found = await query<Found>(
    view,
    sql`SELECT * FROM (${rows}) found WHERE ${allOf(from && sql`("at", "runId") ${onwards} (${from.time}, ${from.id})`)}
        ORDER BY "day" ${order}, "at" ${order}, "runId" ${order}, "step", "reason", "text" LIMIT ${given + limit + 1}`,
  );
  const fresh = found.filter(({ runId }, i) => !from || runId !== from.id || i >= given);
  return makePage(fresh, limit, (last) => {
    const ofRun = found.slice(0, found.indexOf(last) + 1).filter(({ runId }) => runId === last.runId);
    return `${ofRun.length}_${makeTimeCursor(new Date(last.at), last.runId)}`;
  });
}

export const getLogCheck = perView(async (view: View, filter: z.output<typeof LogCheckInput>) => {
  const { show } = filter;
  const scope = resolveScope(view, filter);
  const logs = await getLogCoverage(view);
  // A status such as "Copied 12 rows" may differ in every entry.
  const statuses = await query<{ status: string }>(view, selectStatuses(scope));
  const saying = (outcome: LogOutcome) => {
    const words = statuses
      .map(({ status }) => status)
      .filter((status) => readStatusOutcome(status) === outcome);
    return sql`(${isInLongList(view, sql`e."status"`, words)})`;
  };
  const queries: Record<LogFinding, Sql> = {
    missed: findUnloggedFailures(scope, logs),
    'no-run': findEntriesWithoutRun(scope, saying),
    disagree: findDisagreements(scope, saying),
  };
  const counted = await query<Pick<Found, 'pipelineId' | 'at' | 'reason'> & { findings: number }>(
    view,
    sql`SELECT "pipelineId", "reason", MIN("at") AS "at", COUNT(*) AS "findings" FROM (${queries[show]}) found
        GROUP BY "pipelineId", "reason" ORDER BY "findings" DESC, "pipelineId", "reason"`,
  );
  const counts = { missed: 0, 'no-run': 0, disagree: 0, [show]: sumBy(counted, ({ findings }) => findings) };
  for (const finding of LOG_FINDINGS.filter((other) => other !== show)) {
    const [row] = await query<{ rows: number }>(
      view,
      sql`SELECT COUNT(*) AS "rows" FROM (${queries[finding]}) found`,
    );
    counts[finding] = row?.rows ?? 0;
  }
  const { rows: found, next } = await pageOfFound(view, queries[show], filter);
  const rows = found.map((row) => {
    const reason = show === 'missed' ? explainUnlogged(row, logs) : row.reason;
    const at = new Date(row.at);
    return {
      runId: row.runId,
      ...getPipelineFields(view, row.pipelineId),
      startedAt: at.getTime() ? at : null,
      step: row.step === NO_STEP ? '' : row.step,
      text: row.text.slice(0, 400).toWellFormed(),
      reason,
      explanation: REASONS[reason],
    };
  });
  const groups = counted.map((group) => ({
    ...getPipelineFields(view, group.pipelineId),
    reason: show === 'missed' ? explainUnlogged(group, logs) : group.reason,
    findings: group.findings,
  }));
  const coverage = logs.map(({ workspace, newestAt }) => ({ workspace, newestAt }));
  return { show, counts, groups, rows, next, total: counts[show], logs: coverage };
});
export type LogCheck = Awaited<ReturnType<typeof getLogCheck>>;
