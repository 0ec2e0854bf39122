// Judging some runs can fail, or be overtaken by new facts. Either way their marks stay, and the next try is another kind.
import { attempt } from 'es-toolkit';
import { getErrorMessage } from '@/lib/base/errors';
import { describeFault } from '@/lib/base/logging/faults';
import { logError } from '@/lib/base/logging/log';
import { redactText } from '@/lib/base/redaction/redact';
import { isOutOfTime } from '@/lib/base/time-limit';
import type { Origin } from '@/lib/store/queues/pending';
import type { Stamps } from '@/lib/store/queues/run-stamps';
import { type RunInputs, assessRuns } from './assess-runs';
import type { SetAside } from './load-families';

/** After this many, a run that keeps getting facts is judged under the lock, or its failures would never be told. */
const MOST_OVERTAKINGS = 2;
const LONGEST_REASON = 200;

interface Setback {
  overtakings: number;
  /** It was in a batch that failed, so it is tried alone. */
  isSuspect?: boolean;
  aside?: SetAside;
  /** Those of the facts that could not be judged. */
  failedWith?: Stamps;
}

interface Failure {
  error: unknown;
  inputs?: RunInputs;
  stamps?: Stamps;
}

export const describeError = (error: unknown) =>
  isOutOfTime(error)
    ? 'It took too long.'
    : `The error was: ${redactText(getErrorMessage(error)).slice(0, LONGEST_REASON).toWellFormed()}`;

/** The members of a family that cannot be judged even by themselves. */
function findCulprits(inputs: RunInputs | undefined): Set<string> | undefined {
  if (!inputs || inputs.runs.length < 2) return undefined;
  const failing = inputs.runs.filter((run) => attempt(() => assessRuns({ ...inputs, runs: [run] }))[0]);
  return failing.length ? new Set(failing.map(({ id }) => id)) : undefined;
}

/** Each step leaves out more: the runs at fault, then their whole family, then what their own records say too. */
function widen(before: SetAside | undefined, { error, inputs }: Failure): SetAside {
  if (!before) return { reason: describeError(error), only: findCulprits(inputs) };
  if (before.only) return { reason: before.reason };
  if (before.isWordless) throw error;
  return { ...before, isWordless: true };
}

/** What has gone wrong in one spell of judging, by the key of the mark. */
export class Setbacks {
  private readonly byKey = new Map<string, Setback>();
  private readonly retried = new Set<string>();
  private readonly promoted = new Set<string>();

  /** Which of the next keys to judge together, and how. */
  plan(waiting: string[]) {
    const sound = waiting.filter((key) => !this.byKey.get(key)?.isSuspect);
    const keys = sound.length ? sound : waiting.slice(0, 1);
    const known = keys.flatMap((key) => this.byKey.get(key) ?? []);
    const { aside, failedWith } = known[0] ?? {};
    const holdsLock = !!aside || known.some(({ overtakings }) => overtakings >= MOST_OVERTAKINGS);
    return { keys, aside, failedWith, holdsLock };
  }

  /** The first retry is news, so that it alerts. Later ones wait, or a run that keeps getting facts would hold up all others. */
  pickRetryOrigin(keys: string[], origin: Origin): Origin {
    const isFirst = keys.some((key) => !this.retried.has(key));
    for (const key of keys) this.retried.add(key);
    return isFirst ? origin : 'rebuild';
  }

  /** A run that stays set aside goes ahead only once, or its relatives' turn might never come. */
  isFirstPromotion(runId: string): boolean {
    return !this.promoted.has(runId) && !!this.promoted.add(runId);
  }

  noteStored(keys: string[]): void {
    for (const key of keys) this.byKey.delete(key);
  }

  noteOvertaken(keys: string[]): void {
    for (const key of keys) {
      const before = this.byKey.get(key);
      this.byKey.set(key, { ...before, overtakings: (before?.overtakings ?? 0) + 1 });
    }
  }

  /** A run is set aside only when it has failed twice, and never for a fault of the disk or the database. */
  noteFailure(keys: string[], failure: Failure): void {
    if (describeFault(failure.error)) throw failure.error;
    for (const key of keys) {
      const { isSuspect, aside, failedWith = failure.stamps } = this.byKey.get(key) ?? {};
      if (isSuspect && !aside) logError(`Run ${key} could not be judged, and is set aside`, failure.error);
      const next = isSuspect && { aside: widen(aside, failure), failedWith };
      this.byKey.set(key, { overtakings: 0, isSuspect: true, ...next });
    }
  }
}
