import type { JudgedEffect } from '@/lib/rules/facts/effects';
import type { Ending, Model } from '@/lib/rules/definitions/what-if';
import type { Wired } from '@/lib/rules/definitions/wiring';
import type { Runbook } from '@/lib/rules/facts/facts';
import type { Fix } from './fix';
import type { Rule, Severity } from './rules';

/** What a rule may look at besides its step. */
export interface Context {
  pipeline: string;
  model: Model;
  /** Null when no runbook table was given. */
  runbooks: Runbook[] | null;
  effectOf(step: string): JudgedEffect;
  /** How the run ends if a step fails. Null if it never runs, or the definition cannot be simulated. */
  endingOf(step: string): Ending | null;
}

export interface Problem {
  message: string;
  severity?: Severity;
  /** The steps whose failure springs this trap, when they are not the step itself. */
  about?: string[];
  /** What else is at stake. To a baseline, a finding that gains one of these is new. */
  stakes?: string[];
  /** The edge that hides the failure, in words. One edge can hide the failures of many steps. */
  edge?: string | null;
}

export type Check = (wired: Wired, context: Context) => Problem | false | null | undefined;

export type Checks = Partial<Record<Rule, Check>>;

export interface Finding extends Required<Problem> {
  rule: Rule;
  step: string;
  /** The reason that the activity's description gives for living with it. */
  accepted: string | null;
  fix: Fix | null;
}
