import { uniq } from 'es-toolkit';
import { loadRowsWith } from '@/lib/db/query';
import { loadPeriods } from '@/lib/features/outages/spoiled-periods';
import { loadSpoiledAssets } from '@/lib/features/assets/states';
import { type View, getPipelineFields } from '@/lib/view/view';
import type { Progress } from './progress';

/** The ticks of the checklist: the pipelines that have left the plan, and that no row of it shows. */
export async function listClosedPipelines(view: View, { subject, members: all, rows }: Progress) {
  // An incident may have been failing, and recovering, for years.
  const since = subject.kind === 'incident' && (all.find(({ isOpen }) => isOpen) ?? all.at(-1))?.failedAt;
  const members = all.filter(({ failedAt }) => !since || failedAt >= since);
  const spoiled = await loadSpoiledAssets(view);
  const stale = (await loadPeriods(view, members)).filter(
    ({ state, runId }) => state === 'stale-input' && runId,
  );
  const runs = await loadRowsWith(
    view,
    'JudgedRun',
    'id',
    stale.map(({ runId }) => runId),
  );
  const pipelineOf = new Map(runs.map(({ id, pipelineId }) => [id, pipelineId]));
  const left = new Set([
    ...[...rows, ...members.filter(({ isOpen }) => isOpen)].map(({ pipelineId }) => pipelineId),
    ...stale.flatMap(({ assetId, runId }) => (spoiled.has(assetId) ? pipelineOf.get(runId) : [])),
  ]);
  return uniq([...members, ...runs].map(({ pipelineId }) => pipelineId))
    .filter((pipelineId) => !left.has(pipelineId))
    .map((pipelineId) => ({
      ...getPipelineFields(view, pipelineId),
      /** A run of it that left the plan with no rerun known. */
      unprovedRunId:
        members.find(
          (one) => one.pipelineId === pipelineId && !['recovered', 'backfilled'].includes(one.state),
        )?.runId ?? null,
    }))
    .sort((a, b) => a.pipeline.localeCompare(b.pipeline, 'en'));
}
