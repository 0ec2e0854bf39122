import { DAY, HOUR } from '@/lib/base/days';
import { matchRunbook } from '@/lib/rules/diagnosis/runbook-match';
import { type Step, listAllSteps } from '@/lib/rules/definitions/definition';
import { formatDuration, pluralise } from '@/lib/base/words';
import { doesWork } from './check-colour';
import type { Checks } from './types';

const DEFAULT_TIMEOUTS = [12 * HOUR, 7 * DAY];
const LONG_TIMEOUT = 4 * HOUR;

/** A call has no timeout of its own, and a web request or a lookup is soon cut off by another limit. */
const mayHang = (step: Step) => doesWork(step) && !['call', 'web', 'read'].includes(step.kind);

/** What can be told from a step's settings alone. Inactive steps are not checked. */
export const settingChecks: Checks = {
  'variable-in-parallel-loop'({ step, containers }) {
    const loop = containers.find(({ parallel }) => parallel);
    if (!loop || step.type.toLowerCase() !== 'setvariable') return null;
    const reader = listAllSteps([loop]).find(
      (other) => other !== loop && other.reads.variables.includes(step.sets),
    );
    const start = `"${step.name}" sets "${step.sets}" inside the parallel ForEach "${loop.name}"`;
    if (reader) return { message: `${start}, so "${reader.name}" may read another item's value.` };
    // A flag that any item may raise comes out the same in any order.
    return (
      !step.setsConstant && { message: `${start}, so only the last item's value is kept.`, severity: 'note' }
    );
  },

  'retry-appends': ({ step }, { effectOf }) =>
    !!step.retries &&
    effectOf(step.name) === 'appends' && {
      message: `"${step.name}" adds rows or files and has ${pluralise(step.retries, 'retry', 'retries')}, so what a failed attempt wrote is written again.`,
    },

  'retry-long-timeout'({ step }) {
    const timeout = step.timeout === 'unset' ? 12 * HOUR : step.timeout;
    if (!step.retries || !mayHang(step) || timeout === 'expression' || timeout < LONG_TIMEOUT) return null;
    return {
      message: `"${step.name}" has ${pluralise(step.retries, 'retry', 'retries')} and a timeout of ${formatDuration(timeout)}, so a hang can last ${formatDuration(timeout * (step.retries + 1))}.`,
    };
  },

  'default-timeout'({ step }) {
    const { name, timeout, kind, type } = step;
    if (!mayHang(step) && kind !== 'until' && type !== 'Validation') return null;
    if (timeout === 'unset')
      // A WebHook gives up after ten minutes.
      return (
        type !== 'WebHook' && { message: `"${name}" has no timeout, so it can hang for 12 hours or 7 days.` }
      );
    return (
      timeout !== 'expression' &&
      DEFAULT_TIMEOUTS.includes(timeout) && {
        message: `"${name}" has the default timeout of ${formatDuration(timeout)}.`,
      }
    );
  },

  'copy-without-retry': ({ step }, { effectOf }) =>
    step.kind === 'copy' &&
    step.retries === 0 &&
    effectOf(step.name) !== 'appends' && { message: `"${step.name}" has no retry.` },

  'fail-without-code': ({ step }) =>
    step.kind === 'fail' &&
    step.errorCode === '' && {
      message: `"${step.name}" has no error code, so the service reports ErrorCodeNotString.`,
    },

  'code-without-runbook'({ step }, { runbooks, pipeline }) {
    const code = step.errorCode;
    if (!runbooks || step.kind !== 'fail' || !code) return null;
    // The message is not known yet, so a runbook with a pattern may still match.
    const candidates = runbooks
      .filter(({ errorCode }) => errorCode)
      .map((runbook) => ({ ...runbook, pattern: '' }));
    return (
      !matchRunbook({ pipeline, message: '', serviceCode: code, teamCodes: [] }, candidates) && {
        message: `"${step.name}" throws the code "${code}", which no runbook covers.`,
        stakes: [code],
      }
    );
  },
};
