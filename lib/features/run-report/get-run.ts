import type { View } from '@/lib/view/view';
import { loadReach } from '@/lib/features/assets/reach';
import { adviseOnStaleRun, loadStaleInput } from '@/lib/features/assets/stale-input';
import { loadCauseIds, loadTellingCauses } from '@/lib/features/runs/telling-causes';
import { loadCaveats } from './caveats';
import { listDoubts, findUnwatchedCalls } from './doubts';
import { getRerunGuidance } from '@/lib/features/reruns/guidance';
import { loadJudgedRuns, normaliseRunId, summariseRun } from '@/lib/features/runs/judged-runs';
import { makePortalLink } from '@/lib/features/reruns/portal';
import { loadUnreportedIncidents } from './unreported';

/** One run with its causes and rerun guidance: what the page, the API and the command line all show. */
export async function getRun(view: View, runId: string, loadSomeCauses = loadTellingCauses) {
  const [run] = await loadJudgedRuns(view, [normaliseRunId(runId)]);
  if (!run) return null;
  // The step that started a job has its failure, and the rerun is that of the step's run.
  const [caller] = run.partOfStep ? await loadJudgedRuns(view, [run.parentRunId ?? '']) : [];
  const found = await loadSomeCauses(view, [(caller ?? run).id]);
  const isAtFault = run.countsInParent && !['clean', 'running'].includes(run.verdict);
  const causes = caller
    ? found.filter(({ runId, step }) => isAtFault && runId === caller.id && step === run.callerStep)
    : found;
  const pipeline = view.pipelines.get(run.pipelineId);
  const unreported = await loadUnreportedIncidents(view, run.id);
  const sampleIds = [...causes, ...unreported].map(({ id }) => id);
  const causeIds = caller || !causes.length ? causes.map(({ id }) => id) : await loadCauseIds(view, run.id);
  const occurrenceIds = [...causeIds, ...unreported.map(({ id }) => id)];
  const staleInput = await loadStaleInput(view, run.id, occurrenceIds);
  const rerun = await getRerunGuidance(view, caller ?? run, found);
  return {
    ...summariseRun(view, run),
    service: pipeline?.service || null,
    complete: run.complete,
    doubts: listDoubts(run),
    unwatchedCalls: await findUnwatchedCalls(view, run),
    parentRunId: run.parentRunId,
    partOfStep: run.partOfStep ? run.callerStep : null,
    groupId: run.groupId,
    portalUrl: pipeline && run.status ? makePortalLink(pipeline, run.id) : null,
    causes,
    causeCount: causeIds.length,
    unreported,
    staleInput,
    reach: occurrenceIds.length ? await loadReach(view, { occurrenceIds, sampleIds }) : null,
    caveats: await loadCaveats(view, run.id),
    rerun: { ...rerun, ...adviseOnStaleRun(rerun, staleInput) },
  };
}
export type RunReport = NonNullable<Awaited<ReturnType<typeof getRun>>>;

/** "No rerun needed" goes by known failures alone. It would be a wrong reassurance beside a doubt, or a load gone wrong. */
export function hasAdvice({ rerun, unreported, doubts, verdict }: RunReport): boolean {
  const isInDoubt = verdict !== 'failed' && doubts.length > 0;
  const hasBadLoad = unreported.some(
    ({ kind, state }) => ['empty-load', 'written-twice'].includes(kind) && state === 'open',
  );
  return rerun.advice !== 'none' || !(isInDoubt || hasBadLoad);
}
