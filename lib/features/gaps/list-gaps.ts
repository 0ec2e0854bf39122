import { z } from 'zod';
import { indexBy } from '@/lib/base/collections';
import { formatDay } from '@/lib/base/days';
import { type Sql, sql } from '@/lib/db';
import { OWN_FAILURES } from '@/lib/db/limit-statement';
import { allOf, inChunks, query } from '@/lib/db/query';
import type { CAUSE_KINDS } from '@/lib/rules/diagnosis/states';
import { badInput } from '@/lib/base/errors';
import { isAccepted, lacksRecovery } from '@/lib/store/loaders/later-runs';
import { Paging } from '@/lib/base/paging';
import { type Scope, ScopeInput, isInScope, resolveScope } from '@/lib/view/scope';
import { loadOccurrences } from '@/lib/features/runs/causes';
import { loadAdviceByRun } from '@/lib/features/reruns/advice-for-lists';
import { type View, getOwnership } from '@/lib/view/view';

const COUNT_LIMIT = 1000;

export const GapFilter = Paging.extend({
  show: z.enum(['open', 'made-up']).default('open'),
  sort: z.enum(['-day', 'day']).default('-day'),
  incident: z.coerce
    .number()
    .int()
    .positive()
    .max(2 ** 31 - 1)
    .optional()
    .describe('Only the gaps of this incident.'),
  ...ScopeInput.shape,
  days: ScopeInput.shape.days.unwrap().optional(),
});

export type GapFilter = z.output<typeof GapFilter>;

type GapScope = Scope & { incident?: number };

/** With no period given, all that is stored. */
export function resolveGapScope(view: View, filter: Partial<GapFilter>): GapScope {
  const { from, to, days, incident } = filter;
  const period = resolveScope(view, filter);
  return { ...period, from: from !== undefined || days ? period.from : 0, to: to ?? 999_999, incident };
}

const MADE_UP = sql`EXISTS (SELECT 1 FROM "MadeUpGap" m WHERE m."runId" = o."runId" AND m."step" = o."step" AND m."occurrenceId" IN (o."id", ''))`;

/** A later green run closes no gap, and nor does resolving the incident: neither brings the data back. */
export const gapsIn = (view: View, scope: GapScope, madeUp: boolean): Sql => sql`
  FROM ${OWN_FAILURES}
  WHERE ${isInScope('o', scope, 'i')} AND o."kind" IN ('failed', 'swallowed', 'logged')
    AND ${allOf(scope.incident !== undefined && sql`o."incidentId" = ${scope.incident}`)}
    AND (o."kind" = 'failed' OR NOT (${isAccepted(sql`o."incidentId"`, view.runDecisions)}))
    AND ${madeUp ? MADE_UP : sql`NOT ${MADE_UP}`} AND ${lacksRecovery('o', view.runDecisions)}`;

/** Counting stops at a thousand, since each has to be checked for a rerun. */
export async function countGaps(view: View, scope: GapScope, madeUp = false) {
  const [{ found = 0 } = {}] = await query<{ found?: number }>(
    view,
    sql`SELECT COUNT(*) AS "found" FROM (SELECT 1 ${gapsIn(view, scope, madeUp)} LIMIT ${COUNT_LIMIT + 1}) gaps`,
  );
  return { count: Math.min(found, COUNT_LIMIT), more: found > COUNT_LIMIT };
}

function after(cursor: string, newest: boolean): Sql {
  const [, day, time, id] = /^(\d{1,6})_(-?\d{1,14})_(\w+)$/.exec(cursor) ?? [];
  if (!id) throw badInput('cursor: use the `next` of the page before.');
  const position = sql`(${Number(day)}, ${new Date(Number(time))}, ${id})`;
  return newest
    ? sql`o."day" <= ${Number(day)} AND (o."day", o."failedAt", o."id") < ${position}`
    : sql`o."day" >= ${Number(day)} AND (o."day", o."failedAt", o."id") > ${position}`;
}

/** The failures whose data no rerun has loaded. */
export async function listGaps(view: View, filter: GapFilter) {
  const { show, sort, cursor, limit } = filter;
  const scope = resolveGapScope(view, filter);
  const [newest, madeUp] = [sort === '-day', show === 'made-up'];
  const direction = newest ? sql`DESC` : sql`ASC`;
  const found = await query<{ id: string }>(
    view,
    sql`SELECT o."id" ${gapsIn(view, scope, madeUp)} AND ${allOf(cursor && after(cursor, newest))}
        ORDER BY o."day" ${direction}, o."failedAt" ${direction}, o."id" ${direction} LIMIT ${limit + 1}`,
  );
  const ids = found.slice(0, limit).map(({ id }) => id);
  const byId = await loadOccurrences(view, ids);
  const occurrences = ids.flatMap((id) => byId.get(id) ?? []);
  const runIds = occurrences.map(({ runId }) => runId);
  const runs = indexBy(
    await inChunks(runIds, (some) =>
      view.client.run.findMany({ where: { id: { in: some } }, select: { id: true, parameters: true } }),
    ),
    ({ id }) => id,
  );
  const marks = await inChunks(runIds, (some) =>
    view.client.madeUpGap.findMany({ where: { runId: { in: some } } }),
  );

  const adviceByRun = await loadAdviceByRun(view, madeUp ? [] : runIds);

  const rows = occurrences.map((occurrence) => {
    const { id, runId, incidentId, pipelineId, pipeline, workspace, step, kind, failedAt, summary } =
      occurrence;
    const { failedItems, totalItems, items } = occurrence;
    const mark = marks.find(
      (one) => one.runId === runId && one.step === step && [id, ''].includes(one.occurrenceId),
    );
    return {
      id,
      day: formatDay(occurrence.day),
      failedAt,
      runId,
      incidentId,
      pipelineId,
      pipeline,
      workspace,
      owner: getOwnership(view, pipelineId).owner,
      step,
      kind: kind as (typeof CAUSE_KINDS)[number],
      summary,
      failedItems,
      totalItems,
      items,
      parameters: (runs.get(runId)?.parameters ?? null) as Record<string, string> | null,
      advice: adviceByRun.get(runId)?.advice ?? null,
      safety: adviceByRun.get(runId)?.safety ?? null,
      madeUp: mark ? { by: mark.markedBy, at: mark.at, note: mark.note } : null,
    };
  });
  const last = found.length > limit ? occurrences.at(-1) : undefined;
  return {
    rows,
    next: last ? `${last.day}_${last.failedAt.getTime()}_${last.id}` : null,
    total: await countGaps(view, scope, madeUp),
  };
}
export type Gap = Awaited<ReturnType<typeof listGaps>>['rows'][number];
