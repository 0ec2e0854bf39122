import { sum, sumBy, uniq } from 'es-toolkit';
import { namesFailure } from '@/lib/rules/definitions/handlers';
import { isControl, isLoop } from '@/lib/rules/definitions/step-kinds';
import type { Run } from '@/lib/rules/facts/facts';
import { isJobKind } from '@/lib/rules/facts/item-kinds';
import { toState } from '@/lib/rules/facts/status';
import {
  PROMPT_SLACK,
  type Slack,
  TIGHT_SLACK,
  USUAL_SLACK,
  findHoleInContainers,
  findHoleInRun,
} from './holes';
import { type Item, hasFailed, hasRun, countPasses } from './items';
import type { Layout } from './layout';
import { type MissingStep, findMissingSteps } from './missing-steps';
import { findFaultInPages } from './page-faults';
import { startsJob, waitsForJob } from './started-jobs';
import type { Child, Doubt, RunFacts } from './types';

// A green run is clean only when nothing here finds a doubt.

const LISTED = 20;

const isRerun = ({ id, groupId }: Run) => !!groupId && groupId !== id;

/** Fabric does not say which runs are reruns, but no schedule starts one, and what it keeps has run before. */
function mayBeRerun({ step, absent }: MissingStep, run: Run, { service, stepDebuts }: RunFacts): boolean {
  if (run.groupId) return isRerun(run);
  const debut = stepDebuts.get(step);
  const ranBefore = !absent || (!!debut && debut < run.startedAt);
  return service === 'fabric' && run.manual && !run.parentRunId && ranBefore;
}

/** Whether any work that comes before a step, or before its loop, has a row. */
function followsWork({ step }: MissingStep, layout: Layout): boolean {
  const { upstream = [] } = layout.wiring?.get(layout.loopsOf(step)[0]?.name ?? step) ?? {};
  return [...upstream].some((name) =>
    layout.itemsOf(name).some((item) => hasRun(item) && !isControl(item.kind)),
  );
}

/** The definition was read after this run, and the step first ran later. */
function wasAddedSince({ step, absent }: MissingStep, run: Run, facts: RunFacts): boolean {
  const { definitionSeenAt, stepDebuts } = facts;
  const debut = stepDebuts.get(step);
  return absent && !!debut && debut > run.startedAt && !!definitionSeenAt && definitionSeenAt > run.startedAt;
}

function slackFor({ attempts }: RunFacts, { items }: Layout): Slack {
  // A monitoring log is exported by the hour, and a loop's own row comes before those of its items.
  const mayLackStart =
    attempts.every(({ details }) => details?.fromEvents) ||
    (items.some(({ iteration }) => iteration) && !items.some(({ kind }) => isLoop(kind)));
  return mayLackStart ? { ...USUAL_SLACK, before: USUAL_SLACK.between } : USUAL_SLACK;
}

function holeIn(run: Run, layout: Layout, slack: Slack | null): Doubt[] {
  const hole = (slack && findHoleInRun(run, layout, slack)) ?? findHoleInContainers(layout);
  return hole
    ? [{ kind: 'hole', steps: 'step' in hole ? [String(hole.step)] : [], ms: hole.end - hole.start }]
    : [];
}

/** Each item of a loop leaves a row of the loop's first step. */
function lacksItems({ items, byStep }: Layout): Doubt[] {
  const loops = items.filter(({ state, last }) => state === 'succeeded' && last.details?.itemCount);
  const given = ({ last }: Item) => last.details?.itemCount ?? 0;
  const seen = [...byStep.values()].map((own) =>
    sumBy(own, (item) => (item.iteration ? countPasses(item) : 0)),
  );
  const short =
    sum(seen) < sumBy(loops, given) ? loops : loops.filter((loop) => given(loop) > Math.max(...seen));
  return short.length ? [{ kind: 'steps-missing', steps: uniq(short.map(({ step }) => step)) }] : [];
}

/** A child may be the shared handler of a failure in its parent. */
function lacksFailure({ parentRunId }: Run, layout: Layout): Doubt[] {
  if (parentRunId || layout.items.some(({ attempts }) => attempts.some(hasFailed))) return [];
  const steps = uniq(
    layout.items.flatMap(({ step, last }) => (last.details?.passedError ? step : [])),
  ).filter((step) => !layout.wiring?.has(step) && namesFailure(step) && layout.isHandler(step));
  return steps.length ? [{ kind: 'failure-unseen', steps }] : [];
}

function accountFor(run: Run, facts: RunFacts, layout: Layout) {
  const { wiring, laterWiring, pruned = [] } = facts;
  // The times of pruned rows are gone, but they were checked before they went.
  const hasTimes = pruned.every(({ step }) => layout.byStep.has(step));
  const holes = (slack: Slack | null) => (hasTimes ? holeIn(run, layout, slack) : []);
  if (!wiring || toState(run.status) === 'cancelled') {
    const fewItems = hasTimes && !isRerun(run) ? lacksItems(layout) : [];
    const doubts = [...holes(slackFor(facts, layout)), ...fewItems, ...lacksFailure(run, layout)];
    return { doubts, absentSteps: [] };
  }

  const missing = findMissingSteps(wiring, layout, pruned);
  // A rerun keeps only what came before the first step that it ran again, and any item of that step's loop.
  const notKept = missing.filter((one) => !mayBeRerun(one, run, facts) || followsWork(one, layout));
  const wasRemoved = ({ step, absent }: MissingStep) => absent && laterWiring?.has(step) === false;
  // An excuse holds only if the rows leave no time in which the step could have run.
  const before = missing.every((one) => followsWork(one, layout)) ? Infinity : TIGHT_SLACK.before;
  const isExcused =
    notKept.every((one) => wasAddedSince(one, run, facts) || wasRemoved(one)) &&
    !(missing.length && holes(notKept.length ? { ...TIGHT_SLACK, before } : PROMPT_SLACK).length);
  const unexplained = isExcused ? [] : notKept.length ? notKept : missing;
  const isOutdated = [...layout.byStep.keys()].some((step) => !wiring.has(step));
  const doubts: Doubt[] = unexplained.length
    ? [{ kind: 'steps-missing', steps: uniq(unexplained.map(({ step }) => step)).slice(0, LISTED) }]
    : [...holes(isOutdated ? slackFor(facts, layout) : null), ...lacksFailure(run, layout)];
  return { doubts, absentSteps: missing.flatMap(({ step, absent }) => (absent ? step : [])) };
}

/** Why a run's own rows cannot be taken for all of them. Other runs may yet explain the `absentSteps`. */
export function findRowDoubts(facts: RunFacts, layout: Layout): { doubts: Doubt[]; absentSteps: string[] } {
  const { run, attempts, pruned = [], doubtsWhenPruned = [], listingParts } = facts;
  const only = (kind: Doubt['kind'], steps: string[] = []) => ({
    doubts: [{ kind, steps: uniq(steps).slice(0, LISTED) }],
    absentSteps: [],
  });
  if (facts.setAside)
    return { doubts: [{ kind: 'set-aside', steps: [], reason: facts.setAside.reason }], absentSteps: [] };
  if (!attempts.length && !pruned.length) return only('no-rows');
  // A job's record is all of it, unless a source has yet to ask for a notebook's exit value.
  if (run && isJobKind(facts.home?.kind))
    return listingParts.length && !facts.fullListing ? only('exit-unread') : { doubts: [], absentSteps: [] };
  const wasPruned = pruned.some(({ step }) => !layout.byStep.has(step));
  if (wasPruned && doubtsWhenPruned.length) return { doubts: doubtsWhenPruned, absentSteps: [] };
  const fault = findFaultInPages(
    wasPruned ? { ...facts, listingParts: listingParts.filter(({ ending }) => ending === 'last') } : facts,
  );
  if (fault) return only(fault);
  const open = layout.items.filter(({ state }) => state === 'running' || state === 'unknown');
  if (open.length)
    return only(
      'rows-unfinished',
      open.map(({ step }) => step),
    );
  if (layout.undecided) return only('retries-unclear');
  return run ? accountFor(run, facts, layout) : { doubts: [], absentSteps: [] };
}

/** A parent is no cleaner than the child of each last calling attempt. */
export function findChildDoubts({ unwatchedCalls }: RunFacts, layout: Layout, children: Child[]): Doubt[] {
  const counted = children.filter(({ counts, step }) => counts && !unwatchedCalls.has(step));
  const answered = new Set(counted.map(({ attempt }) => attempt));
  const unseen = layout.items.filter(
    ({ kind, state, step, last }) =>
      kind === 'call' && state === 'succeeded' && !unwatchedCalls.has(step) && !answered.has(last),
  );
  // A child's causes are the parent's too, and need no doubt beside them.
  const unchecked = counted.filter(({ waited, diagnosis: { state, doubts } }) =>
    state === 'running' ? waited : doubts.length > 0 || (state !== 'succeeded' && state !== 'failed'),
  );
  const doubts: Doubt[] = [
    ...uniq(unseen.map(({ step }) => step)).map((step) => ({ kind: 'child-unseen' as const, steps: [step] })),
    ...unchecked.map(({ step, diagnosis }) => ({
      kind: 'child-unchecked' as const,
      steps: [step],
      runId: diagnosis.id,
    })),
  ];
  return doubts.slice(0, LISTED);
}

/** A step that did not wait for its job is green whatever became of the job. */
export function findJobDoubts({ unwatchedCalls, wiring }: RunFacts, layout: Layout, jobs: Child[]): Doubt[] {
  const seen = new Set(
    jobs.flatMap(({ attempt, diagnosis }) => (diagnosis.verdict === 'unknown' ? [] : attempt?.id)),
  );
  const unseen = layout.items.filter(
    ({ state, step, last }) =>
      state === 'succeeded' &&
      startsJob(last) &&
      !waitsForJob(last, wiring) &&
      !seen.has(last.id) &&
      !unwatchedCalls.has(step),
  );
  return uniq(unseen.map(({ step }) => step))
    .slice(0, LISTED)
    .map((step) => ({ kind: 'job-unseen', steps: [step] }));
}
