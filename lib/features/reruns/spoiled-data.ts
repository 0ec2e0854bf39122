import { uniq } from 'es-toolkit';
import { loadRowsWith } from '@/lib/db/query';
import { type Asset, loadSpoiledAssets } from '@/lib/features/assets/states';
import type { JudgedRun } from '@/lib/features/runs/judged-runs';
import type { View } from '@/lib/view/view';
import { loadRunAssets } from './run-assets';

/** The chosen assets whose latest load was made from stale input. */
export async function loadStaleLoads(view: View, isChosen: (asset: Asset) => boolean): Promise<Asset[]> {
  const stale = [...(await loadSpoiledAssets(view)).values()].filter(
    (asset) => asset.state === 'stale-input' && !asset.follows && isChosen(asset),
  );
  // A whole pipeline is also stale when one of its tables is, and then the table names the run.
  const pipelines = stale.filter(({ kind }) => kind === 'pipeline');
  const edges = await loadRowsWith(
    view,
    'AssetEdge',
    'fromId',
    pipelines.flatMap(({ inputIds }) => inputIds),
  );
  return stale.filter(
    ({ id, kind, inputIds }) =>
      kind !== 'pipeline' || edges.some(({ fromId, toId }) => toId === id && inputIds.includes(fromId)),
  );
}

const listNames = (assets: { name: string }[]) => uniq(assets.map(({ name }) => name)).sort();

/** What a run loaded from stale input that nothing has loaded since, and which of its inputs are still not whole. */
export async function findSpoiledData(view: View, run: JudgedRun) {
  const spoiled = await loadSpoiledAssets(view);
  if (!spoiled.size) return { staleAssets: [], inputsBehind: [] };
  const { runIds, writes, inputIds } = await loadRunAssets(view, run);
  const mayBeStale = writes.some((id) => spoiled.get(id)?.trouble === 'stale-input');
  return {
    staleAssets: listNames(mayBeStale ? await loadStaleLoads(view, ({ runId }) => runIds.has(runId)) : []),
    inputsBehind: listNames(inputIds.flatMap((id) => spoiled.get(id) ?? [])),
  };
}
