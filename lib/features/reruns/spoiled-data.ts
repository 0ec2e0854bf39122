import { uniq } from 'es-toolkit';
import { ELSEWHERE } from '@/lib/base/elsewhere';
import { loadRowsWith } from '@/lib/db/query';
import { type Asset, loadSpoiledAssets } from '@/lib/features/assets/states';
import type { JudgedRun } from '@/lib/features/runs/judged-runs';
import { type View, getWholeView } from '@/lib/view/view';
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

/** What a run loaded from stale input that nothing has loaded since, and which of its inputs are still not whole. */
export async function findSpoiledData(view: View, run: JudgedRun) {
  // A child in another workspace reads and loads data too.
  const whole = await getWholeView(view);
  const spoiled = await loadSpoiledAssets(whole);
  if (!spoiled.size) return { staleAssets: [], inputsBehind: [] };
  const own = await loadSpoiledAssets(view);
  const listNames = (assets: Asset[]) =>
    uniq(assets.map(({ id }) => own.get(id)?.name ?? ELSEWHERE.data)).sort();
  const { runIds, writes, inputIds } = await loadRunAssets(whole, run);
  const mayBeStale = writes.some((id) => spoiled.get(id)?.trouble === 'stale-input');
  return {
    staleAssets: listNames(mayBeStale ? await loadStaleLoads(whole, ({ runId }) => runIds.has(runId)) : []),
    inputsBehind: listNames(inputIds.flatMap((id) => spoiled.get(id) ?? [])),
  };
}
