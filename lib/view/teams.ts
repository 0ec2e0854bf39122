import { type View, getOwnership } from './view';

export const NO_TEAM = '(no team)';

export const getTeam = (view: View, pipelineId: string) => getOwnership(view, pipelineId).team ?? NO_TEAM;

export const listTeams = (view: View) =>
  [...new Set([...view.pipelines.keys()].map((id) => getTeam(view, id)))].sort((a, b) =>
    a.localeCompare(b, 'en'),
  );

export const listWorkspaces = (view: View) =>
  [...new Set([...view.pipelines.values()].flatMap(({ workspace }) => workspace || []))].sort((a, b) =>
    a.localeCompare(b, 'en'),
  );
