import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { pluralise } from '@/lib/base/words';
import { listNames } from '@/lib/rules/definitions/wording';
import type { Rule } from './rules';
import type { Finding } from './types';

export const HISTORY_DAYS = 90;

export type Measure = 'failed' | 'timedOut' | 'retried' | 'childFailed';

/** What in run history shows that a trap has sprung. Null where history cannot show it. */
const MEASURES: Partial<Record<Rule, Measure | null>> = {
  'child-not-awaited': 'childFailed',
  'retry-appends': 'retried',
  'retry-long-timeout': 'timedOut',
  'default-timeout': 'timedOut',
  'variable-in-parallel-loop': null,
  'missing-dependency': null,
  'dependency-cycle': null,
  'duplicate-name': null,
};

export const getMeasure = (rule: Rule) => (MEASURES[rule] === undefined ? 'failed' : MEASURES[rule]);

export const PipelineHistory = z.object({
  pipelineId: z.string(),
  workspace: z.string(),
  days: z.number(),
  doubt: z.string().nullable().describe('Why the counts may be too low.'),
  steps: z
    .array(
      z.object({
        step: z.string(),
        runs: z.number(),
        failed: z.number().describe('The runs in which it finally failed.'),
        timedOut: z.number(),
        retried: z.number(),
        childFailed: z.number().describe('Failed children that it did not wait for.'),
      }),
    )
    .describe('Only the steps that are known to have run.'),
});
export type PipelineHistory = z.infer<typeof PipelineHistory>;

const VERBS: Record<Measure, [happened: string, didNot: string]> = {
  failed: ['failed', 'did not fail'],
  timedOut: ['timed out', 'did not time out'],
  retried: ['retried', 'did not retry'],
  childFailed: ['failed, or had a child fail,', 'did not fail, and had no child fail,'],
};

const NAMED_WORKSPACES = 3;

type Asked = Pick<Finding, 'rule' | 'step' | 'about' | 'severity'> & { isNew?: boolean };

function describeHiding({ rule, severity, isNew }: Asked, times: number) {
  if (rule !== 'swallows-failure' && rule !== 'swallows-reporting-failure') return '';
  // It is only a warning where something else may yet fail the run.
  const would = severity === 'warning' ? 'could' : 'would';
  return `, and this ${isNew ? 'change' : 'wiring'} ${would} have hidden ${times === 1 ? 'it' : 'them'}`;
}

function describeOne(finding: Asked, measure: Measure, { steps, days, doubt }: PipelineHistory) {
  const names = finding.about.length ? finding.about : [finding.step];
  const seen = steps.filter(({ step }) => names.includes(step));
  // A child that was waited for failed its step.
  const times = sumBy(seen, (step) => step[measure] + (measure === 'childFailed' ? step.failed : 0));
  const unseen = names.filter((name) => !seen.some(({ step }) => step === name));
  const subject = finding.about.length ? listNames(names) : 'this step';
  const [happened, didNot] = VERBS[measure];
  if (times) {
    const count = `${doubt ? 'at least ' : ''}${times === 1 ? 'once' : pluralise(times, 'time')}`;
    const between = names.length > 1 ? ' between them' : '';
    return {
      times,
      text: `${subject} ${happened} ${count}${between} in ${days} days${describeHiding(finding, times)}.`,
    };
  }
  if (unseen.length) {
    const unknown = finding.about.length ? listNames(unseen) : subject;
    return { times: null, text: `no run of ${unknown} is known in ${days} days, so history cannot tell.` };
  }
  const runs = Math.min(...seen.map((step) => step.runs));
  const text = `${subject} ${didNot} in the ${pluralise(runs, 'run')} known in ${days} days.`;
  return doubt ? { times: null, text: `${text} ${doubt}` } : { times, text };
}

/** What the pipelines of one name make of a finding. `times` is null wherever a zero would not be proven. */
export function describeHistory(finding: Asked, histories: PipelineHistory[]) {
  const measure = getMeasure(finding.rule);
  if (!measure) return undefined;
  if (!histories.length)
    return {
      times: null,
      text: 'Failpath shows this token no pipeline of this name, so history cannot tell.',
    };
  const told = histories
    .map((history) => ({ ...history, ...describeOne(finding, measure, history) }))
    .sort((a, b) => (b.times ?? 0) - (a.times ?? 0) || Number(a.times === 0) - Number(b.times === 0));
  const total = sumBy(told, ({ times }) => times ?? 0);
  const others = told.length - NAMED_WORKSPACES;
  return {
    times: total || (told.every(({ times }) => times === 0) ? 0 : null),
    text: [
      ...told.slice(0, NAMED_WORKSPACES).map(({ workspace, text }) => `In ${workspace}, ${text}`),
      ...(others > 0 ? [`A pipeline of this name is also in ${pluralise(others, 'other workspace')}.`] : []),
    ].join(' '),
  };
}
