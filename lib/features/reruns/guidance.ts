import { uniq, uniqBy } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { DAY } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { isIn, query, loadRowsWith } from '@/lib/db/query';
import { isJobKind } from '@/lib/rules/facts/item-kinds';
import type { PlanRun } from '@/lib/rules/rerun/repeating-steps';
import { adviseOnStaleInput } from '@/lib/rules/rerun/advice';
import { planRerun } from '@/lib/rules/rerun/rerun-plan';
import { loadDefinitionVersions, loadWirings } from '@/lib/store/loaders/definitions';
import { loadPipelineCatalogs } from '@/lib/features/definitions/step-effects';
import { getOnDemandIntervalMs } from '@/lib/store/loaders/on-demand';
import { type View, getPipelineFields, getWholeView } from '@/lib/view/view';
import { adviseRuns } from './advise';
import type { SeenCause } from '@/lib/features/runs/causes';
import { loadTellingCauses } from '@/lib/features/runs/telling-causes';
import {
  type JudgedRun,
  loadJudgedRuns,
  loadWaitingChains,
  summariseRun,
} from '@/lib/features/runs/judged-runs';
import { makePortalLink, addCommandWarning, makeRerunCommand } from './portal';
import { hasRelativesElsewhere, holdToWholeSafety } from './safety-elsewhere';
import { findSpoiledData } from './spoiled-data';
import { loadDeclarations } from './step-safety';
import { loadRunningRuns, loadTries } from './tries';

async function loadPlanRun(view: View, start: JudgedRun): Promise<PlanRun> {
  const ownTries = (await loadTries(view, [start]))(start);
  const family = new Map(ownTries.map((run) => [run.id, run]));
  for (let frontier = ownTries; frontier.length;) {
    const relatives = [
      ...(await loadJudgedRuns(
        view,
        frontier.map(({ id }) => id),
        'parentRunId',
      )),
      ...(await loadJudgedRuns(
        view,
        frontier.flatMap(({ groupId }) => groupId || []),
        'groupId',
      )),
    ];
    frontier = uniqBy(relatives, ({ id }) => id).filter(
      ({ id, partOfStep }) => !family.has(id) && !partOfStep,
    );
    frontier.forEach((run) => family.set(run.id, run));
  }
  const runs = [...family.values()].sort(
    (a, b) => a.startedAt.getTime() - b.startedAt.getTime() || (a.id < b.id ? -1 : 1),
  );
  const results = await loadRowsWith(view, 'StepResult', 'runId', family.keys());
  results.sort((a, b) => a.startedAt.getTime() - b.startedAt.getTime() || (a.step < b.step ? -1 : 1));
  const steps = groupInto(results, ({ runId }) => runId);
  const children = groupInto(
    runs.filter((run) => run !== start),
    ({ parentRunId }) => parentRunId,
  );
  const groups = groupInto(runs, (run) => (ownTries.includes(run) ? start : run).groupId);
  const wirings = await loadWirings(
    view,
    runs.flatMap(({ definitionHash }) => definitionHash ?? []),
  );

  const pipelineIds = runs.map(({ pipelineId }) => pipelineId);
  const declared = await loadDeclarations(view, pipelineIds);
  const versions = await loadDefinitionVersions(view, pipelineIds);
  const catalogs = await loadPipelineCatalogs(view, pipelineIds);
  const facts = indexBy(
    await loadRowsWith(view, 'Run', 'id', [...family.keys(), start.parentRunId ?? start.id]),
    ({ id }) => id,
  );

  const build = (
    { id, pipelineId, verdict, complete, groupId, definitionHash, startedAt, parentRunId }: JudgedRun,
    tries: JudgedRun[] = [],
  ): PlanRun => ({
    id,
    pipelineId,
    pipeline: getPipelineFields(view, pipelineId).pipeline,
    declared: declared.filter((one) => one.pipelineId === pipelineId),
    isJob: isJobKind(view.pipelines.get(pipelineId)?.kind),
    verdict,
    complete,
    isRerun: groupId !== id,
    lacksFirstTry: !facts.has(groupId) && groupId !== id,
    wiring: wirings.get(definitionHash ?? '') ?? null,
    catalog: catalogs(pipelineId, startedAt),
    parameters: facts.get(id)?.parameters as PlanRun['parameters'],
    newest: { wiring: versions.get(pipelineId)?.at(-1)?.wiring ?? null, catalog: catalogs(pipelineId) },
    lacksParent: !!parentRunId && !facts.has(parentRunId),
    steps: (steps.get(id) ?? []) as PlanRun['steps'],
    children: (children.get(id) ?? []).map((child) => ({
      callerStep: child.callerStep ?? '',
      counts: child.countsInParent,
      run: withTries(child),
    })),
    otherTries: tries.map((other) => build(other)),
  });
  function withTries(run: JudgedRun): PlanRun {
    const tries = (groups.get(run.groupId) ?? []).filter((other) => other !== run);
    // Each group is counted once, however many of its runs are met.
    groups.delete(run.groupId);
    return build(run, tries);
  }
  return withTries(start);
}

/** More than anyone would choose among, of a pipeline that is always started on demand. */
const POSSIBLE_RERUNS = 20;

/**
 * Fabric has no run groups. Any later run that was started on demand may be a rerun, but only a person can say. It probably
 * is one if it succeeded soon after and, where such starts are routine, well before the next was to be expected.
 */
async function findPossibleReruns(view: View, run: JudgedRun) {
  const { pipelineId, startedAt } = run;
  const tryIds = (await loadTries(view, [run]))(run).map(({ id }) => id);
  const later = await query<JudgedRun>(
    view,
    sql`SELECT * FROM "JudgedRun"
        WHERE "pipelineId" = ${pipelineId} AND "startedAt" > ${startedAt} AND "manual" AND COALESCE("parentRunId", '') = ''
          AND "state" <> 'skipped' AND NOT (${isIn(sql`"id"`, tryIds)}) ORDER BY "startedAt" LIMIT ${POSSIBLE_RERUNS}`,
  );
  const within = Math.min(3 * DAY, ((await getOnDemandIntervalMs(view, run)) ?? Infinity) / 2);
  const soon = later.filter((one) => one.state === 'succeeded' && +one.startedAt < +startedAt + within);
  const probable = soon.find(({ verdict }) => verdict !== 'swallowed') ?? soon[0];
  return {
    possibleReruns: later.map((one) => summariseRun(view, one)),
    probableRerun: probable ? summariseRun(view, probable) : null,
  };
}

async function findWholeSafety(view: View, run: JudgedRun, inFull: boolean) {
  const whole = await getWholeView(view);
  const top = (await loadWaitingChains(whole, [run])).get(run.id)?.at(-1) ?? run;
  const causes = await loadTellingCauses(whole, uniq([run.id, top.id]));
  return planRerun(await loadPlanRun(whole, top), causes, inFull).safety;
}

/** A rerun starts at the top, so its safety is that of all that the top run repeats. */
export async function planRerunFrom(
  view: View,
  run: JudgedRun,
  start: JudgedRun,
  causes: SeenCause[],
  inFull = false,
) {
  const startCauses = start.id === run.id ? causes : await loadTellingCauses(view, [start.id]);
  const planRun = await loadPlanRun(view, start);
  const plan = planRerun(planRun, [...causes, ...startCauses], inFull);
  return {
    failedSteps: [
      ...new Set(startCauses.filter(({ waited }) => waited).flatMap(({ path }) => path[0]?.step ?? [])),
    ],
    plan: (await hasRelativesElsewhere(view, planRun))
      ? holdToWholeSafety(plan, await findWholeSafety(view, run, inFull))
      : plan,
  };
}

/** No failure calls for a rerun of a green run, but stale input does. Only its latest try can be rerun. */
async function adviseOnGreenRun(view: View, start: JudgedRun, staleAssets: string[]) {
  if (!staleAssets.length || (await loadTries(view, [start]))(start).at(-1)?.id !== start.id) return null;
  const running = (await loadRunningRuns(view)).find(({ pipelineId }) => pipelineId === start.pipelineId);
  return adviseOnStaleInput(staleAssets, running?.id);
}

/** Everything that a person needs to rerun a run, or to decide not to. */
export async function getRerunGuidance(view: View, run: JudgedRun, causes: SeenCause[]) {
  const advised = (await adviseRuns(view, [run], causes)).get(run.id);
  const start = advised?.start ?? run;
  const { staleAssets, inputsBehind } = await findSpoiledData(view, start);
  const onStaleInput = advised?.advice === 'none' ? await adviseOnGreenRun(view, start, staleAssets) : null;
  const { advice = 'check-first', reasons = [] } = onStaleInput ?? advised ?? {};
  const { plan, failedSteps } = await planRerunFrom(view, run, start, causes, !!onStaleInput);
  const pipeline = view.pipelines.get(start.pipelineId);
  const [fact] = await loadRowsWith(view, 'Run', 'id', [start.id]);
  const wanted = advice !== 'none' && !!fact;
  return {
    advice,
    reasons,
    ...plan,
    failedSteps,
    startFrom: summariseRun(view, start),
    parameters: (fact?.parameters ?? null) as Record<string, string> | null,
    portalUrl: pipeline && fact ? makePortalLink(pipeline, start.id) : null,
    command:
      pipeline && wanted
        ? addCommandWarning(
            makeRerunCommand(pipeline, { runId: start.id, whole: plan.whole, failedSteps }),
            advice,
            plan.safety,
          )
        : null,
    /** What it reads that is not whole now, so that a rerun would load stale data. */
    inputsBehind: wanted ? inputsBehind : [],
    ...(wanted && pipeline?.service === 'fabric'
      ? await findPossibleReruns(view, start)
      : { possibleReruns: [], probableRerun: null }),
  };
}
export type RerunGuidance = Awaited<ReturnType<typeof getRerunGuidance>>;
