import { hashOf } from '@/lib/base/hash';
import type { Catalog, JudgedEffect } from '@/lib/rules/facts/effects';
import type { Wiring } from '@/lib/rules/definitions/wiring';
import type { Attempt, ListingPart, LogEntry, Run, Service } from '@/lib/rules/facts/facts';
import type { State } from '@/lib/rules/facts/status';
import type { ErrorClass } from '@/lib/rules/errors/types';
import type { Failure } from './failures';
import type { Usage } from './usage';

export const VERDICTS = [
  'failed',
  'swallowed',
  'logged',
  'unchecked',
  'retried',
  'clean',
  'running',
  'cancelled',
  'unknown',
] as const;
export type Verdict = (typeof VERDICTS)[number];

export type Evidence =
  'step-failed' | 'step-cancelled' | 'job-failed' | 'logged' | 'exit-value' | 'handler-ran' | 'run-message';

/** The step of a cause when nothing says which step it was. */
export const NO_STEP = '(no activity named)';

/** All that is known of one run. */
export interface RunFacts {
  id: string;
  /** Null when only its activity rows or log entries have been seen. */
  run: Run | null;
  service: Service;
  /** Its pipeline or other item, as a calling row may name it. */
  home?: {
    itemId: string;
    name: string;
    workspace: string;
    kind: string;
    workspaceId?: string;
    resourceId?: string;
  };
  attempts: Attempt[];
  fullListing: boolean;
  listingParts: ListingPart[];
  /** What is left of the steps, all of them plain successes, whose rows retention dropped. */
  pruned?: StepResult[];
  doubtsWhenPruned?: Doubt[];
  log: LogEntry[];
  wiring: Wiring | null;
  /** Its pipeline's datasets and linked services, as they were when it started. */
  catalog?: Catalog;
  definitionSeenAt: Date | null;
  /** The first definition that was read after it started, which may already have been in force. */
  laterWiring?: Wiring;
  /** The start of the first run that had each step, for the steps that some run lacks. */
  stepDebuts: Map<string, Date | null>;
  /** The calling activities whose children a person has said are not watched. */
  unwatchedCalls: Set<string>;
  /** By step, for when the definition gives no limit. */
  observedLimits: Map<string, number>;
  /** It could not be judged in full, so its rows are left out. */
  setAside?: { reason: string; firstRowAt?: Date };
}

export const DOUBT_KINDS = [
  'no-rows',
  'pages-missing',
  'rows-lost',
  'rows-unfinished',
  'retries-unclear',
  'steps-missing',
  'failure-unseen',
  'hole',
  'child-unseen',
  'child-unchecked',
  'job-unseen',
  'exit-unread',
  'set-aside',
] as const;

/** A reason why a failure could have gone unseen in a run. */
export interface Doubt {
  kind: (typeof DOUBT_KINDS)[number];
  steps: string[];
  /** How long a hole is. */
  ms?: number;
  /** The child that is in doubt. */
  runId?: string;
  /** Why it was set aside. */
  reason?: string;
}

export interface Cause {
  /** The run in which it occurred. */
  runId: string;
  step: string;
  stepType: string;
  signature: string;
  message: string;
  serviceCode: string;
  /** Lent by log entries, exit values and Fail activities, nearest first. */
  teamCodes: string[];
  errorClass: ErrorClass;
  failureType: string;
  failedItems: number;
  /** Null outside loops. */
  totalItems: number | null;
  items: string[];
  timedOut: boolean;
  evidence: Evidence[];
  failedAt: Date;
  /** The runtime, gateway or linked service that the step used. */
  connection: string;
}

const occurrenceIds = new WeakMap<Cause, { signature: string; id: string }>();

/** Each of a cause's loads and links asks for it. Only the signature can change, when a log tells what the error was. */
export function getOccurrenceId(cause: Cause): string {
  const [{ runId, step, signature }, known] = [cause, occurrenceIds.get(cause)];
  if (known?.signature === signature) return known.id;
  const id = hashOf(runId, step, signature);
  occurrenceIds.set(cause, { signature, id });
  return id;
}

export interface PathStep {
  runId: string;
  step: string;
}

/** A cause as one run sees it: its own, or a child's. */
export interface RunCause {
  cause: Cause;
  /** Whether every call on the way to it waited. */
  waited: boolean;
  /** Containers and calling activities, ending with the step itself. */
  path: PathStep[];
}

export type Role = 'work' | 'read-only' | 'control' | 'call' | 'handler';

export type LimitSource = 'definition' | 'default' | 'observed';

export interface StepResult {
  step: string;
  type: string;
  role: Role;
  /** The outermost loop that holds it. */
  loop: string | null;
  outcome: State | 'retried';
  startedAt: Date;
  items: number;
  failedItems: number;
  timedOut: number;
  limitMs: number | null;
  limitSource: LimitSource | null;
  /** How long an attempt had run when the service itself said that it timed out. */
  timedOutAfterMs: number | null;
  longestMs: number | null;
  /** Of successful attempts. */
  durations: number[];
  extraAttempts: number;
  retriedItems: number;
  rescued: number;
  wastedMs: number;
  wastedUsage: Usage | null;
  /** Null unless it copied, and said how many rows. */
  loads: Load[] | null;
  /** The worst of its items'. */
  effect: JudgedEffect;
  writtenTwice: Rewrite[] | null;
}

/** An item that was retried, and how many rows its failed attempts said that they had added. */
export type Rewrite = [item: string, rows: number];

/** What a copy that succeeded moved for one item. The item is empty where it has no name. */
export type Load = [item: string, copied: number, skipped: number];

export interface Diagnosis {
  id: string;
  state: State;
  verdict: Verdict;
  /** Its own rows are all there. */
  complete: boolean;
  doubts: Doubt[];
  /** Steps of its definition that should have a row, and have none. */
  absentSteps: string[];
  /** The epoch when no fact gives a time. */
  startedAt: Date;
  causes: RunCause[];
  failures: Failure[];
  steps: StepResult[];
}

/** How a child hangs on its parent. */
export interface Call {
  /** The calling row, if the parent's rows show it. */
  attempt: Attempt | null;
  step: string;
  /** False for the child of an attempt that was retried. */
  counts: boolean;
  waited: boolean;
}

/** A child run, or a job that a step started. */
export interface Child extends Call {
  diagnosis: Diagnosis;
}
