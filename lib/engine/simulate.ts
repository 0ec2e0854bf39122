import { badInput } from '@/lib/errors';
import { type Branch, type Definition, type Outcome, type Step, allSteps } from './definition';
import { playScope, scopeStatus } from './scope';
import { isLoop } from './step-kinds';

export interface Scenario {
  /** Steps that fail if they run. For a calling activity, its child fails. */
  fail: string[];
  /** The value that each If or Switch finds. An If is true, and a Switch takes its default, unless given. */
  branches: Record<string, string>;
}

export interface Simulation {
  status: 'Succeeded' | 'Failed';
  ran: string[];
  failed: string[];
  skipped: string[];
}

export function takenBranch(step: Step, value: string | undefined): Branch | undefined {
  if (isLoop(step.kind)) return step.branches[0];
  if (step.kind === 'if') return step.branches[value?.toLowerCase() === 'false' ? 1 : 0];
  return step.branches.find((branch) => branch.label === value) ?? step.branches.at(-1);
}

function checkScenario(steps: Step[], { fail, branches }: Scenario) {
  const find = (name: string) => {
    const step = steps.find((candidate) => candidate.name === name);
    if (!step)
      throw badInput(
        `There is no activity "${name}". The pipeline has: ${steps.map((s) => s.name).join(', ')}.`,
      );
    return step;
  };
  fail.forEach(find);
  for (const [name, value] of Object.entries(branches)) {
    const { kind } = find(name);
    if (kind !== 'if' && kind !== 'switch') throw badInput(`"${name}" is not an If Condition or a Switch.`);
    if (kind === 'if' && !/^(true|false)$/i.test(value))
      throw badInput(`"${name}" is an If Condition: give true or false.`);
  }
}

/** What the service would do. Expressions are not evaluated, and a loop runs its body once. */
export function simulate(definition: Definition, scenario: Scenario): Simulation {
  const steps = allSteps(definition.steps);
  checkScenario(steps, scenario);
  const values = new Map(Object.entries(scenario.branches));
  const ran: string[] = [];
  const failed: string[] = [];

  function outcomeOf(step: Step): Outcome {
    if (step.kind === 'fail') return 'Failed';
    if (scenario.fail.includes(step.name) && step.call?.waits !== false) return 'Failed';
    return play(takenBranch(step, values.get(step.name))?.steps ?? []);
  }

  function play(scope: Step[]) {
    const outcomes = playScope(scope, (step) => {
      ran.push(step.name);
      const outcome = outcomeOf(step);
      if (outcome === 'Failed') failed.push(step.name);
      return outcome;
    });
    const stuck = scope.find((step) => !outcomes.has(step.name));
    if (stuck)
      throw badInput(
        `"${stuck.name}" can never start: it waits on a cycle or on an activity that does not exist.`,
      );
    return scopeStatus(scope, outcomes);
  }

  const status = play(definition.steps);
  return {
    status,
    ran,
    failed,
    skipped: steps.map((step) => step.name).filter((name) => !ran.includes(name)),
  };
}
