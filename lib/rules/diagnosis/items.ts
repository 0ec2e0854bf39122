import { type StepKind, getStepKind } from '@/lib/rules/definitions/step-kinds';
import type { Attempt } from '@/lib/rules/facts/facts';
import { type State, toState } from '@/lib/rules/facts/status';

/** One execution of a step, with its retries: the step itself, or one item or pass of its loop. */
export interface Item {
  step: string;
  kind: StepKind;
  iteration: string;
  attempts: Attempt[];
  /** The attempt that decides. */
  last: Attempt;
  state: State;
  start: number;
  end: number;
}

export const hasFailed = (attempt: Attempt) => toState(attempt.status) === 'failed';

export const hasRun = (item: Item) => item.state !== 'skipped' && item.state !== 'inactive';

/** Passes that share a hash look like attempts of one item. */
export const countPasses = ({ attempts }: Item) => Math.max(1, attempts.filter(({ retry }) => !retry).length);

function endOf({ startedAt, endedAt, durationMs, status }: Attempt): number {
  return (
    endedAt?.getTime() ?? (toState(status) === 'running' ? Infinity : startedAt.getTime() + (durationMs ?? 0))
  );
}

export const getItemName = (item: Item) =>
  item.attempts.findLast((attempt) => attempt.details?.item)?.details?.item ?? '';

/** Undefined when it was not recorded. */
export const getQuestion = ({ details }: Attempt) => details?.question;

function mayRetry(attempt: Attempt, earlier: Attempt, repeatsOnly: boolean): boolean {
  const [asked, before] = [getQuestion(attempt), getQuestion(earlier)];
  return attempt.retry > 0 || (!repeatsOnly && (!asked || !before || asked === before));
}

/** Groups a run's rows into items, in order of start. `repeatsOnly` tells the steps that loop and have no retries. */
export function groupIntoItems(
  rows: Attempt[],
  repeatsOnly: (step: string) => boolean = () => false,
): Item[] {
  const ordered = rows.toSorted(
    (a, b) => a.startedAt.getTime() - b.startedAt.getTime() || a.retry - b.retry || (a.id < b.id ? -1 : 1),
  );
  const items: Item[] = [];
  const latest = new Map<string, Item>();
  for (const attempt of ordered) {
    const key = `${attempt.iteration}/${attempt.step}`;
    const item = latest.get(key);
    const [state, end] = [toState(attempt.status), endOf(attempt)];
    // Nothing retries a success, so a row after one is a new pass that shares its hash.
    if (
      item &&
      item.state !== 'succeeded' &&
      hasRun(item) &&
      mayRetry(attempt, item.last, repeatsOnly(attempt.step))
    ) {
      item.attempts.push(attempt);
      Object.assign(item, { last: attempt, state, end });
    } else {
      const { step, iteration, type, startedAt } = attempt;
      const fresh = {
        step,
        iteration,
        kind: getStepKind(type),
        attempts: [attempt],
        start: startedAt.getTime(),
        last: attempt,
        state,
        end,
      };
      latest.set(key, fresh);
      items.push(fresh);
    }
  }
  return items;
}

// The clocks that stamp a container and its steps are not quite in step.
const SLACK_MS = 1000;

export const isWithin = (inner: Item, outer: Item) =>
  inner.start >= outer.start - SLACK_MS &&
  (inner.end === Infinity ? inner.start : inner.end) <= outer.end + SLACK_MS;

export const endedBefore = (earlier: { end: number }, later: Item) => earlier.end <= later.start + SLACK_MS;
