import { type Tx, sql } from '@/lib/db';
import { loadRowsWith, query } from '@/lib/db/query';
import { markFound } from '@/lib/store/queues/pending';

// A definition is often read long after its runs. A step's first run shows that the earlier ones lost no row of it.

/** So many runs do not all lose the same row, so a step that has never run must be new. */
const RUNS_THAT_AGREE = 3;
const NOT_YET = new Date('9000-01-01');

/** Has the first run of these steps looked up whenever their pipelines are judged. */
export const watchForDebuts = (tx: Tx, steps: { pipelineId: string; step: string }[]) =>
  tx.driver.insert('StepDebut', ['pipelineId', 'step'], steps, 'ON CONFLICT DO NOTHING');

const lackingRuns = (pipelineId: string) =>
  sql`SELECT "id" AS "key" FROM "JudgedRun" WHERE "pipelineId" = ${pipelineId} AND "lacksSteps"`;

async function findDebut(tx: Tx, pipelineId: string, step: string): Promise<Date | null> {
  const [first] = await query<{ startedAt: Date }>(
    tx,
    sql`SELECT r."startedAt" FROM "JudgedRun" r CROSS JOIN "StepResult" s
        WHERE r."pipelineId" = ${pipelineId} AND s."runId" = r."id" AND s."step" = ${step}
          AND r."day" = (SELECT MIN("day") FROM "StepDay" WHERE "pipelineId" = ${pipelineId} AND "step" = ${step})
        ORDER BY r."startedAt" LIMIT 1`,
  );
  if (first) return first.startedAt;
  const lacking = await query(tx, sql`${lackingRuns(pipelineId)} LIMIT ${RUNS_THAT_AGREE}`);
  return lacking.length < RUNS_THAT_AGREE ? null : NOT_YET;
}

export async function judgeDebuts(tx: Tx, pipelineId: string): Promise<void> {
  let changed = false;
  for (const { step, at: before } of await loadRowsWith(tx, 'StepDebut', 'pipelineId', [pipelineId])) {
    const at = await findDebut(tx, pipelineId, step);
    if (at?.getTime() === before?.getTime()) continue;
    await tx.client.stepDebut.update({ where: { pipelineId_step: { pipelineId, step } }, data: { at } });
    changed = true;
  }
  if (changed) await markFound(tx, 'run', lackingRuns(pipelineId), 'backfill');
}
