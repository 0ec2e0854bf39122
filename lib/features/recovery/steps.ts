// Sets the plan as it is now beside what people confirmed, and what has been asked of the services.
import { listSome } from '@/lib/base/words';
import { uniq } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { hashOf } from '@/lib/base/hash';
import { type Row, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import type { PlanStep } from '@/lib/features/outages/plan';
import { findRerunOrder } from '@/lib/features/reruns/offer';
import { findParameterNames } from '@/lib/features/reruns/parameters';
import { makePortalLink } from '@/lib/features/reruns/portal';
import { describeRequest, isUnderWay } from '@/lib/features/reruns/requests';
import { loadSpoiledAssets } from '@/lib/features/assets/states';
import { loadRunningRuns, loadTries } from '@/lib/features/reruns/tries';
import { type JudgedRun, loadJudgedRuns } from '@/lib/features/runs/judged-runs';
import { getSourceStatus } from '@/lib/intake/sources/status';
import { type Permit, type StepFacts } from '@/lib/rules/outages/recovery-steps';
import { selectGoodRerun } from '@/lib/store/loaders/later-runs';
import { hasUnjudged } from '@/lib/store/queues/set-aside';
import { type View, getPipelineFields } from '@/lib/view/view';

/** What a person accepts by confirming a run. */
export const getTerms = ({ safety, holds, advice }: PlanStep) =>
  hashOf(safety, holds, advice === 'fix-first');

export const isWorseThanConfirmed = (step: PlanStep, stored: Row.RecoveryStep) =>
  step.action !== stored.action ||
  ((step.held || step.advice === 'fix-first') && getTerms(step) !== stored.terms);

/** How the worker would start a run of the plan, or why a person must. */
export async function findStepOrder(view: View, step: PlanStep) {
  const { pipelineId, runId, action, failedSteps, needsOthers } = step;
  if (needsOthers) return { why: 'Only someone who sees both workspaces can start it in a recovery.' };
  const found = await findRerunOrder(view, {
    pipelineId,
    runId,
    whole: action === 'full-rerun',
    failedSteps,
  });
  if ('why' in found || found.target.pipeline.service !== 'fabric') return found;
  // Values may be secrets, so none is stored for the worker to use.
  return (await findParameterNames(view, pipelineId))?.length === 0
    ? found
    : {
        why: 'Fabric does not say which parameters a run had. Open the run, choose Run again and enter them.',
      };
}

/** Gives the inputs of a run that are not whole, and that no run of the plan will load. */
async function createInputCheck(view: View, plan: PlanStep[]) {
  const spoiled = await loadSpoiledAssets(view);
  const planned = new Set(plan.flatMap(({ outputIds }) => outputIds));
  return ({ inputIds }: PlanStep) => {
    const reached = new Set(inputIds);
    const names = [];
    for (const id of reached) {
      const asset = planned.has(id) ? undefined : spoiled.get(id);
      if (asset?.follows) asset.inputIds.forEach((inputId) => reached.add(inputId));
      else if (asset) names.push(asset.name);
    }
    return names.sort();
  };
}

async function findMadeGood(view: View, runIds: string[]): Promise<Set<string>> {
  const rows = await inChunks(runIds, (ids) =>
    query<{ id: string; rerunId: string | null }>(
      view,
      sql`SELECT r."id", ${selectGoodRerun('r', view.runDecisions)} AS "rerunId" FROM "JudgedRun" r WHERE ${isIn(sql`r."id"`, ids)}`,
    ),
  );
  return new Set(rows.flatMap(({ id, rerunId }) => (rerunId ? id : [])));
}

/** `stored` is null while there is no recovery. */
export async function gatherSteps(view: View, plan: PlanStep[], stored: Row.RecoveryStep[] | null) {
  const storedIds = (stored ?? []).map(({ runId }) => runId);
  const runs = await loadJudgedRuns(view, [...plan.map(({ runId }) => runId), ...storedIds]);
  const triesOf = await loadTries(view, runs);
  const latestOf = new Map(runs.map((run) => [run.id, triesOf(run).at(-1) ?? run]));
  const toLatestId = (runId: string) => latestOf.get(runId)?.id ?? runId;
  const latestRuns = indexBy([...latestOf.values()], ({ id }) => id);
  const planned = indexBy(plan, ({ runId }) => toLatestId(runId));
  const confirmed = indexBy(stored ?? [], ({ runId }) => toLatestId(runId));
  const requests = indexBy(
    await loadRowsWith(view, 'RerunRequest', 'runId', latestRuns.keys()),
    ({ runId }) => runId,
  );
  const madeGood = await findMadeGood(view, storedIds);
  const running = await loadRunningRuns(view);
  // A run is judged before its assets, and meanwhile seems to have left them stale.
  const isJudging = await hasUnjudged(view);
  const listInputsBehind = await createInputCheck(view, plan);

  async function findObstacles(step: PlanStep) {
    const order = await findStepOrder(view, step);
    const source = 'why' in order ? null : getSourceStatus(order.target.source, view.now);
    const behind = listInputsBehind(step);
    const isBusy = step.advice === 'wait' || running.some(({ pipelineId }) => pipelineId === step.pipelineId);
    const waits = [
      behind.length > 0 && `Waits for input that this plan does not load: ${listSome(behind)}.`,
      isBusy && 'Waits for another run of this pipeline to end.',
      source?.state !== 'filling' && source?.warning,
    ];
    return {
      byHand: 'why' in order ? order.why : null,
      waits: waits.filter((wait) => typeof wait === 'string'),
    };
  }

  async function gather(run: JudgedRun) {
    const [step, own, asked] = [planned.get(run.id), confirmed.get(run.id), requests.get(run.id)];
    const request = asked ? describeRequest(asked, view.now) : null;
    const isUnseen = !!request && request.at.getTime() !== own?.seenRequestAt?.getTime();
    const wasRerun = !!own && own.runId !== run.id;
    const isFailure = !!step?.incidentIds.length;
    const isUnchecked =
      (run.verdict === 'unchecked' && (wasRerun || (isFailure && run.groupId !== run.id))) ||
      (wasRerun && !!step && isJudging);
    const earlier =
      (own?.after as string[] | undefined)?.map(toLatestId).filter((id) => !planned.has(id)) ?? [];
    const facts: StepFacts = {
      runId: run.id,
      pipeline: getPipelineFields(view, run.pipelineId).pipeline,
      after: uniq([...(step?.after.map(toLatestId) ?? []), ...earlier]),
      wave: own?.wave ?? step?.wave ?? 1,
      isPlanned: !!step,
      isHeld: !!step?.held,
      isSafe: step?.safety === 'safe',
      isFailure,
      ...(step ? await findObstacles(step) : { byHand: null, waits: [] }),
      latestTry:
        run.verdict === 'running' || isUnderWay(request) ? 'running' : isUnchecked ? 'unchecked' : 'ended',
      rerun: wasRerun ? (madeGood.has(own.runId) ? 'good' : 'bad') : null,
      // A refusal from before the recovery started nothing, and needs no word of its own.
      doubt:
        isUnseen && (request.state === 'unknown' || (request.state === 'refused' && own))
          ? { state: request.state, error: request.error }
          : null,
      permit: stored && ((own?.permit as Permit | undefined) ?? 'unconfirmed'),
      hasChanged: !!step && !!own && step.advice !== 'wait' && isWorseThanConfirmed(step, own),
    };
    const pipeline = view.pipelines.get(run.pipelineId);
    return {
      ...facts,
      ...getPipelineFields(view, run.pipelineId),
      portalUrl: pipeline ? makePortalLink(pipeline, run.id) : null,
      plan: step ?? null,
      stored: own ?? null,
      request,
    };
  }

  const steps = [];
  for (const runId of uniq([...planned.keys(), ...confirmed.keys()])) {
    const run = latestRuns.get(runId);
    if (run) steps.push(await gather(run));
  }
  return steps;
}
