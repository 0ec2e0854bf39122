import { HOUR, MINUTE } from '@/lib/days';
import type { Attempt, Fact, Run } from '@/lib/formats/facts';
import { progressOf, stateOf } from '@/lib/formats/status';
import { textAt } from '@/lib/json';
import type { Rejection } from '@/lib/sources/kind';
import { allRecords } from '../azure/pages';
import { isUnknownId } from '../azure/service-error';
import { readEach } from './isolate';
import type { RunRef, RunService } from './run-service';

/** Rows can appear a little after their run ends, so until then the list is not taken as whole. */
const SETTLE_MS = MINUTE;
/** For this long, a list that looks short is read again. */
const PATIENCE_MS = HOUR;

export type RunState = Pick<Run, 'status' | 'endedAt'>;

export interface Reading {
  facts: Fact[];
  rejected: Rejection[];
  /** When to read again. `never` leaves the run unchecked. */
  next: Date | 'done' | 'never';
}

export const hasEnded = ({ status, endedAt }: RunState) =>
  stateOf(status) === 'unknown' ? !!endedAt || status === 'Deduped' : stateOf(status) !== 'running';

function looksShort({ status }: RunState, attempts: Attempt[]) {
  const states = attempts.map((attempt) => stateOf(attempt.status));
  return (
    !states.length ||
    states.includes('running') ||
    (stateOf(status) === 'failed' && !states.includes('failed'))
  );
}

/** Reads a run's activity runs. `run` must have been read first, or rows from before its end could pass for all of them. */
export async function readSteps(
  service: RunService,
  ref: RunRef,
  run: RunState,
  now: number,
  nextSync: Date,
): Promise<Reading> {
  if (progressOf(run.status) === 0) return { facts: [], rejected: [], next: nextSync };
  const records = await allRecords(service.activityPages(ref)).catch((error: unknown) => {
    // A service can keep a run for longer than its activity runs.
    if (isUnknownId(error)) return [];
    throw error;
  });
  const { found, rejected } = readEach(
    records,
    (record) => service.readActivity(record, ref.place),
    (record) => `Activity "${textAt(record, 'activityName')}" of run ${ref.runId}`,
  );
  const read = { facts: found, rejected };
  if (!hasEnded(run)) return { ...read, next: nextSync };

  const age = now - (run.endedAt ?? ref.startedAt).getTime();
  const attempts = found.map(({ attempt }) => attempt);
  if (age < SETTLE_MS) return { ...read, next: new Date(now + SETTLE_MS) };
  if (age < PATIENCE_MS && looksShort(run, attempts)) return { ...read, next: new Date(now + age) };
  if (rejected.length || !found.length) return { ...read, next: 'never' };
  return { facts: [...found, { kind: 'full-listing', runId: ref.runId }], rejected, next: 'done' };
}
