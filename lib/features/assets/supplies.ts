import { memoize, uniq } from 'es-toolkit';
import { DAY } from '@/lib/base/days';
import { getFreshness } from '@/lib/features/freshness/freshness';
import { followsSurely } from '@/lib/rules/assets/followers';
import { loadSeenPeriods } from '@/lib/store/loaders/watchlist';
import { type View, getWholeView } from '@/lib/view/view';
import { loadLinksInto } from './links';
import { type Asset, loadAssetList } from './states';

/** A pipeline that has left an asset to others for this long is no longer its writer. */
const RETIRED_AFTER = 35 * DAY;

export type Supplied = Asset & { writerIds: string[] };

/** The assets with loads of their own on which one hangs: itself, or what it reads if it only follows, as a report does. */
export async function findSupplies(view: View, asset: Asset) {
  const supplies: Supplied[] = [];
  const visited = new Set([asset.id]);
  let isTraced = true;
  for (let level = [asset]; level.length;) {
    const links = await loadLinksInto(
      view,
      level.map(({ id }) => id),
    );
    const inputIds = level.flatMap((one) => {
      const own = links.filter(({ assetId }) => assetId === one.id);
      if (!one.follows) {
        const since = (one.loadedAt?.getTime() ?? 0) - RETIRED_AFTER;
        const writers = own.filter(({ lastAt }) => lastAt && lastAt.getTime() > since);
        supplies.push({ ...one, writerIds: uniq(writers.map(({ pipelineId }) => pipelineId)) });
        return [];
      }
      const standing = own.filter(({ pipelineId }) => !pipelineId);
      const inputs = standing.flatMap((link) => link.inputs.map(({ id }) => id));
      isTraced &&= inputs.length > 0 && followsSurely(one.kind, standing);
      return inputs;
    });
    const wanted = uniq(inputIds).filter((id) => !visited.has(id));
    level = await loadAssetList(view, wanted);
    // An input in another workspace may be the one that is late.
    isTraced &&= !view.limit || level.length === wanted.length;
    for (const { id } of level) visited.add(id);
  }
  return { supplies, isTraced: isTraced && supplies.length > 0 };
}

/** Gives when a pipeline was seen in full, and how far its history has been read. */
export function createReadingFinder(own: View) {
  return memoize(async (pipelineId: string) => {
    const view = await getWholeView(own);
    const pipeline = view.pipelines.get(pipelineId);
    const seen = pipeline ? await loadSeenPeriods(view, pipeline) : [];
    const { workspaces } = await getFreshness(view);
    // Files do not say when they were exported, but it was no earlier than the newest run in them.
    const newestAt = workspaces.find(({ workspace }) => workspace === pipeline?.workspace)?.newestAt;
    return { seen, readUntil: seen.at(-1)?.to ?? newestAt?.getTime() ?? 0 };
  });
}
