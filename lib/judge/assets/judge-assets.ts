import { isEqual, pick, xorBy } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { type Row, type Sql, type Tx, sql } from '@/lib/db';
import { execute, inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { type Link, isStanding } from '@/lib/rules/assets/links';
import { LATEST_ARRIVAL, type Load } from '@/lib/rules/assets/loads';
import { FOREVER, type Period, findFirstChange, followInputs, listPeriods } from '@/lib/rules/assets/periods';
import { RECENT_LOADS, getStoredStatus, pickDecidingPeriod } from '@/lib/rules/assets/status';
import { asLinks } from '@/lib/store/loaders/asset-links';
import { markAssets } from '@/lib/store/queues/asset-marks';
import { type Origin, findEarliestDays } from '@/lib/store/queues/pending';
import { applyDecisions, createGroupFinder } from './load-decisions';
import { createSpoilFinder, loadInputPeriods } from './load-inputs';

/** Gives loads that a statement finds their links, and the groups that people have confirmed. */
type SelectLoads = (statement: Sql) => Promise<Load[]>;

const selectPeriods = (tx: Tx, assetId: string, rest: Sql) =>
  query<Period>(tx, sql`SELECT * FROM "AssetPeriod" WHERE "assetId" = ${assetId} AND ${rest}`);

async function createLoadSelector(tx: Tx, links: Link[]): Promise<SelectLoads> {
  const findGroup = await createGroupFinder(tx);
  const linksById = indexBy(links, ({ id }) => id);
  return async (statement) =>
    (await query<Row.Load & Load>(tx, statement)).filter((load) => {
      const link = linksById.get(load.linkId);
      // In place, since an asset may have years of them.
      return (
        link &&
        Object.assign(load, {
          link,
          groupId: findGroup(load.groupId),
          topGroupId: findGroup(load.topGroupId),
        })
      );
    });
}

const mayMendAny = ({ mends, runId, groupId, topRunId, topGroupId }: Load) =>
  !!mends || groupId !== runId || topGroupId !== topRunId;

const NEWEST_FIRST = sql`ORDER BY "at" DESC, "runId" DESC, "linkId" DESC`;

/** The earlier misses whose gaps the loads from a time on can open or close. */
function loadOpenMisses(selectLoads: SelectLoads, assetId: string, start: Date, loads: Load[]) {
  const since = loads.some(mayMendAny) ? new Date(0) : new Date(start.getTime() - LATEST_ARRIVAL);
  return selectLoads(
    sql`SELECT l.* FROM "AssetPeriod" p CROSS JOIN "Load" l
        WHERE p."assetId" = ${assetId} AND p."until" >= ${start} AND p."state" = 'gaps' AND p."from" < ${start}
          AND (p."until" < ${FOREVER} OR p."from" >= ${since}) AND l."runId" = p."runId" AND l."linkId" = p."linkId"`,
  );
}

const keyOf = ({ runId, link }: Load) => runId + link.id;

/** The latest loads, with decisions applied. `changing` are those from `start` on, newest first, and `turns` what became of them. */
async function listRecent(
  tx: Tx,
  selectLoads: SelectLoads,
  assetId: string,
  start: Date,
  changing: Load[],
  turns: Load[],
) {
  const turnOf = indexBy(turns, keyOf);
  const recent = changing.slice(0, RECENT_LOADS).flatMap((load) => turnOf.get(keyOf(load)) ?? []);
  if (changing.length >= RECENT_LOADS) return recent;
  const earlier = await selectLoads(
    sql`SELECT * FROM "Load" WHERE "assetId" = ${assetId} AND "at" < ${start} ${NEWEST_FIRST} LIMIT ${RECENT_LOADS - changing.length}`,
  );
  const needsDecisions = earlier.some(({ occurrenceIds }) => occurrenceIds.length);
  return [...recent, ...(needsDecisions ? await applyDecisions(tx, assetId, earlier) : earlier)];
}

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

async function storeStatus(tx: Tx, selectLoads: SelectLoads, asset: Row.Asset, recent: Load[]) {
  const { id } = asset;
  const [last] = await selectPeriods(tx, id, sql`"state" <> 'gaps' ORDER BY "until" DESC LIMIT 1`);
  const [gap] = await selectPeriods(
    tx,
    id,
    sql`"until" = ${FOREVER} AND "state" = 'gaps' ORDER BY "from", "runId", "linkId" LIMIT 1`,
  );
  const deciding = pickDecidingPeriod(last, gap);
  const [opener] = deciding
    ? await selectLoads(
        sql`SELECT * FROM "Load" WHERE "runId" = ${deciding.runId} AND "linkId" = ${deciding.linkId}`,
      )
    : [];
  const status = getStoredStatus({ recent, last, deciding, opener });
  if (!isEqual(pick(asset, Object.keys(status) as (keyof typeof status)[]), status))
    await upsert(tx, 'Asset', [{ ...asset, ...status }], { key: ['id'] });
}

async function judgeAsset(
  tx: Tx,
  selectLoads: SelectLoads,
  asset: Row.Asset,
  followedIds: string[],
  changedAt: Date,
  origin: Origin,
) {
  const { id } = asset;
  const findEndingAt = async (time: Date) =>
    (
      await selectPeriods(tx, id, sql`"until" >= ${time} AND "state" <> 'gaps' ORDER BY "until" LIMIT 1`)
    ).find(({ from }) => from < time);
  // The period that was running then may now end at another time.
  const start = (await findEndingAt(changedAt))?.from ?? changedAt;
  const previous = start === changedAt ? undefined : await findEndingAt(start);

  const changing = await selectLoads(
    sql`SELECT * FROM "Load" WHERE "assetId" = ${id} AND "at" >= ${start} ${NEWEST_FIRST}`,
  );
  const loads = await applyDecisions(tx, id, [
    ...(await loadOpenMisses(selectLoads, id, start, changing)),
    ...changing,
  ]);
  let periods: Period[];
  if (asset.follows)
    periods = followInputs(id, await loadInputPeriods(tx, asset, followedIds, start), start, previous);
  else {
    const findSpoil = await createSpoilFinder(tx, asset, followedIds, loads);
    periods = listPeriods(
      id,
      loads.map((load) => Object.assign(load, { spoiledBy: findSpoil(load) })),
      start,
      previous,
    );
  }

  const before = await selectPeriods(tx, id, sql`"from" >= ${start}`);
  if (before.length)
    await execute(tx, sql`DELETE FROM "AssetPeriod" WHERE "assetId" = ${id} AND "from" >= ${start}`);
  await upsert(tx, 'AssetPeriod', periods, { key: ['assetId', 'from', 'state', 'runId', 'linkId'] });
  await markReaders(tx, id, before, periods, origin);
  await storeStatus(tx, selectLoads, asset, await listRecent(tx, selectLoads, id, start, changing, loads));
}

/** Works out again when each asset was not whole, from its earliest change on. What changes passes on to its readers. */
export async function judgeAssets(tx: Tx, keys: string[], origin: Origin): Promise<void> {
  const times = findEarliestDays(keys);
  const links = asLinks(await loadRowsWith(tx, 'AssetLink', 'assetId', times.keys()));
  const selectLoads = await createLoadSelector(tx, links);
  const standing = groupInto(links.filter(isStanding), ({ assetId }) => assetId);
  for (const asset of await loadRowsWith(tx, 'Asset', 'id', times.keys())) {
    const followedIds = (standing.get(asset.id) ?? []).flatMap(({ inputs }) => inputs.map(({ id }) => id));
    await judgeAsset(tx, selectLoads, asset, followedIds, new Date(times.get(asset.id) ?? 0), origin);
  }
}
