import type { Reader } from '@/lib/db';
import { describeDoubt } from '@/lib/rules/diagnosis/doubt-words';
import type { Doubt } from '@/lib/rules/diagnosis/types';
import type { JudgedRun } from '@/lib/features/runs/judged-runs';
import { loadUnwatchedCalls } from '@/lib/store/loaders/unwatched-calls';

/** Until a run has ended, its rows are not expected to be all there. */
export function listDoubts({ state, doubts }: JudgedRun) {
  const hasEnded = state === 'succeeded' || state === 'failed';
  return ((doubts ?? []) as unknown as Doubt[])
    .filter(({ kind }) => hasEnded || kind === 'set-aside')
    .map(describeDoubt);
}

/** The run's calling activities whose children a person has said are not watched. */
export async function findUnwatchedCalls(db: Reader, { id: runId, pipelineId }: JudgedRun) {
  const declared = await loadUnwatchedCalls(db, [pipelineId]);
  if (!declared.length) return [];
  const calls = await db.client.stepResult.findMany({ where: { runId }, select: { step: true } });
  return declared
    .filter(({ step }) => calls.some((call) => call.step === step))
    .map(({ step, declaredBy }) => ({ step, declaredBy }));
}
