import { listStepEffects } from '@/lib/rules/effects/steps';
import { loadCurrentPipelines } from './known-pipelines';
import { type View, perView } from '@/lib/view/view';
import { loadCatalogs, loadWorkspaceCatalogs } from '@/lib/store/loaders/catalogs';

const loadWorkspacesOnce = perView(loadWorkspaceCatalogs);

/** A plan asks for one run after another, and they share their workspaces' datasets. */
export const loadPipelineCatalogs = (view: View, pipelineIds: string[]) =>
  loadCatalogs(view, pipelineIds, (workspaces) => loadWorkspacesOnce(view, workspaces));

/** What each step of a pipeline's newest definition does. Null when it has none. */
export async function getStepEffects(view: View, pipelineId: string) {
  const pipeline = (await loadCurrentPipelines(view, [pipelineId])).get(pipelineId);
  return pipeline
    ? listStepEffects({ ...pipeline, catalog: (await loadPipelineCatalogs(view, [pipelineId]))(pipelineId) })
    : null;
}
