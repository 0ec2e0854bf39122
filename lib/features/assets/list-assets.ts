import { countBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { groupInto } from '@/lib/base/collections';
import { sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { Paging, slicePage } from '@/lib/base/paging';
import { ASSET_KINDS } from '@/lib/rules/assets/names';
import { ASSET_STATES } from '@/lib/rules/assets/status';
import { findPipelinesInScope } from '@/lib/view/scope';
import { type View, getPipelineFields } from '@/lib/view/view';
import { explainAssets } from './explain';
import { type Direction, loadLineage, walkLineage } from './lineage';
import { loadLinksFrom, loadLinksInto } from './links';
import { type Asset, compareAssets, loadAssetList, loadAssetOutlines } from './states';

export const AssetFilter = Paging.extend({
  q: z.string().optional().describe('Text in the name or the store.'),
  state: z.enum(ASSET_STATES).optional(),
  kind: z.enum(ASSET_KINDS).optional().describe('"pipeline" gives one row for all that each pipeline loads.'),
  team: z.string().optional(),
  workspace: z.string().optional(),
  pipeline: z.string().optional().describe('The id of a pipeline that writes it.'),
  upstream: z.string().optional().describe('The id of an asset: only what feeds it, however far.'),
  downstream: z.string().optional().describe('The id of an asset: only what it feeds, however far.'),
});
export type AssetFilter = z.infer<typeof AssetFilter>;

/** What some pipelines write, and the reports that read those pipelines. */
async function findWrittenBy(view: View, pipelineIds: string[]): Promise<Set<string>> {
  const found = await inChunks(pipelineIds, (ids) =>
    query<{ id: string }>(
      view,
      sql`SELECT l."assetId" AS "id" FROM "AssetLink" l WHERE ${isIn(sql`l."pipelineId"`, ids)}
          UNION SELECT a."id" FROM "AssetLink" l CROSS JOIN "AssetEdge" e CROSS JOIN "Asset" a
            WHERE ${isIn(sql`l."pipelineId"`, ids)} AND e."fromId" = l."assetId" AND a."id" = e."toId" AND a."follows"`,
    ),
  );
  return new Set(found.map(({ id }) => id));
}

/** In no order. */
export async function findAssetOutlines(
  view: View,
  { q = '', kind, state, upstream, downstream, ...place }: Partial<AssetFilter>,
) {
  const pipelineIds = findPipelinesInScope(view, place);
  const written = pipelineIds && (await findWrittenBy(view, pipelineIds));
  const walk = async (direction: Direction, id?: string) =>
    id && new Set(walkLineage(await loadLineage(view, direction, [id]), [id]));
  const [above, below] = [await walk('upstream', upstream), await walk('downstream', downstream)];
  const text = q
    .toLowerCase()
    .replace(/[[\]"]/g, '')
    .trim();
  return (await loadAssetOutlines(view, kind ? sql`a."kind" = ${kind}` : sql`a."kind" <> 'pipeline'`)).filter(
    (asset) =>
      (!state || asset.state === state) &&
      (!written || written.has(asset.id)) &&
      (!above || above.has(asset.id)) &&
      (!below || below.has(asset.id)) &&
      (!text || `${asset.name}\n${asset.store}`.toLowerCase().includes(text)),
  );
}

const loadWhole = (view: View, outlines: { id: string }[]) =>
  loadAssetList(
    view,
    outlines.map(({ id }) => id),
  );

/** Worst first. */
export const findAssets = async (view: View, filter: Partial<AssetFilter>): Promise<Asset[]> =>
  loadWhole(view, (await findAssetOutlines(view, filter)).sort(compareAssets));

/** With the pipelines that write and read each. */
export async function describeAssets(view: View, assets: Asset[]) {
  const ids = assets.map(({ id }) => id);
  const writers = groupInto(await loadLinksInto(view, ids), ({ assetId }) => assetId);
  const readers = groupInto(
    (await loadLinksFrom(view, ids)).flatMap(({ pipelineId, inputs }) =>
      inputs.map(({ id }) => ({ id, pipelineId })),
    ),
    ({ id }) => id,
  );
  const namePipelines = (links: { pipelineId: string }[] = []) =>
    uniq(
      links.flatMap(({ pipelineId }) => (pipelineId ? getPipelineFields(view, pipelineId).pipeline : [])),
    ).sort();
  return (await explainAssets(view, assets)).map((asset) => ({
    ...asset,
    writers: namePipelines(writers.get(asset.id)),
    readers: namePipelines(readers.get(asset.id)),
  }));
}

/** `counts` gives how many are in each state, whichever state is asked for. */
export async function listAssets(view: View, filter: AssetFilter) {
  const found = await findAssetOutlines(view, { ...filter, state: undefined });
  const wanted = found.filter(({ state }) => state === (filter.state ?? state)).sort(compareAssets);
  // A caller may sort by any field.
  const { rows, ...page } = slicePage(
    filter.sort ? await loadWhole(view, wanted) : wanted,
    filter,
    ({ id }) => id,
  );
  const counts = countBy(found, ({ state }) => state);
  return { ...page, rows: await describeAssets(view, await loadWhole(view, rows)), counts };
}
