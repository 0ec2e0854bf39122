import { groupInto } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { deleteWith, loadRowsWith, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { computeBaseline } from '@/lib/rules/diagnosis/durations';
import { inferTimeLimit } from '@/lib/rules/diagnosis/timeouts';
import { markFound } from '@/lib/store/queues/pending';

const BASELINE_DAYS = 30;

/** What is normal for each step, over the last 30 days on which its pipeline ran. */
export async function judgeBaselines(tx: Tx, pipelineId: string): Promise<void> {
  const recent = await query<{ day: number }>(
    tx,
    sql`SELECT "day" FROM "PipelineDay" WHERE "pipelineId" = ${pipelineId} ORDER BY "day" DESC LIMIT ${BASELINE_DAYS}`,
  );
  const days = await query<
    Pick<
      Row.StepDay,
      'day' | 'step' | 'type' | 'limitMs' | 'limitSource' | 'successes' | 'durations' | 'longestMs'
    >
  >(
    tx,
    sql`SELECT "day", "step", "type", "limitMs", "limitSource", "successes", "durations", "longestMs" FROM "StepDay"
        WHERE "pipelineId" = ${pipelineId} AND "day" >= ${recent.at(-1)?.day ?? 0} ORDER BY "day" DESC`,
  );
  const baselines = [...groupInto(days, ({ step }) => step)].map(([step, ofStep]) => {
    const { limitMs = null, limitSource = null } = ofStep.find((day) => day.limitMs) ?? {};
    const samples = ofStep.map(({ day, successes, durations, longestMs }) => ({
      longestMs,
      day,
      successes,
      durations: durations as number[],
    }));
    return {
      pipelineId,
      step,
      type: ofStep.find((day) => day.type)?.type ?? '',
      lastDay: ofStep[0]?.day ?? 0,
      limitMs,
      limitSource,
      ...computeBaseline(samples, limitMs),
    };
  });
  await deleteWith(tx, 'StepBaseline', 'pipelineId', [pipelineId]);
  await upsert(tx, 'StepBaseline', baselines, { key: ['pipelineId', 'step'] });
}

/** A timeout shows a step's limit, and the limit can show that other failures were timeouts too. */
export async function judgeObservedLimits(tx: Tx, pipelineId: string): Promise<void> {
  const timeouts = await query<Pick<Row.StepDay, 'day' | 'step' | 'timedOutAfterMs'>>(
    tx,
    sql`SELECT "day", "step", "timedOutAfterMs" FROM "StepDay" WHERE "pipelineId" = ${pipelineId} AND "timedOutAfterMs" > 0`,
  );
  timeouts.sort((a, b) => a.day - b.day);
  const after = new Map(
    timeouts.map(({ step, timedOutAfterMs }) => [step, inferTimeLimit(timedOutAfterMs ?? 0)]),
  );
  const before = new Map(
    (await loadRowsWith(tx, 'ObservedLimit', 'pipelineId', [pipelineId])).map(({ step, limitMs }) => [
      step,
      limitMs,
    ]),
  );
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (step) => before.get(step) !== after.get(step),
  );
  if (!changed.length) return;

  await deleteWith(tx, 'ObservedLimit', 'pipelineId', [pipelineId]);
  await upsert(
    tx,
    'ObservedLimit',
    [...after].map(([step, limitMs]) => ({ pipelineId, step, limitMs })),
    { key: ['pipelineId', 'step'] },
  );
  for (const step of changed) {
    const affected = sql`
      SELECT r."id" AS "key" FROM "JudgedRun" r JOIN "StepResult" s ON s."runId" = r."id" AND s."step" = ${step}
      WHERE r."pipelineId" = ${pipelineId} AND COALESCE(s."limitSource", '') <> 'definition'`;
    await markFound(tx, 'run', affected, 'rebuild');
  }
}
