import { wireRuns } from '@/lib/demo/history';
import { fabricId, resourceIdOf } from '@/lib/demo/ids';
import { wirePipeline } from '@/lib/demo/wire-pipelines';

/** The demo company's workspaces as its services hold them at some time. Tests may change what this gives. */
export const estateOf = (company, asOf = company.now) =>
  company.workspaces.map((workspace) => ({
    name: workspace.name,
    service: workspace.service,
    id: fabricId(workspace.name),
    resourceId: resourceIdOf(workspace),
    pipelines: workspace.pipelines.map((pipeline) => wirePipeline(company, workspace, pipeline)),
    runs: [...wireRuns(company, workspace, { asOf })].filter(({ run }) => run),
  }));
