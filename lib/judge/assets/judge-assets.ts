import { isEqual, pick, sumBy, xorBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { execute, inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { type NewRow, upsert } from '@/lib/db/upsert';
import { isStanding } from '@/lib/rules/assets/links';
import type { Load } from '@/lib/rules/assets/loads';
import { FOREVER, type Period, findFirstChange, followInputs, listPeriods } from '@/lib/rules/assets/periods';
import { getStoredStatus, pickDecidingPeriod } from '@/lib/rules/assets/status';
import { asLinks } from '@/lib/store/loaders/asset-links';
import { markAssets } from '@/lib/store/queues/asset-marks';
import { type Origin, findEarliestDays } from '@/lib/store/queues/pending';
import {
  type AssetChange,
  type SelectLoads,
  createLoadSelector,
  readAssetChange,
  selectPeriods,
} from './asset-changes';
import { type Decider, createDecider } from './load-decisions';
import { createSpoilFinder, loadInputPeriods } from './load-inputs';

const listPassedOn = (periods: Period[]) =>
  periods.filter(({ runId, state }) => runId && (state === 'stale-input' || state === 'suspect'));

const spoilKey = ({ runId, state, occurrenceIds }: Period) => JSON.stringify([runId, state, occurrenceIds]);

/** Marks the assets that read this one, and the whole runs in which its changed loads were made. */
async function markReaders(tx: Tx, assetId: string, before: Period[], after: Period[], origin: Origin) {
  const at = findFirstChange(before, after);
  if (!at) return;
  const edges = await loadRowsWith(tx, 'AssetEdge', 'fromId', [assetId]);
  const runIds = xorBy(listPassedOn(before), listPassedOn(after), spoilKey).map(({ runId }) => runId);
  const parents = await inChunks(runIds, (ids) =>
    query<{ parentRunId: string | null }>(
      tx,
      sql`SELECT "parentRunId" FROM "JudgedRun" WHERE ${isIn(sql`"id"`, ids)}`,
    ),
  );
  const parentIds = parents.flatMap(({ parentRunId }) => parentRunId ?? []);
  const wholeRuns = await inChunks([...runIds, ...parentIds], (ids) =>
    query<{ assetId: string; at: Date }>(
      tx,
      sql`SELECT l."assetId", l."at" FROM "Load" l CROSS JOIN "AssetLink" k
          WHERE ${isIn(sql`l."runId"`, ids)} AND k."id" = l."linkId" AND k."step" = '' AND l."assetId" || '' <> ${assetId}`,
    ),
  );
  await markAssets(tx, [...edges.map(({ toId }) => ({ assetId: toId, at })), ...wholeRuns], origin);
}

/** Makes an asset's periods again, and gives the new ones. */
async function storePeriods(
  tx: Tx,
  change: AssetChange,
  decide: Decider,
  followedIds: string[],
  origin: Origin,
) {
  const { asset, start, previous, hadPeriods } = change;
  const { id } = asset;
  let periods: Period[];
  if (asset.follows)
    periods = followInputs(id, await loadInputPeriods(tx, asset, followedIds, start), start, previous);
  else {
    const loads = decide(change.loads);
    const findSpoil = await createSpoilFinder(tx, asset, followedIds, loads);
    periods = listPeriods(
      id,
      loads.map((load) => Object.assign(load, { spoiledBy: findSpoil(load) })),
      start,
      previous,
    );
  }

  const before = hadPeriods ? await selectPeriods(tx, id, sql`"from" >= ${start}`) : [];
  if (before.length)
    await execute(tx, sql`DELETE FROM "AssetPeriod" WHERE "assetId" = ${id} AND "from" >= ${start}`);
  await upsert(tx, 'AssetPeriod', periods, { key: ['assetId', 'from', 'state', 'runId', 'linkId'] });
  await markReaders(tx, id, before, periods, origin);
  return periods;
}

/** Its latest period that spoils, and its first open gap. */
async function findTellingPeriods(tx: Tx, { asset: { id }, hadPeriods }: AssetChange, fresh: Period[]) {
  if (!hadPeriods)
    return {
      last: fresh.findLast(({ state }) => state !== 'gaps'),
      gap: fresh.find(({ state, until }) => state === 'gaps' && until >= FOREVER),
    };
  const [last] = await selectPeriods(tx, id, sql`"state" <> 'gaps' ORDER BY "until" DESC LIMIT 1`);
  const [gap] = await selectPeriods(
    tx,
    id,
    sql`"until" = ${FOREVER} AND "state" = 'gaps' ORDER BY "from", "runId", "linkId" LIMIT 1`,
  );
  return { last, gap };
}

interface Batch {
  selectLoads: SelectLoads;
  listFollowedIds(assetId: string): string[];
  origin: Origin;
}

async function judgeChanges(tx: Tx, changes: AssetChange[], { selectLoads, listFollowedIds, origin }: Batch) {
  // Only a load with a failure behind it can change in a way that the status shows.
  const hasCauses = ({ occurrenceIds }: Load) => occurrenceIds.length > 0;
  const decide = await createDecider(
    tx,
    changes.flatMap(({ loads, recent }) => loads.concat(recent.filter(hasCauses))),
  );
  const changed: NewRow<'Asset'>[] = [];
  for (const change of changes) {
    const { asset } = change;
    const periods = await storePeriods(tx, change, decide, listFollowedIds(asset.id), origin);
    const { last, gap } = await findTellingPeriods(tx, change, periods);
    const deciding = pickDecidingPeriod(last, gap);
    const [opener] = deciding
      ? await selectLoads(
          sql`SELECT * FROM "Load" WHERE "runId" = ${deciding.runId} AND "linkId" = ${deciding.linkId}`,
        )
      : [];
    const recent = change.recent.flatMap((load): Load[] => (hasCauses(load) ? decide([load]) : [load]));
    const status = getStoredStatus({ recent, last, deciding, opener });
    if (!isEqual(pick(asset, Object.keys(status) as (keyof typeof status)[]), status))
      changed.push({ ...asset, ...status });
  }
  await upsert(tx, 'Asset', changed, { key: ['id'] });
}

/** Assets are judged together until they have this many loads, which are all in memory. */
const LOADS_AT_ONCE = 2000;

/** Works out again when each asset was not whole, from its earliest change on. What changes passes on to its readers. */
export async function judgeAssets(tx: Tx, keys: string[], origin: Origin): Promise<void> {
  const times = findEarliestDays(keys);
  const links = asLinks(await loadRowsWith(tx, 'AssetLink', 'assetId', times.keys()));
  const standing = groupInto(links.filter(isStanding), ({ assetId }) => assetId);
  const batch: Batch = {
    selectLoads: await createLoadSelector(tx, links),
    listFollowedIds: (assetId) =>
      (standing.get(assetId) ?? []).flatMap(({ inputs }) => inputs.map(({ id }) => id)),
    origin,
  };
  const assets = await query<Row.Asset & { period: number | null }>(
    tx,
    sql`SELECT a.*, (SELECT 1 FROM "AssetPeriod" p WHERE p."assetId" = a."id" LIMIT 1) AS "period"
        FROM "Asset" a WHERE ${isIn(sql`a."id"`, [...times.keys()])}`,
  );
  const changes: AssetChange[] = [];
  for (const { period, ...asset } of assets) {
    const changedAt = new Date(times.get(asset.id) ?? 0);
    changes.push(await readAssetChange(tx, batch.selectLoads, { asset, hadPeriods: !!period }, changedAt));
    if (sumBy(changes, ({ loads }) => loads.length) >= LOADS_AT_ONCE)
      await judgeChanges(tx, changes.splice(0), batch);
  }
  await judgeChanges(tx, changes, batch);
}
