import { z } from 'zod';
import { type Scope, scopeOf } from '@/lib/reports/scope';
import { validate } from '@/lib/validate';
import { type View, ownershipOf } from '@/lib/view';

export const NO_TEAM = '(no team)';

const given = z.string().optional();

/** The fields that `teamScopeOf` reads. */
export const TeamScope = z.object({
  from: given.describe('A day such as 2026-03-01.'),
  to: given.describe('The last day, included.'),
  days: z.coerce.number().optional().describe('The length of the period, in place of `from`.'),
  team: given,
  workspace: given,
  pipeline: given.describe('A pipeline id.'),
});

export const teamOf = (view: View, pipelineId: string) => ownershipOf(view, pipelineId).team ?? NO_TEAM;

export const listTeams = (view: View) =>
  [...new Set([...view.pipelines.keys()].map((id) => teamOf(view, id)))].sort((a, b) =>
    a.localeCompare(b, 'en'),
  );

/** A report's scope, narrowed to a `team` if the input names one. */
export function teamScopeOf(view: View, input: unknown): Scope {
  const { team } = validate(TeamScope, input);
  const scope = scopeOf(view, input);
  if (!team) return scope;
  const candidates = scope.pipelineIds ?? [...view.pipelines.keys()];
  return {
    ...scope,
    pipelineIds: candidates.filter((id) => teamOf(view, id).toLowerCase() === team.toLowerCase()),
  };
}
