import { maxBy, sumBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Row, type Tx, join, sql } from '@/lib/db';
import { execute, inChunks, isIn, query } from '@/lib/db/query';
import { type NewRow, upsert } from '@/lib/db/upsert';
import { thinSamples } from '@/lib/rules/diagnosis/durations';
import type { Verdict } from '@/lib/rules/diagnosis/types';
import { type Usage, sumUsage } from '@/lib/rules/diagnosis/usage';
import { type Origin, makeDayKey, markPending } from '@/lib/store/queues/pending';

type DayRun = Pick<
  Row.JudgedRun,
  'id' | 'pipelineId' | 'day' | 'verdict' | 'status' | 'startedAt' | 'endedAt' | 'inLog'
>;

/** `runs` are in order of time. */
function pipelineDay({ pipelineId, day }: DayRun, runs: DayRun[]): NewRow<'PipelineDay'> {
  const count = (verdict: Verdict) => runs.filter((run) => run.verdict === verdict).length;
  // Only run history shows that a feed is alive: a log entry says nothing of the runs around it.
  const times = runs.flatMap(({ status, startedAt, endedAt }) => (status ? [endedAt ?? startedAt] : []));
  return {
    pipelineId,
    day,
    runs: runs.length,
    clean: count('clean'),
    retried: count('retried'),
    unchecked: count('unchecked'),
    swallowed: count('swallowed'),
    failed: count('failed'),
    cancelled: count('cancelled'),
    newestAt: maxBy(times, (time) => time.getTime()) ?? null,
    newestInLogAt: runs.findLast(({ inLog }) => inLog)?.startedAt ?? null,
  };
}

type Result = Omit<Row.StepResult, 'pipelineId' | 'startedAt' | 'loop' | 'items' | 'failedItems' | 'loads'>;

const loadResults = (tx: Tx, runs: DayRun[]) =>
  inChunks(
    runs.map(({ id }) => id),
    (ids) =>
      query<Result>(
        tx,
        sql`SELECT "runId", "step", "type", "role", "outcome", "timedOut", "limitMs", "limitSource", "timedOutAfterMs", "longestMs",
              "durations", "extraAttempts", "retriedItems", "rescued", "wastedMs", "wastedUsage"
            FROM "StepResult" WHERE ${isIn(sql`"runId"`, ids)}`,
      ),
  );

/** `results` are in order of time. */
function stepDay({ pipelineId, day }: DayRun, results: Result[]): NewRow<'StepDay'>[] {
  const latest = results.at(-1);
  if (!latest) return [];
  const total = (column: 'timedOut' | 'extraAttempts' | 'retriedItems' | 'rescued' | 'wastedMs') =>
    sumBy(results, (result) => result[column]);
  const durations = results.flatMap((result) => result.durations as number[]);
  const usages = results.flatMap(({ wastedUsage }) => (wastedUsage ? [wastedUsage as Usage] : []));
  const limited = results.findLast(({ limitMs }) => limitMs);
  const { step, type, role } = results.findLast((result) => result.type) ?? latest;
  return [
    {
      pipelineId,
      day,
      step,
      type,
      role,
      runs: results.filter(({ outcome }) => ['succeeded', 'retried', 'failed'].includes(outcome)).length,
      failedRuns: results.filter(({ outcome }) => outcome === 'failed').length,
      timedOut: total('timedOut'),
      limitMs: limited?.limitMs ?? null,
      limitSource: limited?.limitSource ?? null,
      timedOutAfterMs: results.findLast(({ timedOutAfterMs }) => timedOutAfterMs)?.timedOutAfterMs ?? null,
      longestMs: maxBy(results, ({ longestMs }) => longestMs ?? -1)?.longestMs ?? null,
      successes: durations.length,
      durations: thinSamples(durations),
      extraAttempts: total('extraAttempts'),
      retriedItems: total('retriedItems'),
      rescued: total('rescued'),
      wastedMs: total('wastedMs'),
      wastedUsage: usages.length ? sumUsage(usages) : null,
    },
  ];
}

/** Makes the totals of some pipelines' days afresh. They are never incremented, so they cannot drift. */
export async function judgeDays(tx: Tx, keys: string[], origin: Origin): Promise<void> {
  const days = keys
    .map((key) => key.split('/'))
    .map(([pipelineId = '', day]) => ({ pipelineId, day: Number(day) }));
  const byPipeline = groupInto(days, ({ pipelineId }) => pipelineId);
  const touched = join(
    [...byPipeline].map(
      ([pipelineId, some]) =>
        sql`("pipelineId" = ${pipelineId} AND "day" IN (${join(some.map(({ day }) => day))}))`,
    ),
    ' OR ',
  );

  const runs = await query<DayRun>(
    tx,
    sql`SELECT "id", "pipelineId", "day", "verdict", "status", "startedAt", "endedAt", "inLog" FROM "JudgedRun"
        WHERE (${touched}) AND NOT "partOfStep"`,
  );
  runs.sort((a, b) => a.startedAt.getTime() - b.startedAt.getTime() || (a.id < b.id ? -1 : 1));
  const results = groupInto(await loadResults(tx, runs), ({ runId }) => runId);

  const pipelineDays: NewRow<'PipelineDay'>[] = [];
  const stepDays: NewRow<'StepDay'>[] = [];
  for (const ofDay of groupInto(runs, ({ pipelineId, day }) => makeDayKey(pipelineId, day)).values()) {
    const [first] = ofDay;
    if (!first) continue;
    pipelineDays.push(pipelineDay(first, ofDay));
    for (const ofStep of groupInto(
      ofDay.flatMap(({ id }) => results.get(id) ?? []),
      ({ step }) => step,
    ).values())
      stepDays.push(...stepDay(first, ofStep));
  }

  await execute(tx, sql`DELETE FROM "PipelineDay" WHERE ${touched}`);
  await execute(tx, sql`DELETE FROM "StepDay" WHERE ${touched}`);
  await upsert(tx, 'PipelineDay', pipelineDays, { key: ['pipelineId', 'day'] });
  await upsert(tx, 'StepDay', stepDays, { key: ['pipelineId', 'day', 'step'] });
  await markPending(
    tx,
    'total',
    days.map(({ day }) => String(day)),
    origin,
  );
  await markPending(tx, 'pipeline', byPipeline.keys(), origin);
}

export async function judgeDayTotals(tx: Tx, keys: string[]): Promise<void> {
  const touched = isIn(sql`"day"`, keys.map(Number));
  await execute(tx, sql`DELETE FROM "DayTotal" WHERE ${touched}`);
  await execute(
    tx,
    sql`INSERT INTO "DayTotal" ("day", "clean", "retried", "unchecked", "swallowed", "failed", "cancelled")
        SELECT "day", SUM("clean"), SUM("retried"), SUM("unchecked"), SUM("swallowed"), SUM("failed"), SUM("cancelled")
        FROM "PipelineDay" WHERE ${touched} GROUP BY "day"`,
  );
}
