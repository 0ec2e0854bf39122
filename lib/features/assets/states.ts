import { pick } from 'es-toolkit';
import { chunk } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { HOUR } from '@/lib/base/days';
import { type Row, type Sql, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { loadAges } from '@/lib/features/freshness/freshness';
import { createUnjudgedTest } from '@/lib/features/freshness/set-aside';
import { followsSurely } from '@/lib/rules/assets/followers';
import { type AssetKind, type AssetName, describeStore, isStored } from '@/lib/rules/assets/names';
import { SPOILING } from '@/lib/rules/assets/periods';
import {
  ASSET_STATES,
  type AssetDoubt,
  type AssetState,
  type StoredStatus,
  findAssetDoubt,
} from '@/lib/rules/assets/status';
import { type StoredLink, asLinks } from '@/lib/store/loaders/asset-links';
import { type View, getPipelineFields, getWholeView, perView } from '@/lib/view/view';

export type StoredAsset = AssetName & StoredStatus & Pick<Row.Asset, 'id' | 'follows'>;

/** An asset as it stands now. `doubt` says why its state is `unknown`. */
export interface Asset extends StoredAsset {
  state: AssetState;
  doubt: AssetDoubt | null;
  /** Its server and database, in words. For a pipeline, its workspace. */
  store: string;
}

/** People meet a report before a table. */
const KIND_ORDER: AssetKind[] = ['report', 'model', 'table', 'folder', 'store', 'pipeline'];

/** Worst first. */
export const compareAssets = (a: Omit<ReachedAsset, 'store'>, b: Omit<ReachedAsset, 'store'>) =>
  (a.state !== b.state && ASSET_STATES.indexOf(a.state) - ASSET_STATES.indexOf(b.state)) ||
  (a.kind !== b.kind && KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind)) ||
  (a.name === b.name ? (a.id < b.id ? -1 : 1) : a.name < b.name ? -1 : 1);

/** An asset as other pages name it. */
export type ReachedAsset = Pick<Asset, 'id' | 'name' | 'kind' | 'store' | 'state'>;

/** Worst first, and each once. */
export const listReached = (assets: Map<string, Asset>, ids: Iterable<string>): ReachedAsset[] =>
  [...new Set(ids)]
    .flatMap((id) => assets.get(id) ?? [])
    .sort(compareAssets)
    .map(({ id, name, kind, store, state }) => ({ id, name, kind, store, state }));

/** A pipeline's own asset goes by the pipeline's name. */
export function getAssetLabel(view: View, asset: AssetName): { name: string; store: string } {
  if (asset.kind !== 'pipeline')
    return { name: asset.name, store: isStored(asset.kind) ? describeStore(asset) : '' };
  const { pipeline, workspace } = getPipelineFields(view, asset.host);
  return { name: pipeline, store: workspace };
}

type Standing = Pick<
  StoredAsset,
  'trouble' | 'outcome' | 'checked' | 'pipelineId' | 'loadedAt' | 'expiresAt'
>;

/** A table in a lakehouse is known by the lakehouse's id, until Fabric gives its name. */
const createLabeller = perView(async (view: View) => {
  const stores = await query<AssetName>(view, sql`SELECT "host", "name" FROM "Asset" WHERE "kind" = 'store'`);
  const storeNames = new Map(stores.map(({ host, name }) => [host, name]));
  return (asset: AssetName) => {
    const host = isStored(asset.kind) && storeNames.get(asset.host);
    return getAssetLabel(view, host ? { ...asset, host } : asset);
  };
});

/** Gives what stands between an asset with no trouble and `current`. */
const createDoubtFinder = perView(async (view: View) => {
  // A table that a team reads is as fresh as the workspace that loads it.
  const whole = await getWholeView(view);
  const { workspaces } = await loadAges(whole);
  const watched = new Set(
    workspaces.flatMap(({ workspace, stale, retired }) => (stale || retired ? [] : workspace)),
  );

  /** No source shows that a job which only sends events has been quiet. Its rhythm must, or else the clock. */
  const isFresh = ({ pipelineId, loadedAt, expiresAt }: Standing) =>
    pipelineId
      ? watched.has(whole.pipelines.get(pipelineId)?.workspace ?? '')
      : !!expiresAt || view.now.getTime() - Number(loadedAt) <= view.settings.staleAfterHours * HOUR;

  const isUnjudged = await createUnjudgedTest(view);
  return (row: Standing & { id?: string }): AssetDoubt | null =>
    row.id && isUnjudged(row.id) ? 'not-judged' : findAssetDoubt(row, view.now, isFresh(row));
});

/** Applies the clock and the age of the sources to stored assets, in place. */
async function readAssets<Stored extends AssetName & Standing>(view: View, rows: Stored[]) {
  if (!rows.length) return [];
  const getLabel = await createLabeller(view);
  const findDoubt = rows.every(({ trouble }) => trouble) ? () => null : await createDoubtFinder(view);
  return rows.map((row) => {
    const doubt = row.trouble ? null : findDoubt(row);
    const state: AssetState = row.trouble || (doubt ? 'unknown' : 'current');
    const { name, store } = getLabel(row);
    return Object.assign(row, { name, store, state, doubt });
  });
}

const isFollowing = ({ follows, trouble }: Pick<StoredAsset, 'follows' | 'trouble'>) => follows && !trouble;

/** These assets, and all the inputs on which those with no loads of their own hang. */
async function loadWithInputs(view: View, ids: Iterable<string>) {
  const stored = new Map<string, StoredAsset>();
  const links: StoredLink[] = [];
  for (let wanted = [...ids]; wanted.length;) {
    const rows = (await loadRowsWith(view, 'Asset', 'id', wanted)) as StoredAsset[];
    for (const row of rows) stored.set(row.id, row);
    const followerIds = rows.filter(isFollowing).map(({ id }) => id);
    const standing = asLinks(await loadRowsWith(view, 'AssetLink', 'assetId', followerIds)).filter(
      ({ pipelineId, step }) => !pipelineId && !step,
    );
    for (const link of standing) links.push(link);
    wanted = standing.flatMap(({ inputs }) => inputs.flatMap(({ id }) => (stored.has(id) ? [] : id)));
  }
  return { stored, standing: groupInto(links, ({ assetId }) => assetId) };
}

/** Some assets as they stand now, by id. It may hold others that they hang on. */
export async function loadAssets(view: View, ids: Iterable<string>): Promise<Map<string, Asset>> {
  const { stored, standing } = await loadWithInputs(view, ids);
  const assets = new Map<string, Asset>();
  if (!stored.size) return assets;
  const read = indexBy(await readAssets(view, [...stored.values()]), ({ id }) => id);
  const followerIds = [...stored.values()].filter(isFollowing).map(({ id }) => id);
  // Some of their inputs may be hidden, and those count too.
  const inWhole = view.limit && (await loadAssets(await getWholeView(view), followerIds));

  function followInputs({ id, kind }: StoredAsset): Partial<Asset> {
    const judged = inWhole?.get(id);
    if (judged) return pick(judged, ['state', 'doubt', 'occurrenceIds', 'inputIds']);
    const links = standing.get(id) ?? [];
    const inputs = links.flatMap((link) => link.inputs.flatMap((input) => judge(input.id) ?? []));
    const gapped = inputs.filter(({ state }) => state === 'gaps');
    const occurrenceIds = gapped.flatMap((input) => input.occurrenceIds);
    if (gapped.length)
      return { state: 'gaps', doubt: null, occurrenceIds, inputIds: gapped.map((input) => input.id) };
    if (!inputs.length || !followsSurely(kind, links) || assets.get(id)?.doubt === 'not-judged') return {};
    const inputIds = inputs.flatMap((input) => (input.state === 'current' ? [] : input.id));
    return inputIds.length ? { doubt: 'input-unknown', inputIds } : { state: 'current', doubt: null };
  }

  function judge(id: string): Asset | undefined {
    const [known, asset] = [assets.get(id), read.get(id)];
    if (known || !asset) return known;
    // Before its inputs, in case they lead back to it.
    assets.set(id, asset);
    return isFollowing(asset) ? Object.assign(asset, followInputs(asset)) : asset;
  }

  for (const id of [...stored.keys()].sort()) judge(id);
  // Of assets that follow each other, one was judged before its input, and so may have missed a gap.
  for (let isSettled = false; !isSettled;) {
    isSettled = true;
    for (const asset of assets.values()) {
      const followed = isFollowing(asset) && asset.state !== 'gaps' && followInputs(asset);
      if (!followed || followed.state !== 'gaps') continue;
      Object.assign(asset, followed);
      isSettled = false;
    }
  }
  return assets;
}

/** Some assets by id, for where their states do not matter. */
export async function loadAssetNames(view: View, ids: Iterable<string>) {
  const getLabel = await createLabeller(view);
  const rows = await inChunks(ids, (some) =>
    query<AssetName & Pick<StoredAsset, 'id' | 'pipelineId'>>(
      view,
      sql`SELECT "id", "kind", "host", "database", "name", "pipelineId" FROM "Asset" WHERE ${isIn(sql`"id"`, some)}`,
    ),
  );
  return new Map(rows.map((row) => [row.id, Object.assign(row, getLabel(row))]));
}

/** Those that exist, in the order given. */
export async function loadAssetList(view: View, ids: string[]): Promise<Asset[]> {
  const assets = await loadAssets(view, ids);
  return ids.flatMap((id) => assets.get(id) ?? []);
}

/** The assets that spoil whatever is loaded from them now, by id. */
export const loadSpoiledAssets = perView(async (view: View): Promise<Map<string, Asset>> => {
  const rows = (await loadRowsWith(view, 'Asset', 'trouble', SPOILING)) as StoredAsset[];
  return indexBy(await readAssets(view, rows), ({ id }) => id);
});

const SEPARATOR = '\x1f';

/** Assets that share a store and all that their state hangs on. `members` has the id and the name of each. */
interface Alike extends AssetName, Omit<Standing, 'loadedAt' | 'expiresAt'> {
  members: string;
  loadedAt: Date | string | null;
  expiresAt: Date | string | null;
}

/** Enough of each asset `a` that meets a condition to filter, count and rank it. A loop's tables are alike, so they are read as one row. */
export async function loadAssetOutlines(view: View, condition: Sql): Promise<(ReachedAsset & AssetName)[]> {
  const groups = await query<Alike>(
    view,
    sql`SELECT a."kind", a."host", a."database", a."trouble", a."outcome", a."checked", a."pipelineId", '' AS "name",
          MIN(a."expiresAt") AS "expiresAt", MIN(a."loadedAt") AS "loadedAt",
          string_agg(a."id" || ${SEPARATOR} || REPLACE(a."name", ${SEPARATOR}, ' '), ${SEPARATOR}) AS "members"
        FROM "Asset" a WHERE ${condition}
        GROUP BY 1, 2, 3, 4, 5, 6, 7, a."expiresAt" < ${view.now}, CASE WHEN a."pipelineId" = '' THEN a."loadedAt" END`,
  );
  const followers = await query<{ id: string }>(
    view,
    sql`SELECT DISTINCT a."id" FROM "AssetLink" l CROSS JOIN "Asset" a
        WHERE l."pipelineId" = '' AND l."step" = '' AND a."id" = l."assetId" AND a."follows" AND ${condition}`,
  );
  const judged = await loadAssets(
    view,
    followers.map(({ id }) => id),
  );
  const isUnjudged = await createUnjudgedTest(view);
  const toDate = (time: Alike['loadedAt']) => (time ? new Date(time) : null);
  const dated = groups.map((group) =>
    Object.assign(group, { loadedAt: toDate(group.loadedAt), expiresAt: toDate(group.expiresAt) }),
  );
  return (await readAssets(view, dated)).flatMap(
    ({ kind, host, database, name: pipeline, store, state, members }) =>
      chunk(members.split(SEPARATOR), 2).map(
        ([id = '', name = '']) =>
          judged.get(id) ?? {
            id,
            kind,
            host,
            database,
            name: pipeline || name,
            store,
            state: state === 'current' && isUnjudged(id) ? 'unknown' : state,
          },
      ),
  );
}
