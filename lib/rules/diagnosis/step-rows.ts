import { sumBy } from 'es-toolkit';
import type { State } from '@/lib/rules/facts/status';
import { type Item, hasFailed, hasRun } from './items';
import type { Layout } from './layout';

/** `no-row` is a step that the definition says should have run, and that no row shows. `kept` ran before this rerun. */
export type StepState = State | 'retried' | 'waiting' | 'no-row' | 'kept';

export interface StepSeen {
  state: StepState;
  items: number;
  failedItems: number;
  attempts: number;
  durationMs: number | null;
}

/** What a run's rows show of one step. */
export interface StepRows extends Omit<StepSeen, 'state'> {
  step: string;
  /** Null while none of its items decides. */
  state: StepState | null;
  hasRun: boolean;
  /** If it failed in a loop, what every step did in that pass. */
  failedPass: { step: string; state: StepState | null }[] | null;
}

const WORST_FIRST = [
  'failed',
  'running',
  'cancelled',
  'unknown',
  'succeeded',
  'inactive',
  'skipped',
] as const;

export function getItemsState(items: Item[]): StepState | undefined {
  const state = WORST_FIRST.find((worst) => items.some((item) => item.state === worst));
  return state === 'succeeded' && items.some(({ attempts }) => attempts.some(hasFailed)) ? 'retried' : state;
}

export const listStepRows = (layout: Layout): StepRows[] =>
  [...layout.byStep].map(([step, items]) => {
    const deciding = items.filter((item) => layout.decides(item));
    const ran = deciding.filter(hasRun);
    const span = ran.reduce((last, { end }) => Math.max(last, end), -Infinity) - (ran[0]?.start ?? Infinity);
    const failed = items.find(({ state }) => state === 'failed');
    return {
      step,
      state: getItemsState(deciding) ?? null,
      hasRun: items.some(hasRun),
      items: ran.length,
      failedItems: ran.filter(({ state }) => state === 'failed').length,
      attempts: sumBy(ran, ({ attempts }) => attempts.length),
      durationMs: Number.isFinite(span) ? span : null,
      failedPass: failed?.iteration
        ? [...layout.byStep].map(([other, all]) => ({
            step: other,
            state: getItemsState(all.filter((item) => layout.areTogether(item, failed))) ?? null,
          }))
        : null,
    };
  });
