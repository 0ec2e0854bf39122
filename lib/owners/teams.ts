import { type View, ownershipOf } from '@/lib/view';

export const NO_TEAM = '(no team)';

export const teamOf = (view: View, pipelineId: string) => ownershipOf(view, pipelineId).team ?? NO_TEAM;

export const listTeams = (view: View) =>
  [...new Set([...view.pipelines.keys()].map((id) => teamOf(view, id)))].sort((a, b) =>
    a.localeCompare(b, 'en'),
  );
