import { groupInto } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import type { Load } from '@/lib/rules/assets/loads';
import { type Period, findPeriodAt } from '@/lib/rules/assets/periods';

/** The periods that spoil an asset's inputs after a time, in order. What the asset itself feeds does not count. */
export const loadInputPeriods = (tx: Tx, asset: Row.Asset, inputIds: string[], after: Date) =>
  inChunks(inputIds, (ids) =>
    query<Period>(
      tx,
      sql`SELECT p.* FROM "Asset" a CROSS JOIN "AssetPeriod" p
          WHERE ${isIn(sql`a."id"`, ids)} AND (a."cycle" = '' OR a."cycle" <> ${asset.cycle})
            AND p."assetId" = a."id" AND p."until" > ${after} AND p."state" <> 'gaps' ORDER BY p."from"`,
    ),
  );

/** By run, what its own steps loaded from spoiled input, and what its children spoiled. */
async function loadInnerPeriods(tx: Tx, assetId: string, runIds: string[]) {
  const children = await inChunks(runIds, (ids) =>
    query<{ id: string; parentRunId: string }>(
      tx,
      sql`SELECT "id", "parentRunId" FROM "JudgedRun" WHERE ${isIn(sql`"parentRunId"`, ids)}`,
    ),
  );
  const parents = new Map(children.map(({ id, parentRunId }) => [id, parentRunId]));
  const periods = await inChunks([...runIds, ...parents.keys()], (ids) =>
    query<Period & { step: string }>(
      tx,
      sql`SELECT p.*, l."step" FROM "AssetPeriod" p CROSS JOIN "AssetLink" l
          WHERE ${isIn(sql`p."runId"`, ids)} AND p."state" IN ('stale-input', 'suspect') AND p."assetId" || '' <> ${assetId} AND l."id" = p."linkId"`,
    ),
  );
  return groupInto(
    periods.filter(({ step, state }) => !step || state === 'stale-input'),
    ({ runId, step }) => (step ? runId : parents.get(runId)),
  );
}

/** Gives the function that tells what had spoiled the input of one of these loads when it began. */
export async function createSpoilFinder(tx: Tx, asset: Row.Asset, followedIds: string[], loads: Load[]) {
  const good = loads.filter(({ outcome }) => outcome === 'succeeded');
  const listInputIds = ({ link }: Load) => [...followedIds, ...link.inputs.map(({ id }) => id)];
  const first = good.reduce(
    (time, { startedAt }) => Math.min(time, startedAt.getTime()),
    good[0]?.startedAt.getTime() ?? 0,
  );
  const periods = groupInto(
    await loadInputPeriods(tx, asset, good.flatMap(listInputIds), new Date(first)),
    ({ assetId }) => assetId,
  );
  const inner = await loadInnerPeriods(
    tx,
    asset.id,
    good.flatMap(({ link, runId }) => (link.step ? [] : runId)),
  );
  return (load: Load): Period[] => [
    ...listInputIds(load).flatMap((id) => findPeriodAt(periods.get(id) ?? [], load.startedAt) ?? []),
    ...(load.link.step ? [] : (inner.get(load.runId) ?? [])),
  ];
}
