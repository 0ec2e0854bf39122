import { partition, uniq } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Asset, loadSpoiledAssets } from '@/lib/features/assets/states';
import { adviseRuns } from '@/lib/features/reruns/advise';
import { planRerunFrom } from '@/lib/features/reruns/guidance';
import { makePortalLink } from '@/lib/features/reruns/portal';
import { isOvertaken, loadRunAssets, loadUpstream } from '@/lib/features/reruns/run-assets';
import { findTarget } from '@/lib/features/reruns/send';
import { loadStaleLoads } from '@/lib/features/reruns/spoiled-data';
import { loadTries } from '@/lib/features/reruns/tries';
import { loadTellingCauses } from '@/lib/features/runs/telling-causes';
import { PLANNED_ELSEWHERE, findCalledFromElsewhere } from '@/lib/features/runs/elsewhere';
import { type JudgedRun, loadJudgedRuns, loadWaitingChains } from '@/lib/features/runs/judged-runs';
import { arrangeInWaves } from '@/lib/rules/outages/waves';
import { type View, getPipelineFields, getWholeView } from '@/lib/view/view';
import { findStaleHolders } from './holders';
import type { Member } from './members';
import { loadRecoveryRuns } from './recovery-runs';

/** The assets whose latest load was made from what these failures had spoiled, and is still the latest. */
export async function findStaleLoads(view: View, members: Member[]): Promise<Asset[]> {
  const partOf = members[0]?.partOf;
  const hidden = partOf ? (await findStaleHolders(view)).filter(({ outageId }) => outageId === partOf) : [];
  const ids = new Set([...members, ...hidden].map(({ id }) => id));
  return loadStaleLoads(view, ({ occurrenceIds }) => occurrenceIds.some((id) => ids.has(id)));
}

interface Reason {
  run: JudgedRun;
  member?: Member;
  stale?: Asset;
}

/** A rerun goes on from the latest try of the topmost run that waited. */
async function findStarts(view: View, reasons: Reason[]) {
  const chains = await loadWaitingChains(
    view,
    reasons.map(({ run }) => run),
  );
  const getTop = ({ run }: Reason) => chains.get(run.id)?.at(-1) ?? run;
  const triesOf = await loadTries(view, reasons.map(getTop));
  return [...groupInto(reasons, (reason) => triesOf(getTop(reason)).at(-1)?.id).values()].flatMap((own) => {
    const tries = own[0] ? triesOf(getTop(own[0])) : [];
    const [first, start] = [tries[0], tries.at(-1)];
    return first && start ? { start, tries, reasons: own, firstStartedAt: first.startedAt } : [];
  });
}

async function listReasons(view: View, members: Member[]): Promise<Reason[]> {
  // A run that is stuck or never came has nothing to repeat, and one that wrote twice must not write again.
  const open = members.filter(
    ({ isOpen, kind }) => isOpen && !['overdue', 'stuck', 'written-twice'].includes(kind),
  );
  const stale = await findStaleLoads(view, members);
  const runs = await loadJudgedRuns(
    view,
    [...open, ...stale].map(({ runId }) => runId),
  );
  const byId = new Map(runs.map((run) => [run.id, run]));
  return [...open.map((member) => ({ member })), ...stale.map((asset) => ({ stale: asset }))].flatMap(
    (reason: Omit<Reason, 'run'>) => {
      const run = byId.get((reason.member ?? reason.stale)?.runId ?? '');
      return run ? { run, ...reason } : [];
    },
  );
}

/** Whether a rerun would run a pipeline outside the view's limit, must start from one, or reads what one has yet to put right. */
async function dependsOnElsewhere(view: View, start: JudgedRun, runIds: Set<string>, upstream: Set<string>) {
  if (!view.limit) return false;
  const spoiled = await loadSpoiledAssets(await getWholeView(view));
  const own = await loadSpoiledAssets(view);
  const isHidden = ({ id, follows, pipelineId }: Asset) =>
    !follows && (pipelineId ? !view.pipelines.has(pipelineId) : !own.has(id));
  return (
    [...upstream].flatMap((id) => spoiled.get(id) ?? []).some(isHidden) ||
    (await loadJudgedRuns(view, [...runIds])).length < runIds.size ||
    (await findCalledFromElsewhere(view, [start.id])).size > 0
  );
}

/**
 * Every run that must be run again to make good some failures, in waves. One that is `held` waits for a person.
 * With `onlyRunId`, just that run, whose wave then means nothing.
 */
export async function buildPlan(view: View, members: Member[], onlyRunId?: string) {
  const all = await findStarts(view, await listReasons(view, members));
  const starts = all.filter(({ start }) => start.id === (onlyRunId ?? start.id));
  const causes = await loadTellingCauses(
    view,
    starts.map(({ start }) => start.id),
  );
  const causesOf = groupInto(causes, ({ seenFrom }) => seenFrom);
  const { runIds, rerunIds } = await loadRecoveryRuns(view);
  const [recovering, others] = partition(
    starts.map(({ start }) => start),
    ({ id }) => runIds.has(id),
  );
  const advised = new Map([
    ...(await adviseRuns(view, others, causes)),
    ...(await adviseRuns(view, recovering, causes, rerunIds)),
  ]);

  // Data ties runs together through any workspace.
  const whole = await getWholeView(view);
  const steps = [];
  for (const { start, tries, reasons, firstStartedAt } of starts) {
    const staleAssets = uniq(reasons.flatMap(({ stale }) => stale?.name ?? [])).sort();
    const pipeline = view.pipelines.get(start.pipelineId);
    // Fabric's portal can resume a run, but its API can only start a whole one.
    const isWholeOnly = pipeline?.service === 'fabric' && !('why' in (await findTarget(view, pipeline.id)));
    const inFull = staleAssets.length > 0 || isWholeOnly;
    const { plan, failedSteps } = await planRerunFrom(
      view,
      start,
      start,
      causesOf.get(start.id) ?? [],
      inFull,
    );
    const { advice = 'check-first', reasons: adviceReasons = [] } = advised.get(start.id) ?? {};
    const assets = await loadRunAssets(whole, start);
    const upstream = await loadUpstream(whole, assets.inputIds);
    const needsOthers = await dependsOnElsewhere(view, start, assets.runIds, upstream);
    const holds = [
      ...(needsOthers ? [PLANNED_ELSEWHERE] : []),
      ...(plan.safety === 'safe' ? [] : plan.safetyReasons.map(({ text }) => text)),
      ...(advice === 'check-first' ? adviceReasons.map(({ text }) => text) : []),
    ];
    if (
      advice !== 'check-first' &&
      (await isOvertaken(whole, start, assets, runIds.has(start.id) ? rerunIds : []))
    )
      holds.push('A later run has loaded the same data, so a rerun could overwrite or repeat newer work.');
    steps.push({
      rerun: { ...assets, upstream, runId: start.id, startedAt: firstStartedAt },
      step: {
        runId: start.id,
        groupId: start.groupId,
        tryIds: tries.map(({ id }) => id),
        ...getPipelineFields(view, start.pipelineId),
        verdict: start.verdict,
        startedAt: start.startedAt,
        action: plan.whole ? ('full-rerun' as const) : ('rerun-from-failed' as const),
        failedSteps,
        safety: plan.safety,
        /** `none` for a run that is green but was made from stale input. */
        advice,
        held: plan.safety !== 'safe' || holds.length > 0,
        holds,
        /** It depends on a workspace outside the view's limit. */
        needsOthers,
        incidentIds: uniq(reasons.flatMap(({ member }) => member?.incidentId ?? [])),
        /** What it loaded from stale input. */
        staleAssets,
        /** What it reads, and does not write itself. */
        inputIds: assets.inputIds,
        outputIds: assets.writes,
        portalUrl: pipeline ? makePortalLink(pipeline, start.id) : null,
      },
    });
  }
  const waves = arrangeInWaves(steps.map(({ rerun }) => rerun));
  return steps
    .map(({ step }) => ({ wave: 1, after: [] as string[], ...waves.get(step.runId), ...step }))
    .sort(
      (a, b) =>
        a.wave - b.wave ||
        a.pipeline.localeCompare(b.pipeline, 'en') ||
        a.startedAt.getTime() - b.startedAt.getTime(),
    );
}
export type PlanStep = Awaited<ReturnType<typeof buildPlan>>[number];
