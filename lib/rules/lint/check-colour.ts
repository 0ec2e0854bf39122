import type { Step } from '@/lib/rules/definitions/definition';
import { playRun } from '@/lib/rules/definitions/simulate';
import { isControl, isReadOnly } from '@/lib/rules/definitions/step-kinds';
import type { Ending } from '@/lib/rules/definitions/what-if';
import type { Wired } from '@/lib/rules/definitions/wiring';
import { describeLink, listNames } from '@/lib/rules/definitions/wording';
import type { Checks, Context } from './types';

/** Whether a step touches something outside the run, other than to report on it. */
export const doesWork = (step: Step) =>
  !isControl(step.kind) && !step.throws && !step.reports && !step.inactiveAs;

/** What is wrong with the telling of a failure, if anything. */
function silenceOf(
  { step, upstream }: Wired,
  { told, maybeTold, run, handlers }: Ending,
  { model }: Context,
): string {
  if (told.length || maybeTold.length || step.throws || step.reports) return '';
  const callsOut = handlers.filter((name) => {
    const other = model.wiring.get(name)?.step;
    return (
      other &&
      !other.reports &&
      (['web', 'call'].includes(other.kind) || /webhook|function/i.test(other.type))
    );
  });
  if (callsOut.length) return ` It is not known whether ${listNames(callsOut)} will notify anyone.`;
  const unaware = [...run.ran].filter(
    (name) => model.wiring.get(name)?.step.reports === 'notifier' && !upstream.has(name),
  );
  if (unaware.length) return ` The message from ${listNames(unaware)} is the same whether or not it failed.`;
  return [...upstream].some((name) => model.wiring.get(name)?.step.reports === 'notifier')
    ? ' No notifier runs after it.'
    : ' No notifier runs.';
}

function hiddenFailure(wired: Wired, context: Context) {
  const { step, guards } = wired;
  const ending = guards.length ? null : context.endingOf(step.name);
  if (ending?.status !== 'Succeeded' || !ending.hiding) return null;
  const [edge, silence] = [describeLink(ending.hiding.link), silenceOf(wired, ending, context)];
  return {
    edge,
    message: `If "${step.name}" fails, the run still succeeds: ${edge} hides it.${silence}`,
    stakes: silence ? ['nobody may be told'] : [],
  };
}

/** A later step that reads an output which the failure took away, and whose own failure would make the run red. */
function trippedReader({ step }: Wired, { model, endingOf }: Context): string | undefined {
  const ending = endingOf(step.name);
  if (!ending) return undefined;
  const { scenario, run, lost } = ending;
  // A copy reports its counts even when it fails.
  const isMissing = (source: string) => (source === step.name ? step.kind !== 'copy' : lost.includes(source));
  return [...run.ran].find(
    (name) =>
      model.wiring.get(name)?.step.reads.outputsOf.some(isMissing) &&
      playRun(model.steps, { ...scenario, fail: [...scenario.fail, name] }).status === 'Failed',
  );
}

const onlyReads = ({ name, kind, method }: Step, { effectOf }: Context) =>
  effectOf(name) === 'read-only' || (effectOf(name) === 'unseen' && isReadOnly(kind, method));

const isPolling = ({ step, containers }: Wired) =>
  isReadOnly(step.kind, step.method) && containers.some(({ kind }) => kind === 'until');

/** The colour that a step's failure gives the run. */
export const colourChecks: Checks = {
  'swallows-failure'(wired, context) {
    const { step } = wired;
    const hidden = (step.throws || (doesWork(step) && !isPolling(wired))) && hiddenFailure(wired, context);
    if (!hidden) return null;
    const { message } = hidden;
    if (context.endingOf(step.name)?.returned)
      return {
        ...hidden,
        message: `${message} Only a caller that checks the return value learns of it.`,
        severity: 'warning',
      };
    const reader = trippedReader(wired, context);
    if (reader)
      return {
        ...hidden,
        message: `${message} It is red only if "${reader}" then fails on reading the missing output.`,
        severity: 'warning',
      };
    // A read that may fail is often a probe, and a caught Fail activity is sometimes a way to leave a branch.
    return { ...hidden, severity: onlyReads(step, context) || step.throws ? 'warning' : 'error' };
  },

  'swallows-reporting-failure': (wired, context) => !!wired.step.reports && hiddenFailure(wired, context),

  'red-by-accident'({ step, guards, siblings }, { endingOf, model }) {
    const ending = doesWork(step) && !guards.length && endingOf(step.name);
    if (!ending || ending.status !== 'Failed') return null;
    const followers = siblings.filter(({ edges }) => edges.some(({ from }) => from === step.name));
    const handlers = followers.filter(({ name }) => ending.handlers.includes(name)).map(({ name }) => name);
    const mayThrow = [...model.wiring.values()].some(
      (other) =>
        other.step.throws &&
        [other.step, ...other.containers].some(({ name }) => ending.handlers.includes(name)),
    );
    const skipped = followers.find(({ name }) => ending.run.outcomes.get(name) === 'Skipped');
    return (
      handlers.length > 0 &&
      !mayThrow &&
      skipped && {
        message: `When "${step.name}" fails, it is handled by ${listNames(handlers)} and nothing rethrows. The run is red only because "${skipped.name}" is skipped.`,
      }
    );
  },

  'child-not-awaited'({ step }) {
    if (!step.call || step.call.waits || step.inactiveAs) return null;
    const severity = step.reports ? 'note' : 'warning';
    return step.call.waits === false
      ? {
          severity,
          message: `"${step.name}" does not wait for its child, so the child's failure leaves this run green.`,
        }
      : {
          severity: 'note',
          message: `"${step.name}" does not say whether it waits for its child, and Microsoft's sources disagree on the default.`,
        };
  },
};
