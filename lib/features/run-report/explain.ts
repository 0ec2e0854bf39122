import { uniq } from 'es-toolkit';
import type { StepRows, StepSeen } from '@/lib/rules/diagnosis/step-rows';
import type { Evidence, PathStep, Verdict } from '@/lib/rules/diagnosis/types';
import type { Step } from '@/lib/rules/definitions/definition';
import {
  type Link,
  type Outcomes,
  findDecidingSteps,
  findEdgesPast,
  mayStart,
  getScopeStatus,
} from '@/lib/rules/definitions/play-scope';
import { findHidingEdges } from '@/lib/rules/definitions/what-if';
import type { Wiring } from '@/lib/rules/definitions/wiring';
import { describeLink, listNames } from '@/lib/rules/definitions/wording';
import type { State } from '@/lib/rules/facts/status';
import { toOutcome } from './step-states';

interface ToldCause {
  step: string;
  path: PathStep[];
  waited: boolean;
  evidence: Evidence[];
}

export interface Story {
  runId: string;
  state: State;
  verdict: Verdict;
  complete: boolean;
  /** A rerun keeps earlier results, so its rows need not follow the edges. */
  isRerun: boolean;
  causes: ToldCause[];
  steps: Step[];
  wiring: Wiring;
  rows: Map<string, StepRows>;
  seen: Map<string, StepSeen>;
  outcomes: Outcomes;
}

export interface Explanation {
  sentence: string | null;
  /** The edge that hid the failure. */
  hiddenBy: Link | null;
  /** Where the run does not fit the definition. */
  disagreement: string | null;
}

/** Inside a loop, only the pass in which the step failed shows how the failure was lost. */
function outcomesAround(name: string, { rows, wiring, outcomes }: Story): Outcomes {
  const around = new Map(outcomes);
  for (const { step, state } of rows.get(name)?.failedPass ?? []) {
    const wired = wiring.get(step);
    if (wired) around.set(step, toOutcome(wired.step, state) ?? 'Skipped');
  }
  return around;
}

function whyGreen(
  { step, path, waited, evidence }: ToldCause,
  story: Story,
): Omit<Explanation, 'disagreement'> {
  const own = path.findLast(({ runId }) => runId === story.runId)?.step ?? step;
  const inChild = path.at(-1)?.runId !== story.runId;
  const hiding = findHidingEdges(story.wiring, own, outcomesAround(own, story));
  const say = (text: string) => ({ sentence: `The run is green ${text}.`, hiddenBy: hiding?.link ?? null });
  if (hiding?.link) {
    const where = inChild
      ? ` in the child of "${own}"`
      : hiding.step === own
        ? ''
        : ` inside "${hiding.step}"`;
    return say(
      `although "${step}" failed${where}: ${describeLink(hiding.link)} hid it, since only a run's last activities count`,
    );
  }
  if (inChild && story.outcomes.get(own) === 'Succeeded') {
    if (!waited && !story.wiring.get(own)?.step.call?.waits)
      return say(`because "${own}" did not wait for its child, in which "${step}" failed`);
    return say(`because the child of "${own}" ended green too, although "${step}" failed beneath it`);
  }
  if (evidence.includes('job-failed'))
    return say(`because "${step}" succeeded, although the job that it started did not`);
  if (evidence.includes('exit-value'))
    return say(`because "${step}" reported its error as an exit value, which the service counts as success`);
  if (evidence.includes('logged') && story.outcomes.get(own) !== 'Failed')
    return say('because the service saw no activity fail: only the failure log shows one');
  return say(`although "${step}" failed`);
}

function whyRed({ steps, outcomes, causes, wiring }: Story): string | null {
  const failed = findDecidingSteps(steps, outcomes).filter(({ name }) => outcomes.get(name) === 'Failed');
  const last = failed.find(({ throws }) => throws) ?? failed[0];
  if (!last) return null;
  const origin = causes.find(({ path }) => path[0]?.step === last.name)?.step;
  const upstream = wiring.get(last.name)?.upstream;
  const earlier = causes.find(({ path }) => upstream?.has(path[0]?.step ?? ''))?.step;
  if (last.throws)
    return `The run is red because "${last.name}" ${earlier && !origin ? `rethrew the failure of "${earlier}"` : 'failed it on purpose'}.`;
  const what =
    origin && origin !== last.name ? `"${origin}" failed beneath "${last.name}"` : `"${last.name}" failed`;
  const followers = steps.filter(({ edges }) => edges.some(({ from }) => from === last.name));
  const skipped = followers.map(({ name }) => name).filter((name) => outcomes.get(name) === 'Skipped');
  const handled = findEdgesPast(last.name, steps, outcomes).map(({ to }) => to);
  if (!handled.length) return `The run is red because ${what}, and nothing handled it.`;
  return `The run is red because ${what}: ${listNames(uniq(handled))} handled it, but the path through ${listNames(skipped)} was skipped to its end, so the failure still counts.`;
}

function disagreementOf({
  state,
  complete,
  isRerun,
  steps,
  wiring,
  rows,
  seen,
  outcomes,
}: Story): string | null {
  const changed = 'The definition at the time may have been another.';
  const strangers = [...rows.keys()].filter((step) => !wiring.has(step));
  if (strangers.length)
    return `${listNames(strangers)} ran, but the definition has no such activity. ${changed}`;
  if (!complete || isRerun || (state !== 'succeeded' && state !== 'failed')) return null;
  const missing = steps.filter(({ name }) => seen.get(name)?.state === 'no-row').map(({ name }) => name);
  if (missing.length)
    return `By the definition ${listNames(missing)} should have run, but there is no row for it. ${changed}`;
  if (steps.some(({ name }) => !outcomes.has(name))) return null;
  const early = steps.find(
    (step) => outcomes.get(step.name) !== 'Skipped' && !step.inactiveAs && !mayStart(step, outcomes),
  );
  if (early) return `"${early.name}" ran, although its conditions in the definition were not met. ${changed}`;
  const expected = getScopeStatus(steps, outcomes);
  return expected.toLowerCase() === state
    ? null
    : `By the documented rule this run should have ${expected.toLowerCase()}, but the service says that it ${state}. ${changed}`;
}

function sentenceOf(story: Story): string | null {
  const retried = [...story.seen].filter(([, { state }]) => state === 'retried').map(([name]) => name);
  if (story.verdict === 'failed') return whyRed(story);
  if (story.verdict === 'clean') return 'The run is green, and no activity ended in failure.';
  if (story.verdict === 'retried' && retried.length)
    return `The run is green because a retry of ${listNames(retried)} succeeded.`;
  if (story.verdict === 'unchecked')
    return 'The service says green, but activity rows are missing, so a hidden failure cannot be ruled out.';
  return null;
}

/** One sentence on why a run has its colour. The service's status is never overruled. */
export function explainRun(story: Story): Explanation {
  const [cause] = story.causes;
  return {
    ...(story.verdict === 'swallowed' && cause
      ? whyGreen(cause, story)
      : { sentence: sentenceOf(story), hiddenBy: null }),
    disagreement: disagreementOf(story),
  };
}
