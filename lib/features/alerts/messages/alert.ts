/** Something wrong with a pipeline. */
export const PROBLEMS = [
  'swallowed',
  'failed',
  'logged',
  'overdue',
  'stuck',
  'empty-load',
  'written-twice',
  'cancelled',
] as const;
export type Problem = (typeof PROBLEMS)[number];
export const ALERT_TYPES = [
  ...PROBLEMS,
  'not-ready',
  'stale-source',
  'recovery',
  'digest',
  'review',
] as const;
export type AlertType = (typeof ALERT_TYPES)[number];

// A run is mostly cancelled on purpose, by someone who already knows.
export const USUAL_TYPES: AlertType[] = [
  ...PROBLEMS.filter((type) => type !== 'cancelled'),
  'not-ready',
  'stale-source',
  'recovery',
];

export const ALERT_TYPE_LABELS: Record<AlertType, string> = {
  swallowed: 'Swallowed failures',
  failed: 'Failed runs',
  logged: 'Logged failures',
  overdue: 'Overdue runs',
  stuck: 'Stuck runs',
  'empty-load': 'Empty loads',
  'written-twice': 'Rows written twice',
  cancelled: 'Cancelled runs',
  'not-ready': 'Data not ready in time',
  'stale-source': 'Stale sources and expiring credentials',
  recovery: 'Recoveries',
  digest: 'Morning digest',
  review: 'Weekly review',
};

/** Least first. */
export const SEVERITIES = ['info', 'warning', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

const getRank = ({ severity }: { severity: string }) => SEVERITIES.indexOf(severity as Severity);

export const isMoreSerious = (one: { severity: string }, other: { severity: string }) =>
  getRank(one) > getRank(other);

export const SEVERITY_LABELS: Record<Severity, string> = {
  info: 'Info',
  warning: 'Warning',
  critical: 'Critical',
};

export interface Fact {
  label: string;
  text: string;
  /** Set in a fixed-width font, on its own, so that it is easy to copy. */
  code?: boolean;
}

export interface Link {
  text: string;
  /** Within Failpath, such as `/runs/ID`. */
  path: string;
}

/** What a person reads. Every string is plain text, and each channel escapes it in its own way. */
export interface Content {
  severity: Severity;
  subject: string;
  summary: string;
  facts: Fact[];
  list: Link[];
  link: Link;
}

/** One thing to tell one channel. It is stored until sent, so it holds only JSON. */
export interface Alert extends Content {
  type: AlertType | 'maintenance' | 'test';
  /** What it is about, such as `incident/12` or `outage/3`. A recipient hears of a topic once, until that is over. */
  topic: string;
  /** Alerts of one cause share this, and can make one message. The topic stands in for it. */
  groupKey?: string;
  /** For a channel that pages. Any other alert triggers. */
  action?: 'acknowledge' | 'resolve';
  /** Of a resolve: its page would ring no more. */
  wasAcknowledged?: boolean;
  /** It came on from another channel, where nobody acknowledged it. */
  escalated?: true;
  /** Of an escalation: its channel had been told of the problem already. */
  isReminder?: boolean;
  incidentId?: number;
  outageId?: number;
  /** An outage's members. */
  incidentIds?: number[];
  runId?: string;
  pipeline?: string;
  workspace?: string;
  step?: string;
  errorClass?: string;
  /** Whose owners it concerns. Their addresses are looked up until it is sent, so a correction counts. */
  pipelineIds?: string[];
  /** An owner's address itself, for a test and in the messages of format 1. */
  ownerEmail?: string | null;
  /** The channel's recipients for it when it was queued. */
  meantFor?: string[];
}

export interface Message extends Content {
  /** The same on every try, so that a receiver can drop a repeat. */
  id: string;
  /** Empty unless the kind of channel lists recipients. */
  recipient: string;
  /** The same for all of a channel's messages, and for no other channel of any install. */
  channelKey: string;
  baseUrl: string;
  alerts: Alert[];
}
