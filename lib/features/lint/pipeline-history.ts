import { z } from 'zod';
import { sql } from '@/lib/db';
import { query, total } from '@/lib/db/query';
import { describeDoubts, getFreshness } from '@/lib/features/freshness/freshness';
import { HISTORY_DAYS, type PipelineHistory } from '@/lib/rules/lint/history-words';
import { resolveScope } from '@/lib/view/scope';
import type { View } from '@/lib/view/view';
import { countFailedChildren } from './history';

export const HistoryQuestion = z.object({
  name: z.string("give the pipeline's name"),
  workspace: z.string().optional(),
});

async function loadOne(view: View, pipelineId: string, workspace: string): Promise<PipelineHistory> {
  const [steps, children, freshness] = await Promise.all([
    query<Omit<PipelineHistory['steps'][number], 'childFailed'>>(
      view,
      sql`SELECT "step", ${total(sql`"runs"`)} AS "runs", ${total(sql`"failedRuns"`)} AS "failed",
            ${total(sql`"timedOut"`)} AS "timedOut", ${total(sql`"extraAttempts"`)} AS "retried"
          FROM "StepDay" WHERE "pipelineId" = ${pipelineId} AND "day" > ${view.today - HISTORY_DAYS} AND "runs" > 0
          GROUP BY "step" ORDER BY "step"`,
    ),
    countFailedChildren(view, [pipelineId]),
    getFreshness(view, resolveScope(view, { days: HISTORY_DAYS, pipeline: pipelineId })),
  ]);
  return {
    pipelineId,
    workspace,
    days: HISTORY_DAYS,
    doubt: describeDoubts(freshness),
    steps: steps.map((row) => ({
      ...row,
      childFailed: children.find(({ step }) => step === row.step)?.childFailed ?? 0,
    })),
  };
}

/** How the steps have fared in each pipeline of a name, which is all that a definition in Git knows of itself. */
export async function listPipelineHistories(view: View, asked: z.output<typeof HistoryQuestion>) {
  const live = await view.client.pipeline.findMany({
    where: { mergedIntoId: null, kind: 'pipeline' },
    select: { id: true, name: true, workspace: true },
    orderBy: [{ workspace: 'asc' }, { id: 'asc' }],
  });
  const isSame = (text: string, other = text) => text.toLowerCase() === other.toLowerCase();
  const histories: PipelineHistory[] = [];
  for (const { id, name, workspace } of live)
    if (isSame(name, asked.name) && isSame(workspace, asked.workspace))
      histories.push(await loadOne(view, id, workspace));
  return histories;
}
