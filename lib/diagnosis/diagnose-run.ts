import { minBy } from 'es-toolkit';
import { type State, stateOf } from '@/lib/formats/status';
import { findCauses } from './causes';
import type { Layout } from './layout';
import { stepResults } from './step-results';
import type { Child, Diagnosis, RunFacts, Verdict } from './types';
import { coversRun } from './unnumbered';

export function startOf({ run, attempts, log }: Pick<RunFacts, 'run' | 'attempts' | 'log'>): Date {
  if (run) return run.startedAt;
  const times = [
    ...attempts.map(({ startedAt }) => startedAt),
    ...log.flatMap(({ loggedAt }) => loggedAt ?? []),
  ];
  return minBy(times, (time) => time.getTime()) ?? new Date(0);
}

/** Rows that stop short, or that were read while the run was going, cannot show that it was clean. */
const hasAllRows = ({ run, attempts, fullListing, pruned = [] }: RunFacts, { items, undecided }: Layout) =>
  fullListing &&
  !undecided &&
  (pruned.length > 0 || coversRun(run, attempts)) &&
  items.length + pruned.length > 0 &&
  items.every(({ state }) => state !== 'running' && state !== 'unknown');

function verdictOf(
  facts: RunFacts,
  state: State,
  found: Pick<Diagnosis, 'causes' | 'steps' | 'complete'>,
): Verdict {
  if (!facts.run)
    return facts.log.some((entry) => entry.failure) && found.causes.length ? 'logged' : 'unknown';
  if (state === 'failed' || state === 'running' || state === 'cancelled') return state;
  if (state !== 'succeeded') return 'unknown';
  if (found.causes.length) return 'swallowed';
  if (!found.complete) return 'unchecked';
  return found.steps.some((step) => step.rescued) ? 'retried' : 'clean';
}

export function diagnoseRun(
  facts: RunFacts,
  layout: Layout,
  children: Child[],
  errorWords: string[],
): Diagnosis {
  const state = facts.run ? stateOf(facts.run.status) : 'unknown';
  const startedAt = startOf(facts);
  const { causes, failures } = findCauses({ facts, state, startedAt, layout, children, errorWords });
  const found = {
    causes,
    steps: stepResults({ facts, layout, children, causes, failures }),
    complete: hasAllRows(facts, layout),
  };
  return { id: facts.id, state, startedAt, verdict: verdictOf(facts, state, found), ...found };
}
