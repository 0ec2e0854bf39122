import { type Outcome, type Step, listAllSteps } from '@/lib/rules/definitions/definition';
import { findFailuresToStart } from '@/lib/rules/definitions/reach';
import { isControl } from '@/lib/rules/definitions/step-kinds';
import { type Wired, listLevels } from '@/lib/rules/definitions/wiring';
import { describeConditions, listNames } from '@/lib/rules/definitions/wording';
import { doesWork } from './check-colour';
import type { Checks, Context } from './types';

const followersOf = (name: string, siblings: Step[]) =>
  siblings.filter(({ edges }) => edges.some(({ from }) => from === name));

const needsFailure = ({ conditions }: Step['edges'][number]) => conditions.every((one) => one === 'Failed');

/** Whether the edges alone keep a step from starting, whatever is inactive or always throws. */
function neverStarts(step: Step, siblings: Step[]): boolean {
  const free = siblings.map((other) => ({ ...other, inactiveAs: null, throws: false }));
  return findFailuresToStart(step, free) === 'never';
}

/** The last step of a chain that a handler hangs on with Failed alone, and the earlier work that nothing handles. */
export function findMissedFailures({ step, siblings, guards }: Wired, { model, endingOf }: Context) {
  const [edge, another] = step.edges;
  if (!edge || another || !guards.length || !needsFailure(edge)) return null;
  const last = model.wiring.get(edge.from);
  const near = listAllSteps(siblings).flatMap(({ name }) => model.wiring.get(name) ?? []);
  const workFollows = near.some(
    (next) => next.upstream.has(edge.from) && !next.guards.length && doesWork(next.step),
  );
  if (!last || last.guards.length || workFollows) return null;
  const missed = listAllSteps(siblings).filter((earlier) => {
    // A handler cannot cover the step that fetches its webhook address or the like.
    const needed = step.reads.steps.includes(earlier.name);
    const ending = last.upstream.has(earlier.name) && doesWork(earlier) && !needed && endingOf(earlier.name);
    return ending && !ending.handlers.length && ending.lost.includes(edge.from);
  });
  return missed.length ? { last: edge.from, missed: missed.map(({ name }) => name) } : null;
}

/** Whether the handlers run when they are needed, and can do their job. */
export const handlerChecks: Checks = {
  'handler-never-runs'({ step, siblings }) {
    if (step.edges.length < 2 || !neverStarts(step, siblings)) return null;
    const parents = siblings.filter(({ name }) => step.edges.some(({ from }) => from === name));
    if (parents.some((parent) => neverStarts(parent, siblings))) return null;
    const needs = step.edges.map((edge) => `"${edge.from}" ${describeConditions(edge)}`);
    return {
      message: `"${step.name}" can never run. It needs all of these at once, and they exclude each other: ${needs.join(', ')}.`,
      about: parents.map(({ name }) => name),
    };
  },

  'handler-needs-every-failure'({ step, siblings, guards }, { endingOf }) {
    const needed = step.edges.length > 1 && !step.inactiveAs ? findFailuresToStart(step, siblings) : [];
    if (!Array.isArray(needed) || needed.length < 2) return null;
    // A handler for a failed handler needs two failures by design.
    const independent = needed.filter((name) => endingOf(name)?.scenario.fail.length === 1);
    const one = guards.some((name) => endingOf(name)?.run.ran.has(step.name));
    return (
      independent.length > 1 &&
      !one && {
        message: `"${step.name}" runs only when ${listNames(independent)} all fail, not when one of them does.`,
        about: independent,
      }
    );
  },

  'handler-misses-failures'(wired, context) {
    const found = findMissedFailures(wired, context);
    const handlers = (found && context.endingOf(found.last)?.handlers) || [];
    // Missing a handler that only rethrows or sets a variable loses nothing: the run is red anyway.
    const acts = handlers.some((name) => !isControl(context.model.wiring.get(name)?.step.kind ?? 'control'));
    const first =
      found && followersOf(found.last, wired.siblings).find(({ name }) => handlers.includes(name));
    if (!found || !acts || first !== wired.step) return null;
    return {
      message: `"${wired.step.name}" runs when "${found.last}" fails, but not when it is skipped. A failure of ${listNames(found.missed)} reaches no handler.`,
      about: found.missed,
    };
  },

  'catch-chain-breaks'({ step, guards }, { model, endingOf }) {
    const ending =
      guards.length > 0 &&
      !isControl(step.kind) &&
      !step.throws &&
      (step.reports || !['copy', 'dataflow'].includes(step.kind)) &&
      endingOf(step.name);
    if (!ending) return null;
    const stopped = ending.lost.filter((name) => {
      const other = model.wiring.get(name);
      return !!other?.guards.length && (other.step.throws || other.step.reports === 'notifier');
    });
    return (
      stopped.length > 0 && {
        message: `If "${step.name}" breaks while handling a failure, ${listNames(stopped)} ${stopped.length > 1 ? 'do' : 'does'} not run.`,
        stakes: stopped,
      }
    );
  },

  'inactive-handler'({ step, guards, containers }) {
    if (!step.inactiveAs || containers.some(({ inactiveAs }) => inactiveAs)) return null;
    const role = step.throws
      ? 'Fail activity'
      : step.reports === 'notifier'
        ? 'notifier'
        : guards.length
          ? 'handler'
          : '';
    return (
      !!role && {
        message: `The ${role} "${step.name}" is inactive: it does nothing, and counts as ${step.inactiveAs}.`,
        about: guards,
      }
    );
  },

  'error-may-be-absent'({ step, containers }, { model }) {
    if (step.inactiveAs) return null;
    const doubts = step.reads.errorsOf.flatMap((source) => {
      // An If or Switch is taken to check the activity if it looks at it, or at what its handlers did.
      const handlers = [...model.wiring.values()].filter(({ guards }) => guards.includes(source));
      const checks = ({ reads }: Step) =>
        reads.steps.includes(source) ||
        handlers.some(
          ({ step: { name, sets } }) => reads.steps.includes(name) || reads.variables.includes(sets),
        );
      if (containers.some(checks)) return [];
      const level = listLevels(model.wiring, step.name).find(({ siblings }) =>
        siblings.some(({ name }) => name === source),
      );
      const possible = (['Succeeded', 'Skipped'] satisfies Outcome[]).filter(
        (outcome) =>
          level &&
          Array.isArray(findFailuresToStart(level.step, level.siblings, new Map([[source, [outcome]]]))),
      );
      const how = possible
        .map((outcome) => (outcome === 'Skipped' ? 'been skipped' : 'succeeded'))
        .join(' or ');
      return how ? [{ source, how }] : [];
    });
    const [first] = doubts;
    return (
      first && {
        message: `"${step.name}" reads the error of "${first.source}", which may have ${first.how} when it runs.`,
        stakes: doubts.map(({ source }) => source),
      }
    );
  },
};
