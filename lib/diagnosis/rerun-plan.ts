import { uniqBy } from 'es-toolkit';
import { keptByRerun } from '@/lib/engine/kept';
import { isControl, isLoop, isReadOnly, kindOf } from '@/lib/engine/step-kinds';
import type { Wired, Wiring } from '@/lib/engine/wiring';
import type { Runbook } from '@/lib/formats/facts';
import type { Reason } from './advice';
import { NO_STEP, type Role, type StepResult, type Verdict } from './types';

export type Safety = 'safe' | 'risky' | 'unknown';

/** A run with what a rerun of it would touch. */
export interface PlanRun {
  id: string;
  pipelineId: string;
  pipeline: string;
  /** What people have said about repeating its steps. */
  declared: { step: string; safe: boolean; declaredBy: string }[];
  verdict: Verdict;
  complete: boolean;
  isRerun: boolean;
  wiring: Wiring | null;
  steps: Pick<StepResult, 'step' | 'type' | 'role' | 'loop' | 'outcome' | 'items'>[];
  children: { callerStep: string; run: PlanRun }[];
}

export interface PlanCause {
  runId: string;
  step: string;
  runbook: Pick<Runbook, 'title' | 'rerun'> | null;
}

export interface RepeatedStep {
  pipelineId: string;
  pipeline: string;
  step: string;
  /** `unseen` stands for steps that cannot be listed. */
  effect: 'read-only' | 'declared-safe' | 'declared-unsafe' | 'appends' | 'unknown' | 'unseen';
  declaredBy?: string;
}

type PlanStep = PlanRun['steps'][number];

function roleOf({ step, guards }: Wired): Role {
  if (isControl(step.kind)) return 'control';
  if (guards.length) return 'handler';
  if (step.kind === 'call') return 'call';
  return isReadOnly(step.kind, step.method) && !step.callsProcedure ? 'read-only' : 'work';
}

function keptIn({ steps, wiring, isRerun }: PlanRun): Set<string> {
  const top = [...(wiring?.values() ?? [])].find(({ containers }) => !containers.length)?.siblings ?? [];
  return keptByRerun(isRerun ? top : [], (name) => {
    const seen = steps.find((step) => step.step === name && didRun(step));
    return (
      seen && (seen.outcome === 'failed' ? 'Failed' : seen.outcome === 'cancelled' ? 'Skipped' : 'Succeeded')
    );
  });
}

/** The steps that have a row, then the definition's others as skipped. What a rerun kept has run before. */
function stepsOf(run: PlanRun): PlanStep[] {
  const { steps, wiring } = run;
  const kept = keptIn(run);
  const defined = [...(wiring?.values() ?? [])]
    .filter(({ step }) => !step.inactiveAs && !steps.some((seen) => seen.step === step.name))
    .map((wired): PlanStep => {
      const loop = wired.containers.find(({ kind }) => isLoop(kind))?.name ?? null;
      return {
        step: wired.step.name,
        type: wired.step.type,
        role: roleOf(wired),
        loop,
        outcome: 'skipped',
        items: 0,
      };
    });
  return [...steps, ...defined].map((step) =>
    kept.has(step.step) && !didRun(step) ? { ...step, outcome: 'succeeded' } : step,
  );
}

const didRun = ({ outcome }: PlanStep) => outcome !== 'skipped' && outcome !== 'inactive';
const doesWork = ({ role }: PlanStep) => role !== 'control' && role !== 'handler';
const stopped = ({ outcome }: PlanStep) => outcome === 'failed' || outcome === 'cancelled';

function repeatingSteps(run: PlanRun, whole: boolean): PlanStep[] {
  const steps = stepsOf(run);
  if (whole) return steps.filter((step) => didRun(step) || (!run.complete && step.outcome === 'skipped'));
  const failed = steps.filter((step) => stopped(step) && step.role !== 'handler');
  // A loop that failed before its first item repeats nothing.
  const began = (loop: string) => !run.complete || steps.some((step) => step.loop === loop && didRun(step));
  const loops = new Set(
    failed.map(({ loop, type, step }) => loop ?? (isLoop(kindOf(type)) && began(step) ? step : null)),
  );
  return steps.filter(
    (step) =>
      failed.includes(step) || (step.loop !== null && loops.has(step.loop) && step.outcome !== 'inactive'),
  );
}

function repeatsIn(run: PlanRun, whole: boolean, causes: PlanCause[]): RepeatedStep[] {
  const named = { pipelineId: run.pipelineId, pipeline: run.pipeline };
  const steps = repeatingSteps(run, whole).filter(doesWork);
  const listed = steps.flatMap(({ step, role, items }): RepeatedStep[] => {
    const own = causes.filter((cause) => cause.runId === run.id && cause.step === step);
    const children = run.children.filter(({ callerStep }) => callerStep === step);
    const { safe, declaredBy } = run.declared.find((one) => one.step === step) ?? {};
    if (safe === false) return [{ ...named, step, effect: 'declared-unsafe', declaredBy }];
    if (role === 'call') {
      const unseen: RepeatedStep[] =
        children.length < Math.max(items, 1) ? [{ ...named, step, effect: 'unseen' }] : [];
      return [...children.flatMap((child) => repeatsIn(child.run, true, causes)), ...unseen];
    }
    if (run.wiring?.get(step)?.step.appends) return [{ ...named, step, effect: 'appends' }];
    if (role === 'read-only') return [{ ...named, step, effect: 'read-only' }];
    if (safe) return [{ ...named, step, effect: 'declared-safe', declaredBy }];
    const declared = own.length > 0 && own.every(({ runbook }) => runbook?.rerun === 'safe');
    return [{ ...named, step, effect: declared ? 'declared-safe' : 'unknown' }];
  });
  const rowlessChildren = run.children.filter(
    ({ callerStep, run: child }) =>
      !run.steps.some(({ step }) => step === callerStep) && (whole || child.verdict === 'failed'),
  );
  // With neither rows nor a definition, other steps may share a loop with the failed one.
  const unseen: RepeatedStep[] =
    run.complete || run.wiring ? [] : [{ ...named, step: NO_STEP, effect: 'unseen' }];
  return [...listed, ...rowlessChildren.flatMap((child) => repeatsIn(child.run, true, causes)), ...unseen];
}

const names = (steps: RepeatedStep[]) => [...new Set(steps.map(({ step }) => step))].join(', ');

function safetyOf(
  repeated: RepeatedStep[],
  causes: PlanCause[],
): { safety: Safety; safetyReasons: Reason[] } {
  const having = (effect: RepeatedStep['effect']) => repeated.filter((step) => step.effect === effect);
  const reasons = (texts: (string | false | 0)[]) =>
    [...new Set(texts)].flatMap((text) => (text ? [{ text }] : []));
  const risks = reasons([
    ...causes.map(
      ({ runbook }) =>
        runbook?.rerun === 'unsafe' && `The runbook "${runbook.title}" says that a rerun is unsafe.`,
    ),
    ...having('declared-unsafe').map(
      ({ step, declaredBy }) => `${declaredBy} declared ${step} unsafe to repeat.`,
    ),
    ...having('appends').map(
      ({ step }) => `${step} inserts rows with no pre-copy script, so a rerun can duplicate them.`,
    ),
  ]);
  if (risks.length) return { safety: 'risky', safetyReasons: risks };
  const doubts = reasons([
    !repeated.length && 'No activity that does work is known to repeat.',
    having('unknown').length &&
      `Nothing shows what running these twice would do: ${names(having('unknown'))}.`,
    ...having('unseen').map(({ step, pipeline }) =>
      step === NO_STEP
        ? `Not all activities of ${pipeline} are known.`
        : `${step} starts a pipeline whose activities are not known.`,
    ),
  ]);
  if (doubts.length) return { safety: 'unknown', safetyReasons: doubts };
  return {
    safety: 'safe',
    safetyReasons: [{ text: 'Every activity that repeats only reads, or has been declared safe.' }],
  };
}

/** What a rerun of `start` is expected to keep, repeat and run for the first time, and how safe that is. */
export function planRerun(start: PlanRun, causes: PlanCause[]) {
  const whole = start.verdict !== 'failed' && start.verdict !== 'cancelled';
  const repeating = repeatingSteps(start, whole);
  const isRepeating = (step: PlanStep) => repeating.some((other) => other.step === step.step);
  const others = stepsOf(start).filter((step) => doesWork(step) && !isRepeating(step));
  const repeated = uniqBy(repeatsIn(start, whole, causes), (step) => JSON.stringify(step));
  return {
    ...safetyOf(repeated, causes),
    whole,
    repeated: repeated.filter(({ step }) => step !== NO_STEP),
    repeatsItems: repeating.some((step) => doesWork(step) && step.loop !== null),
    kept: others.filter(didRun).map(({ step }) => step),
    firstTime: start.complete
      ? others.filter(({ outcome }) => outcome === 'skipped').map(({ step }) => step)
      : [],
  };
}
