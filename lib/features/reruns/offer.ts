import { getSourceStatus } from '@/lib/intake/sources/status';
import type { SeenCause } from '@/lib/features/runs/causes';
import { loadTellingCauses } from '@/lib/features/runs/telling-causes';
import { CALLED_FROM_ELSEWHERE, findCalledFromElsewhere } from '@/lib/features/runs/elsewhere';
import { loadJudgedRuns } from '@/lib/features/runs/judged-runs';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import type { View } from '@/lib/view/view';
import { type RerunGuidance, planRerunFrom } from './guidance';
import { findParameterNames } from './parameters';
import { findRequest, isUnderWay } from './requests';
import { type Target, findTarget } from './send';
import { loadTries } from './tries';

function whySynapseCannot(failedSteps: string[]): string | null {
  if (failedSteps.length === 1 && failedSteps[0] !== NO_STEP) return null;
  return failedSteps.length > 1
    ? `Synapse resumes from one named activity, and ${failedSteps.length} failed here: ${failedSteps.join(', ')}. Starting from one would leave the others undone. Rerun it from Synapse Studio.`
    : 'Synapse resumes from one named activity, and no failed one is known. Rerun it from Synapse Studio.';
}

/** Where a rerun would be sent and with which options, or why Failpath cannot send it. */
export async function findRerunOrder(
  view: View,
  {
    pipelineId,
    runId,
    whole,
    failedSteps,
  }: { pipelineId: string; runId: string; whole: boolean; failedSteps: string[] },
): Promise<{ target: Target; options: Record<string, string> } | { why: string }> {
  const target = await findTarget(view, pipelineId);
  if ('why' in target) return target;
  if ((await findCalledFromElsewhere(view, [runId])).size) return { why: CALLED_FROM_ELSEWHERE };
  const { state } = (await loadJudgedRuns(view, [runId]))[0] ?? {};
  if (state === 'running' || state === 'unknown')
    return { why: 'Only a run that is known to have ended can be rerun.' };
  const { service } = target.pipeline;
  if (service === 'fabric') return { target, options: {} };
  const why = service === 'synapse' && !whole && whySynapseCannot(failedSteps);
  if (why) return { why };
  const resume: Record<string, string> =
    service === 'adf' ? { startFromFailure: 'true' } : { startActivityName: failedSteps[0] ?? '' };
  return { target, options: { referencePipelineRunId: runId, isRecovery: 'true', ...(!whole && resume) } };
}

/** Whether Failpath can start the rerun that a run's guidance describes, and if not, why. */
export async function getRerunOffer(
  view: View,
  { rerun, causes }: { rerun: RerunGuidance; causes: SeenCause[] },
) {
  const [start] = await loadJudgedRuns(view, [rerun.startFrom.runId]);
  const request = await findRequest(view, rerun.startFrom.runId, view.now);
  const no = (why: string | null, laterRunId: string | null = null) => ({
    available: false as const,
    why,
    laterRunId,
    request,
  });
  if (!start || rerun.advice === 'none' || isUnderWay(request)) return no(null);
  const order = await findRerunOrder(view, { ...rerun, ...rerun.startFrom });
  if ('why' in order) return no(order.why);
  const latest = (await loadTries(view, [start]))(start).at(-1) ?? start;
  if (latest.id !== start.id)
    return no(
      'This run has been rerun since. Go on from the latest rerun, so that what it finished is kept.',
      latest.id,
    );

  const isNewRun = order.target.pipeline.service === 'fabric';
  return {
    available: true as const,
    ...{ why: null, request, ...order, isNewRun },
    plan: isNewRun
      ? (
          await planRerunFrom(
            view,
            start,
            start,
            [...causes, ...(await loadTellingCauses(view, [start.id]))],
            true,
          )
        ).plan
      : rerun,
    parameterNames: isNewRun ? await findParameterNames(view, start.pipelineId) : [],
    /** Advice from a source that is not current may not know of newer runs. */
    warning: getSourceStatus(order.target.source, view.now).warning,
  };
}
export type RerunOffer = Awaited<ReturnType<typeof getRerunOffer>>;
