import type { StepRows, StepSeen, StepState } from '@/lib/rules/diagnosis/step-rows';
import type { Outcome, Step } from '@/lib/rules/definitions/definition';
import { findKeptSteps } from '@/lib/rules/definitions/kept';
import { type Outcomes, sortSteps, isMet } from '@/lib/rules/definitions/play-scope';
import type { State } from '@/lib/rules/facts/status';

export interface RunSeen {
  state: State;
  complete: boolean;
  isRerun: boolean;
  rows: Map<string, StepRows>;
  /** Steps that failed by the log's or a handler's evidence. */
  blamed: Set<string>;
}

/** How a state counts on an edge. Undefined while it is not known. */
export function toOutcome(step: Step, state: StepState | null | undefined): Outcome | undefined {
  if (state === 'inactive') return step.inactiveAs ?? 'Succeeded';
  if (state === 'succeeded' || state === 'retried' || state === 'kept') return 'Succeeded';
  return state === 'failed' ? 'Failed' : state === 'skipped' ? 'Skipped' : undefined;
}

/** What became of each step of the definition. The services keep no row for a skipped step, so those are worked out. */
export function getStepStates(
  steps: Step[],
  run: RunSeen,
): { seen: Map<string, StepSeen>; outcomes: Outcomes } {
  const { rows } = run;
  const seen = new Map<string, StepSeen>();
  const outcomes: Outcomes = new Map();
  const hasRows = (scope: Step[]) => scope.some(({ name }) => rows.has(name));

  const kept = findKeptSteps(run.isRerun && run.complete ? steps : [], (name) => {
    const { hasRun, state } = rows.get(name) ?? {};
    if (!hasRun) return run.blamed.has(name) ? 'Failed' : undefined;
    return state === 'failed'
      ? 'Failed'
      : state === 'succeeded' || state === 'retried'
        ? 'Succeeded'
        : 'Skipped';
  });

  function withoutRow(step: Step, entered: boolean): StepState {
    if (run.blamed.has(step.name)) return 'failed';
    const unmet = step.edges.some((edge) => outcomes.has(edge.from) && !isMet(edge, outcomes.get(edge.from)));
    if (unmet || !entered) return 'skipped';
    if (step.inactiveAs) return 'inactive';
    if (run.state === 'running') return 'waiting';
    return run.state === 'cancelled' && run.complete ? 'skipped' : 'no-row';
  }

  function visit(scope: Step[], entered: boolean) {
    for (const step of new Set([...sortSteps(scope), ...scope])) {
      const {
        state: byRows,
        items = 0,
        failedItems = 0,
        attempts = 0,
        durationMs = null,
      } = rows.get(step.name) ?? {};
      const own = rows.has(step.name) ? (byRows ?? 'running') : withoutRow(step, entered);
      const state = kept.has(step.name) && (own === 'no-row' || own === 'skipped') ? 'kept' : own;
      const outcome = toOutcome(step, state);
      if (outcome) outcomes.set(step.name, outcome);
      seen.set(step.name, { state, items, failedItems, attempts, durationMs });
      // With rows missing, an empty branch may still have been taken.
      const inDoubt =
        state === 'running' ||
        state === 'waiting' ||
        state === 'no-row' ||
        (!run.complete && state !== 'skipped');
      const taken = step.branches.some((branch) => hasRows(branch.steps));
      for (const branch of step.branches) visit(branch.steps, hasRows(branch.steps) || (inDoubt && !taken));
    }
  }

  visit(steps, true);
  return { seen, outcomes };
}
