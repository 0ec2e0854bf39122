import { UserError } from '@/lib/base/errors';
import { type Reader, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { query } from '@/lib/db/query';
import { FOREVER } from '@/lib/rules/assets/periods';

/** Whether pipelines load an asset, and none of them is in a workspace of one's own. */
export async function isLoadedByOthers(db: Reader, assetId: string, isOwn: (workspace: string) => boolean) {
  const writers = await query<{ workspace: string }>(
    db,
    sql`SELECT DISTINCT p."workspace" FROM ${whole('AssetLink')} l CROSS JOIN ${whole('Pipeline')} p
        WHERE l."assetId" = ${assetId} AND p."id" = l."pipelineId"`,
  );
  return writers.length > 0 && !writers.some(({ workspace }) => isOwn(workspace));
}

/** The links by which pipelines and reported jobs load an asset. A hidden job's name is masked, which tells it apart. */
const listWriters = (db: Reader, assetId: string) =>
  query<{ id: string; own: number }>(
    db,
    sql`SELECT l."id", CASE WHEN EXISTS (SELECT 1 FROM "Pipeline" p WHERE p."id" = l."pipelineId")
          OR l."pipelineId" = '' AND EXISTS (SELECT 1 FROM "AssetLink" seen WHERE seen."id" = l."id" AND seen."step" = l."step")
          THEN 1 ELSE 0 END AS "own"
        FROM ${whole('AssetLink')} l WHERE l."assetId" = ${assetId} AND (l."pipelineId" <> '' OR l."step" <> '')`,
  );

/** A team sees the tables that it reads, but may not say that another team's table is whole, or when it is due. */
export async function isOthersAsset(db: Reader, assetId: string): Promise<boolean> {
  const writers = db.limit ? await listWriters(db, assetId) : [];
  return writers.length > 0 && !writers.some(({ own }) => own);
}

export async function refuseOthersAsset(db: Reader, assetId: string): Promise<void> {
  if (await isOthersAsset(db, assetId))
    throw new UserError(
      'forbidden',
      'A workspace that you cannot see loads this data. Ask its team or an admin.',
    );
}

/** A backfill settles every load that an asset lacks, and two teams may both load it. */
export async function refuseOthersTrouble(db: Reader, assetId: string): Promise<void> {
  if (!db.limit) return;
  const others = new Set((await listWriters(db, assetId)).flatMap(({ id, own }) => (own ? [] : id)));
  const open = await query<{ linkId: string }>(
    db,
    sql`SELECT DISTINCT "linkId" FROM "AssetPeriod" WHERE "assetId" = ${assetId} AND "until" >= ${FOREVER}`,
  );
  if (open.some(({ linkId }) => others.has(linkId)))
    throw new UserError(
      'forbidden',
      'A load in a workspace that you cannot see has left this data incomplete. Ask its team or an admin.',
    );
}
