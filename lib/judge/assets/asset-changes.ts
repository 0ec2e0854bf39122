// What is read of an asset before it is judged. Judging other assets changes none of it.
import { indexBy } from '@/lib/base/collections';
import { type Row, type Sql, type Tx, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import type { Link } from '@/lib/rules/assets/links';
import { LATEST_ARRIVAL, type Load } from '@/lib/rules/assets/loads';
import { FOREVER, type Period } from '@/lib/rules/assets/periods';
import { RECENT_LOADS } from '@/lib/rules/assets/status';
import { createGroupFinder } from './load-decisions';

/** Gives loads that a statement finds their links, and the groups that people have confirmed. */
export type SelectLoads = (statement: Sql) => Promise<Load[]>;

export const selectPeriods = (tx: Tx, assetId: string, rest: Sql) =>
  query<Period>(tx, sql`SELECT * FROM "AssetPeriod" WHERE "assetId" = ${assetId} AND ${rest}`);

export async function createLoadSelector(tx: Tx, links: Link[]): Promise<SelectLoads> {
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

/** The earlier misses whose gaps the loads from a time on can open or close. */
function loadOpenMisses(selectLoads: SelectLoads, assetId: string, start: Date, loads: Load[]) {
  const since = loads.some(mayMendAny) ? new Date(0) : new Date(start.getTime() - LATEST_ARRIVAL);
  return selectLoads(
    sql`SELECT l.* FROM "AssetPeriod" p CROSS JOIN "Load" l
        WHERE p."assetId" = ${assetId} AND p."until" >= ${start} AND p."state" = 'gaps' AND p."from" < ${start}
          AND (p."until" < ${FOREVER} OR p."from" >= ${since}) AND l."runId" = p."runId" AND l."linkId" = p."linkId"`,
  );
}

const NEWEST_FIRST = sql`ORDER BY "at" DESC, "runId" DESC, "linkId" DESC`;

export interface AssetChange {
  asset: Row.Asset;
  hadPeriods: boolean;
  /** Its periods are made again from this time on. */
  start: Date;
  /** The period that leads up to that. */
  previous?: Period;
  /** Those that the periods are made from. */
  loads: Load[];
  /** Its latest loads, newest first. */
  recent: Load[];
}

export async function readAssetChange(
  tx: Tx,
  selectLoads: SelectLoads,
  { asset, hadPeriods }: Pick<AssetChange, 'asset' | 'hadPeriods'>,
  changedAt: Date,
): Promise<AssetChange> {
  const { id } = asset;
  const findEndingAt = async (time: Date) =>
    (
      await selectPeriods(tx, id, sql`"until" >= ${time} AND "state" <> 'gaps' ORDER BY "until" LIMIT 1`)
    ).find(({ from }) => from < time);
  // The period that was running then may now end at another time.
  const running = hadPeriods ? await findEndingAt(changedAt) : undefined;
  const start = running?.from ?? changedAt;
  const previous = running && (await findEndingAt(start));

  const ofAsset = sql`SELECT * FROM "Load" WHERE "assetId" = ${id}`;
  const changing = await selectLoads(sql`${ofAsset} AND "at" >= ${start} ${NEWEST_FIRST}`);
  const lacking = RECENT_LOADS - changing.length;
  const earlier =
    lacking > 0
      ? await selectLoads(sql`${ofAsset} AND "at" < ${start} ${NEWEST_FIRST} LIMIT ${lacking}`)
      : [];
  const misses = hadPeriods ? await loadOpenMisses(selectLoads, id, start, changing) : [];
  const recent = [...changing.slice(0, RECENT_LOADS), ...earlier];
  return { asset, hadPeriods, start, previous, loads: misses.concat(changing), recent };
}
