import { flatMap, sum } from 'es-toolkit';
import { createEffectFinder } from '@/lib/rules/effects/effect';
import { type JudgedEffect, NO_CATALOG, pickWorstEffect } from '@/lib/rules/facts/effects';
import { isContainer, isControl } from '@/lib/rules/definitions/step-kinds';
import type { Attempt } from '@/lib/rules/facts/facts';
import { toState } from '@/lib/rules/facts/status';
import type { ByPass } from './by-pass';
import { thinSamples } from './durations';
import { type Failure, followsFailure } from './failures';
import { type Item, hasFailed, hasRun } from './items';
import type { Layout } from './layout';
import { listLoads } from './loads';
import { isTimedOut, findTimeLimit, serviceSaysTimedOut } from './timeouts';
import type { Child, Role, RunCause, RunFacts, StepResult } from './types';
import { getUsage, sumUsage } from './usage';
import { findRewrites } from './written-twice';

interface Inputs {
  facts: RunFacts;
  layout: Layout;
  children: Child[];
  causes: RunCause[];
  failures: Failure[];
  failuresByPass: ByPass<Failure>;
}

type Judging = Inputs & { effectOf: ReturnType<typeof createEffectFinder> };

const OUTCOMES = ['failed', 'running', 'cancelled', 'unknown', 'succeeded', 'inactive', 'skipped'] as const;

const longest = (attempts: Attempt[]) =>
  attempts.reduce<number | null>(
    (most, { durationMs }) => (durationMs === null ? most : Math.max(most ?? 0, durationMs)),
    null,
  );

function roleOf(first: Item, effect: JudgedEffect, { layout, failuresByPass }: Inputs): Role {
  const wired = layout.wiring?.get(first.step);
  if (isControl(first.kind)) return 'control';
  if (
    layout.isHandler(first.step) &&
    (wired || layout.itemsOf(first.step).every((item) => followsFailure(item, failuresByPass, layout)))
  )
    return 'handler';
  if (first.kind === 'call') return 'call';
  return effect === 'read-only' ? 'read-only' : 'work';
}

function retriesOf(items: Item[], polling: boolean, { facts, children }: Inputs) {
  const retried = items.filter(
    (item) => item.attempts.length > 1 && !isContainer(item.kind) && (!polling || item.last.retry > 0),
  );
  const wasted = retried.flatMap((item) => item.attempts.filter(hasFailed));
  // A calling activity's time holds its child's, whose own retries are counted there.
  const countedInChild = (attempt: Attempt) =>
    sum(
      children
        .filter((child) => child.attempt === attempt)
        .flatMap(({ diagnosis }) => diagnosis.steps.map((step) => step.wastedMs)),
    );
  return {
    extraAttempts: sum(retried.map((item) => item.attempts.length - 1)),
    retriedItems: retried.length,
    rescued: retried.filter((item) => item.state === 'succeeded' && item.attempts.some(hasFailed)).length,
    wastedMs: sum(wasted.map((attempt) => Math.max(0, (attempt.durationMs ?? 0) - countedInChild(attempt)))),
    wastedUsage: wasted.length ? sumUsage(wasted.map((attempt) => getUsage(attempt, facts.service))) : null,
  };
}

function effectOfItems(first: Item, items: Item[], { effectOf }: Judging): JudgedEffect {
  const attempts = flatMap(items.filter(hasRun), (item) => item.attempts);
  return (attempts.length ? attempts : [first.last])
    .map((one) => effectOf(one).effect)
    .reduce((a, b) => pickWorstEffect(a, b));
}

function resultOf(first: Item, inputs: Judging): StepResult {
  const { facts, layout, causes, failures } = inputs;
  const { step } = first;
  const items = layout.itemsOf(step);
  const attempts = flatMap(items, (item) => item.attempts);
  const deciding = items.filter((item) => layout.decides(item));
  const limit = findTimeLimit(step, facts);
  const retries = retriesOf(items, layout.isPolling(step), inputs);
  const blamed = causes.some(({ cause }) => cause.runId === facts.id && cause.step === step);
  const outcome = blamed
    ? 'failed'
    : (OUTCOMES.find((state) => deciding.some((item) => item.state === state)) ?? 'running');
  const effect = effectOfItems(first, items, inputs);
  return {
    step,
    type: first.last.type,
    role: roleOf(first, effect, inputs),
    effect,
    writtenTwice:
      effect === 'appends' ? findRewrites(items, (one) => inputs.effectOf(one).effect === 'appends') : null,
    loop: layout.loopsOf(step)[0]?.name ?? (layout.isInLoop(step) ? '' : null),
    outcome: outcome === 'succeeded' && retries.rescued ? 'retried' : outcome,
    startedAt: new Date(first.start),
    items: deciding.filter(hasRun).length,
    failedItems: Math.max(failures.filter((failure) => failure.step === step).length, blamed ? 1 : 0),
    timedOut: attempts.filter((attempt) => isTimedOut(attempt, limit)).length,
    limitMs: limit?.ms ?? null,
    limitSource: limit?.source ?? null,
    timedOutAfterMs: longest(attempts.filter(serviceSaysTimedOut)),
    longestMs: longest(attempts),
    durations: thinSamples(
      flatMap(attempts, ({ status, durationMs }) =>
        toState(status) === 'succeeded' && durationMs !== null ? [durationMs] : [],
      ),
    ),
    ...retries,
    ...listLoads(items),
  };
}

/** A step that has no row, yet failed by the log's or a handler's evidence. */
function rowlessResult(step: string, blamed: RunCause[], { layout, effectOf }: Judging): StepResult[] {
  const [first] = blamed;
  if (!first) return [];
  const failedItems = sum(blamed.map(({ cause }) => cause.failedItems));
  const counts = {
    timedOut: 0,
    extraAttempts: 0,
    retriedItems: 0,
    rescued: 0,
    wastedMs: 0,
    items: failedItems,
    failedItems,
  };
  const unknown = {
    limitMs: null,
    limitSource: null,
    timedOutAfterMs: null,
    longestMs: null,
    wastedUsage: null,
    durations: [],
    ...listLoads([]),
  };
  const { stepType: type, failedAt: startedAt } = first.cause;
  return [
    {
      step,
      type,
      startedAt,
      role: 'work',
      effect: effectOf({ step, type }).effect,
      writtenTwice: null,
      loop: layout.loopsOf(step)[0]?.name ?? null,
      outcome: 'failed',
      ...counts,
      ...unknown,
    },
  ];
}

export function buildStepResults(given: Inputs): StepResult[] {
  const { layout, causes, facts } = given;
  const { wiring, catalog = NO_CATALOG, run } = facts;
  const inputs = { ...given, effectOf: createEffectFinder({ wiring, catalog, parameters: run?.parameters }) };
  const blamed = causes.filter(({ cause }) => cause.runId === facts.id && !layout.byStep.has(cause.step));
  const pruned = (facts.pruned ?? []).filter(({ step }) => !layout.byStep.has(step));
  const rowless = blamed.filter(({ cause }) => !pruned.some(({ step }) => step === cause.step));
  return [
    ...pruned.map((result): StepResult => {
      const failed = blamed.some(({ cause }) => cause.step === result.step);
      // Its definition or its datasets may have come after its rows were dropped.
      const { effect: defined } = inputs.effectOf(result);
      const effect = result.effect === 'unseen' || defined === 'appends' ? defined : result.effect;
      return { ...result, effect, outcome: failed ? 'failed' : 'succeeded', failedItems: Number(failed) };
    }),
    ...flatMap([...layout.byStep.values()], ([first]) => (first ? [resultOf(first, inputs)] : [])),
    ...[...new Set(rowless.map(({ cause }) => cause.step))].flatMap((step) =>
      rowlessResult(
        step,
        rowless.filter(({ cause }) => cause.step === step),
        inputs,
      ),
    ),
  ];
}
