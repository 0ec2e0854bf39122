import { z } from 'zod';
import { matchesGlob } from '@/lib/rules/diagnosis/runbook-match';
import { ENVIRONMENTS, type Ownership, TIERS } from '@/lib/rules/assets/ownership';
import { ALERT_TYPES, type AlertType, USUAL_TYPES } from './messages/alert';

export const ERROR_CLASSES = ['transient', 'permanent', 'business', 'investigate'] as const;

const patterns = z.array(z.string().trim().min(1).max(200)).max(100).default([]);

export const EscalationMinutes = z.number().int().min(1).max(10_080);

/** What a channel receives. Every part must match, and an empty list matches all. */
export const Route = z.strictObject({
  /** With none, it gets only what other channels escalate to it. */
  types: z.array(z.enum(ALERT_TYPES)).default(USUAL_TYPES),
  owners: patterns,
  teams: patterns,
  workspaces: patterns,
  tiers: z.array(z.literal(TIERS)).default([]),
  environments: z.array(z.enum(ENVIRONMENTS)).default([]),
  classes: z.array(z.enum(ERROR_CLASSES)).default([]),
  /** A loop is held back until this many of its items have failed. */
  minItems: z.number().int().min(1).max(100_000).default(1),
  /** Where its alerts go on to if nobody acknowledges them. That channel's own route does not apply. */
  escalation: z
    .strictObject({ channelId: z.number().int(), afterMinutes: EscalationMinutes })
    .nullable()
    .default(null),
});
export type Route = z.infer<typeof Route>;

export type Place = Ownership & { workspace: string };

export interface Routed {
  type: AlertType;
  /** Absent when it is not about a pipeline. */
  place?: Place;
  failure?: { errorClass: string; failedItems: number; totalItems: number | null };
}

const matchesAny = (globs: string[], ...names: (string | null)[]) =>
  !globs.length || globs.some((glob) => names.some((name) => name !== null && matchesGlob(name, glob)));

const isAmong = (wanted: unknown[], value: unknown) => !wanted.length || wanted.includes(value);

export const coversPlace = (route: Route, place: Place) =>
  matchesAny(route.owners, place.owner, place.email) &&
  matchesAny(route.teams, place.team) &&
  matchesAny(route.workspaces, place.workspace) &&
  isAmong(route.tiers, place.tier) &&
  // A pipeline that nobody has described may well be production.
  isAmong(route.environments, place.environment ?? 'production');

export const matchesRoute = (route: Route, { type, place, failure }: Routed) =>
  route.types.includes(type) &&
  (!place || coversPlace(route, place)) &&
  (!failure ||
    (isAmong(route.classes, failure.errorClass) &&
      (failure.totalItems === null || failure.failedItems >= route.minItems)));
