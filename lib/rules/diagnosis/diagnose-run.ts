import { minBy } from 'es-toolkit';
import { type State, toState } from '@/lib/rules/facts/status';
import { findCauses } from './causes';
import { findChildDoubts, findJobDoubts, findRowDoubts } from './doubts';
import type { Layout } from './layout';
import { buildStepResults } from './step-results';
import type { Child, Diagnosis, RunFacts, Verdict } from './types';

export function getRunStart({
  run,
  attempts,
  log,
  setAside,
}: Pick<RunFacts, 'run' | 'attempts' | 'log' | 'setAside'>): Date {
  if (run) return run.startedAt;
  const times = [
    ...attempts.map(({ startedAt }) => startedAt),
    ...(setAside?.firstRowAt ? [setAside.firstRowAt] : []),
    ...log.flatMap(({ loggedAt }) => loggedAt ?? []),
  ];
  return minBy(times, (time) => time.getTime()) ?? new Date(0);
}

function verdictOf(
  facts: RunFacts,
  state: State,
  found: Pick<Diagnosis, 'causes' | 'steps' | 'doubts'>,
): Verdict {
  if (!facts.run)
    return facts.log.some((entry) => entry.failure) && found.causes.length ? 'logged' : 'unknown';
  if (state === 'failed' || state === 'running' || state === 'cancelled') return state;
  if (state !== 'succeeded') return 'unknown';
  if (found.causes.length) return 'swallowed';
  if (found.doubts.length) return 'unchecked';
  return found.steps.some((step) => step.rescued) ? 'retried' : 'clean';
}

export function diagnoseRun(
  facts: RunFacts,
  layout: Layout,
  { children, jobs }: { children: Child[]; jobs: Child[] },
  errorWords: string[],
): Diagnosis {
  const state = facts.run ? toState(facts.run.status) : 'unknown';
  const startedAt = getRunStart(facts);
  const { causes, ...failed } = findCauses({ facts, state, startedAt, layout, children, jobs, errorWords });
  const { doubts, absentSteps } = findRowDoubts(facts, layout);
  const found = {
    causes,
    failures: failed.failures,
    steps: buildStepResults({ facts, layout, children, causes, ...failed }),
    complete: !doubts.length,
    doubts: [...doubts, ...findChildDoubts(facts, layout, children), ...findJobDoubts(facts, layout, jobs)],
    absentSteps,
  };
  return { id: facts.id, state, startedAt, verdict: verdictOf(facts, state, found), ...found };
}
