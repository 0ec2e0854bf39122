import { isEqual, uniq, uniqBy } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { execute, inChunks, isIn, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import type { Link } from '@/lib/rules/assets/links';
import type { Load } from '@/lib/rules/assets/loads';
import { markAssets, markLineage } from '@/lib/store/queues/asset-marks';
import type { Origin } from '@/lib/store/queues/pending';

export const toLinkRow = ({ id, assetId, pipelineId, step, target, inputs }: Link) => ({
  ...{ id, assetId, pipelineId, step, target, inputs },
  lastAt: null,
});

const keyOf = ({ runId, linkId }: Pick<Row.Load, 'runId' | 'linkId'>) => `${runId}/${linkId}`;

/** Dates the links by their latest loads, and drops those that have none left. Says how many went. */
async function settleLinks(tx: Tx, linkIds: string[]): Promise<number> {
  const dropped = await inChunks(linkIds, async (ids) => {
    // Without the CASE, PostgreSQL expects few loads, and sorts all that the asset has ever had.
    await execute(
      tx,
      sql`UPDATE "AssetLink" SET "lastAt" = (SELECT l."at" FROM "Load" l
            WHERE l."assetId" = "AssetLink"."assetId"
          AND CASE WHEN l."linkId" = "AssetLink"."id" THEN true ELSE false END ORDER BY l."at" DESC LIMIT 1)
          WHERE ${isIn(sql`"id"`, ids)}`,
    );
    return execute(tx, sql`DELETE FROM "AssetLink" WHERE ${isIn(sql`"id"`, ids)} AND "lastAt" IS NULL`);
  });
  return dropped.filter(Boolean).length;
}

/** Puts some loads in the place of others, with their links, and marks the assets that change. */
export async function replaceLoads(
  tx: Tx,
  before: Row.Load[],
  loads: Load[],
  inferredFor: string | null,
  origin: Origin,
): Promise<void> {
  const after = loads.map(({ link, ...load }) => ({
    ...load,
    linkId: link.id,
    assetId: link.assetId,
    inferredFor,
  }));
  const [old, kept] = [indexBy(before, keyOf), indexBy(after, keyOf)];
  const written = [...kept.values()].filter((row) => !isEqual(row, old.get(keyOf(row))));
  const removed = before.filter((row) => !isEqual(row, kept.get(keyOf(row))));
  if (!written.length && !removed.length) return;

  for (const { runId, linkId } of removed.filter((row) => !kept.has(keyOf(row))))
    await execute(tx, sql`DELETE FROM "Load" WHERE "runId" = ${runId} AND "linkId" = ${linkId}`);
  await upsert(tx, 'Load', written, { key: ['runId', 'linkId'] });

  const links = uniqBy(loads, ({ link }) => link.id).map(({ link }) => link);
  const stored = await loadRowsWith(
    tx,
    'AssetLink',
    'id',
    links.map(({ id }) => id),
  );
  const known = new Set(stored.flatMap(({ id, lastAt }) => (lastAt ? id : [])));
  const added = links.filter(({ id }) => !known.has(id));
  await upsert(tx, 'AssetLink', added.map(toLinkRow), { key: ['id'] });
  const dropped = await settleLinks(tx, uniq([...written, ...removed].map(({ linkId }) => linkId)));
  if (added.length || dropped) await markLineage(tx, origin);
  await markAssets(tx, [...written, ...removed], origin);
}
