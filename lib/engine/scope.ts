import type { Edge, Outcome, Step } from './definition';

export type Outcomes = Map<string, Outcome>;

export const isMet = ({ conditions }: Edge, outcome: Outcome | undefined) =>
  outcome !== undefined &&
  (conditions.includes(outcome) || (outcome !== 'Skipped' && conditions.includes('Completed')));

/** The first step whose edges are all decided. None is left when the rest wait on a cycle or a missing step. */
export const nextReady = (steps: Step[], outcomes: Outcomes) =>
  steps.find((step) => !outcomes.has(step.name) && step.edges.every((edge) => outcomes.has(edge.from)));

export const mayStart = (step: Step, outcomes: Outcomes) =>
  step.edges.every((edge) => isMet(edge, outcomes.get(edge.from)));

/** Plays one list of sibling steps through, asking `run` how each step that executes ends. */
export function playScope(steps: Step[], run: (step: Step) => Outcome): Outcomes {
  const outcomes: Outcomes = new Map();
  for (let step = nextReady(steps, outcomes); step; step = nextReady(steps, outcomes)) {
    outcomes.set(step.name, mayStart(step, outcomes) ? (step.inactiveAs ?? run(step)) : 'Skipped');
  }
  return outcomes;
}

/** The steps that set a scope's status: its leaves, with each skipped one replaced by its parents. */
export function decidingSteps(steps: Step[], outcomes: Outcomes): Step[] {
  const followed = new Set(steps.flatMap((step) => step.edges.map((edge) => edge.from)));
  const visited = new Set(steps.filter((step) => !followed.has(step.name)));
  for (const step of visited) {
    if (outcomes.get(step.name) !== 'Skipped') continue;
    for (const parent of steps) if (step.edges.some((edge) => edge.from === parent.name)) visited.add(parent);
  }
  return [...visited].filter((step) => outcomes.get(step.name) !== 'Skipped');
}

export const scopeStatus = (steps: Step[], outcomes: Outcomes): 'Succeeded' | 'Failed' =>
  decidingSteps(steps, outcomes).some((step) => outcomes.get(step.name) === 'Failed')
    ? 'Failed'
    : 'Succeeded';
