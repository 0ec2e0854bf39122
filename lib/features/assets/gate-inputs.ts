import { uniq, uniqBy } from 'es-toolkit';
import { UserError } from '@/lib/base/errors';
import { type Row, sql } from '@/lib/db';
import { allOf, loadRowsWith, query } from '@/lib/db/query';
import { type AssetName, toPlainName } from '@/lib/rules/assets/names';
import type { View } from '@/lib/view/view';
import { loadLinksInto } from './links';
import { type Asset, loadAssetList, loadAssetOutlines } from './states';
import { type Supplied, findSupplies } from './supplies';

export const refuse = (reasons: string[]) =>
  new UserError('conflict', `The inputs are not known to be complete. ${uniq(reasons).join(' ')}`);

function isCalled(asset: AssetName & { id: string }, given: string): boolean {
  const name = given.replace(/[[\]"]/g, '').toLowerCase();
  const prefix = `${asset.database.toLowerCase()}.`;
  const spellings = asset.database && name.startsWith(prefix) ? [name, name.slice(prefix.length)] : [name];
  return (
    asset.id === given ||
    asset.name === given ||
    spellings.some((one) => toPlainName({ ...asset, name: one }) === toPlainName(asset))
  );
}

/** Each name must mean exactly one asset. */
export async function findNamedAssets(view: View, names: string[]): Promise<Asset[]> {
  const all = await loadAssetOutlines(view, allOf());
  const found = names.map((name) => ({ name, assets: all.filter((asset) => isCalled(asset, name)) }));
  const faults = found.flatMap(({ name, assets }) => {
    if (!assets.length) return `Failpath knows no asset called "${name}".`;
    const choices = assets
      .slice(0, 5)
      .map(({ id, kind, store }) => `${id} (${kind}${store && ` in ${store}`})`);
    return assets.length > 1 ? `"${name}" could mean ${choices.join(' or ')}. Ask for one by its id.` : [];
  });
  if (faults.length) throw refuse(faults);
  return loadAssetList(view, uniq(found.flatMap(({ assets }) => assets.map(({ id }) => id))));
}

/** The run that made an asset's latest load, and the topmost one above it. */
async function loadLatestRuns(view: View, { runId }: Asset) {
  const runs = await loadRowsWith(view, 'JudgedRun', 'id', [runId]);
  const topIds = runs.flatMap(({ id, topRunId }) => (id === topRunId ? [] : topRunId));
  return [...runs, ...(await loadRowsWith(view, 'JudgedRun', 'id', topIds))];
}

/** The pipeline of a newer run like the last one, which is going and has not shown its load yet. Rows come late. */
export async function findPendingWriter(view: View, asset: Asset): Promise<string | undefined> {
  for (const { pipelineId, work, startedAt } of await loadLatestRuns(view, asset)) {
    const [going] = await query<Pick<Row.JudgedRun, 'id'>>(
      view,
      sql`SELECT r."id" FROM "JudgedRun" r
          WHERE r."pipelineId" = ${pipelineId} AND r."startedAt" > ${startedAt} AND r."state" = 'running' AND r."work" = ${work} LIMIT 1`,
    );
    if (going) return pipelineId;
  }
}

async function listUpstreamWriters(view: View, assetIds: string[]): Promise<string[]> {
  const visited = new Set(assetIds);
  for (let level = assetIds; level.length;) {
    const inputs = (await loadLinksInto(view, level)).flatMap((link) => link.inputs.map(({ id }) => id));
    level = uniq(inputs).filter((id) => !visited.has(id));
    for (const id of level) visited.add(id);
  }
  return uniq((await loadAssetList(view, [...visited])).flatMap(({ pipelineId }) => pipelineId || []));
}

export async function findAllSupplies(view: View, assets: Asset[]): Promise<Supplied[]> {
  const found = await Promise.all(assets.map((asset) => findSupplies(view, asset)));
  return uniqBy(
    found.flatMap(({ supplies }) => supplies),
    ({ id }) => id,
  );
}

/** The pipelines whose runs could change the answer: those that write the assets or call their writers, and those upstream. */
export async function findBearingPipelines(view: View, supplies: Supplied[]) {
  const runs = await Promise.all(supplies.map((asset) => loadLatestRuns(view, asset)));
  const writerIds = uniq([
    ...supplies.flatMap((asset) => asset.writerIds),
    ...runs.flat().map(({ pipelineId }) => pipelineId),
  ]);
  const upstreamIds = await listUpstreamWriters(
    view,
    supplies.map(({ id }) => id),
  );
  return { writerIds, upstreamIds: upstreamIds.filter((id) => !writerIds.includes(id)) };
}
