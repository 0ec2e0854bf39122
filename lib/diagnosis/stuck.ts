import { MINUTE } from '@/lib/days';
import { duration } from '@/lib/words';
import { NO_STEP } from './types';
import { type Lapse, momentText } from './unreported';

export interface Usual {
  samples: number;
  medianMs: number | null;
  p95Ms: number | null;
}

/** A run, or one of its attempts, that had not ended. */
export interface Going {
  step: string;
  stepType: string;
  startedAt: number;
  usual: Usual | undefined;
  limitMs: number | null;
}

export interface RunningRun {
  id: string;
  startedAt: number;
  usual: Usual;
  steps: Going[];
  /** The last time at which it is known to have been running. */
  asOf: number;
}

const MIN_SAMPLES = 5;
// So that a ten-second step is not stuck after a minute.
const LEAST_EXCESS = 30 * MINUTE;

function stuckAt({ startedAt, usual }: Going): number {
  if (!usual || usual.samples < MIN_SAMPLES || usual.medianMs === null || usual.p95Ms === null)
    return Infinity;
  return startedAt + Math.ceil(Math.max(3 * usual.medianMs, 1.5 * usual.p95Ms, usual.p95Ms + LEAST_EXCESS));
}

function timeoutText(going: Going | undefined, named: boolean, asOf: number, zone: string): string {
  if (!going?.limitMs) return 'No timeout is known for it.';
  const at = going.startedAt + going.limitMs;
  const timeout = `${named ? `${going.step} has a timeout of` : 'Its timeout is'} ${duration(going.limitMs)}`;
  return `${timeout}, which ${at > asOf ? 'fires' : 'should have fired'} on ${momentText(at, zone)}.`;
}

/** Names the step that is far past its normal duration or, failing that, the run. */
export function stuckIn(run: RunningRun, zone: string): Lapse | null {
  const whole: Going = { ...run, step: NO_STEP, stepType: '', limitMs: null };
  const steps = run.steps.toSorted((a, b) => a.startedAt - b.startedAt || (a.step < b.step ? -1 : 1));
  const stuck = [...steps, whole].find((going) => stuckAt(going) < run.asOf);
  if (!stuck) return null;
  const timed = stuck === whole ? steps.find(({ limitMs }) => limitMs) : stuck;
  return {
    kind: 'stuck',
    runId: run.id,
    step: stuck.step,
    stepType: stuck.stepType,
    signature: 'stuck',
    runStartedAt: new Date(run.startedAt),
    failedAt: new Date(stuckAt(stuck)),
    message: [
      `Running for ${duration(run.asOf - stuck.startedAt)} as of ${momentText(run.asOf, zone)}; it normally takes ${duration(stuck.usual?.medianMs ?? null)}.`,
      timeoutText(timed, stuck === whole, run.asOf, zone),
    ].join(' '),
    items: [],
  };
}
