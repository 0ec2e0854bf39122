import { maxBy } from 'es-toolkit';
import type { Verdict } from './types';
import type { UnreportedKind } from './unreported';

/** The kinds of occurrence that are causes of a run. */
export const CAUSE_KINDS = ['failed', 'swallowed', 'logged'] as const;
export type OccurrenceKind = (typeof CAUSE_KINDS)[number] | UnreportedKind;
/** `ended` is for a stuck run alone, and says nothing of how it ended. */
export type OccurrenceState = 'open' | 'passed-later' | 'recovered' | 'ended';

/** What a good later run closes. The rest left a green run, and wait for a person. */
export const PASSABLE_KINDS: OccurrenceKind[] = ['failed', 'overdue', 'cancelled'];
/** A parent with one of these verdicts never went on, so no run of its child alone does its work. */
export const STOPPED: Verdict[] = ['failed', 'cancelled'];
export const DECISIONS = ['snoozed', 'resolved', 'accepted'] as const;
export type IncidentState = OccurrenceState | (typeof DECISIONS)[number];

const STATE_ORDER: IncidentState[] = [
  'open',
  'snoozed',
  'passed-later',
  'ended',
  'recovered',
  'resolved',
  'accepted',
];
const KIND_ORDER: OccurrenceKind[] = [
  'swallowed',
  'written-twice',
  'empty-load',
  'overdue',
  'stuck',
  'failed',
  'logged',
  'cancelled',
];

/** The lower, the worse. A swallowed failure leads because nothing else will report it. */
export const getPlace = ({ state, kind }: { state: IncidentState; kind: OccurrenceKind }) =>
  STATE_ORDER.indexOf(state) * KIND_ORDER.length + KIND_ORDER.indexOf(kind);

export interface LaterRun {
  runId: string;
  at: Date;
}

/** An occurrence, with the later runs that bear on it. */
export interface OccurrenceOutcome {
  kind: OccurrenceKind;
  failedAt: Date;
  /** A good rerun of its run, or of the topmost failed parent that waited. */
  recoveredBy: LaterRun | null;
  /** A good later run that did the same work. For a stuck run, itself once it has ended. */
  passedBy: LaterRun | null;
}

export interface Decision {
  state: (typeof DECISIONS)[number];
  /** The latest failure that the person could see. */
  coversUntil: Date;
  expiresAt: Date | null;
}

export function getOccurrenceState({ kind, recoveredBy, passedBy }: OccurrenceOutcome): OccurrenceState {
  if (recoveredBy) return 'recovered';
  if (passedBy && kind === 'stuck') return 'ended';
  return passedBy && PASSABLE_KINDS.includes(kind) ? 'passed-later' : 'open';
}

/** The worst occurrence decides, so that rerunning Tuesday does not hide Monday. */
export function getStateBeforeDecisions(occurrences: OccurrenceOutcome[]) {
  const having = (state: OccurrenceState) =>
    occurrences.filter((occurrence) => getOccurrenceState(occurrence) === state);
  const open = having('open');
  const state: OccurrenceState =
    (['open', 'passed-later', 'ended'] as const).find((one) => having(one).length) ?? 'recovered';
  const latest = maxBy(occurrences, ({ failedAt }) => failedAt.getTime());
  const closings = open.length
    ? []
    : occurrences.flatMap(({ recoveredBy, passedBy }) => (recoveredBy ?? passedBy)?.at ?? []);
  return {
    state,
    kind: open.some(({ kind }) => kind === 'swallowed') ? 'swallowed' : (latest?.kind ?? 'failed'),
    closedAt: maxBy(closings, (at) => at.getTime()) ?? null,
  };
}

export const isInForce = ({ expiresAt }: Pick<Decision, 'expiresAt'>, now: Date) =>
  !expiresAt || expiresAt > now;

/** An incident's state once people's decisions are applied, newest decision first. */
export function getIncidentState(occurrences: OccurrenceOutcome[], decisions: Decision[], now: Date) {
  const resolution = decisions.find(({ state }) => state === 'resolved');
  const unresolved = occurrences.filter(({ failedAt }) => !resolution || failedAt > resolution.coversUntil);
  const natural = getStateBeforeDecisions(unresolved.length ? unresolved : occurrences);
  const holding = (state: Decision['state']) =>
    decisions.some((decision) => decision.state === state && isInForce(decision, now));

  let state: IncidentState = natural.state;
  if (holding('accepted')) state = 'accepted';
  else if (!unresolved.length) state = 'resolved';
  else if (state === 'open' && holding('snoozed')) state = 'snoozed';
  return { ...natural, state, regressed: !!resolution && unresolved.length > 0 };
}
