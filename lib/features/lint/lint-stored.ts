import { LRUCache } from 'lru-cache';
import { listStepEffects } from '@/lib/rules/effects/steps';
import { NO_CATALOG } from '@/lib/rules/facts/effects';
import { hashOf } from '@/lib/base/hash';
import { type CurrentPipeline, loadCurrentPipelines } from '@/lib/features/definitions/known-pipelines';
import { loadPipelineCatalogs } from '@/lib/features/definitions/step-effects';
import type { View } from '@/lib/view/view';
import { lintPipeline } from '@/lib/rules/lint/lint';
import type { Finding } from '@/lib/rules/lint/types';

// The key holds everything that a result depends on, so an entry is never out of date.
const cache = new LRUCache<string, Finding[]>({ max: 5000 });

/** The findings in the newest definitions of some pipelines. One with no definition is left out. */
export async function lintPipelines(view: View, pipelineIds: string[]): Promise<Map<string, Finding[]>> {
  const known = await loadCurrentPipelines(view, pipelineIds);
  const catalogs = await loadPipelineCatalogs(view, pipelineIds);
  const { runbooks } = await view.loadRunbooks();
  const codes = hashOf(runbooks.map(({ errorCode, pipeline }) => [errorCode, pipeline]));

  function findingsIn(pipeline: CurrentPipeline): Finding[] {
    const children = [...pipeline.calls].map(([step, id]) => [step, known.get(id)?.hash]);
    const placed = { ...pipeline, catalog: catalogs(pipeline.id) };
    const effects = placed.catalog === NO_CATALOG ? null : listStepEffects(placed);
    const key = hashOf(pipeline.hash, pipeline.name, children, codes, effects);
    const findings = cache.get(key) ?? lintPipeline(placed, runbooks.length ? runbooks : null);
    cache.set(key, findings);
    return findings;
  }

  return new Map(
    pipelineIds.flatMap((id) => known.get(id) ?? []).map((pipeline) => [pipeline.id, findingsIn(pipeline)]),
  );
}
