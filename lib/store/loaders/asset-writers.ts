import { UserError } from '@/lib/base/errors';
import { type Reader, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { query } from '@/lib/db/query';

/** Whether pipelines load an asset, and none of them is in a workspace of one's own. */
export async function isLoadedByOthers(db: Reader, assetId: string, isOwn: (workspace: string) => boolean) {
  const writers = await query<{ workspace: string }>(
    db,
    sql`SELECT DISTINCT p."workspace" FROM ${whole('AssetLink')} l CROSS JOIN ${whole('Pipeline')} p
        WHERE l."assetId" = ${assetId} AND p."id" = l."pipelineId"`,
  );
  return writers.length > 0 && !writers.some(({ workspace }) => isOwn(workspace));
}

/** A team sees the tables that it reads, but may not say that another team's table is whole, or when it is due. */
export async function isOthersAsset(db: Reader, assetId: string): Promise<boolean> {
  if (!db.limit) return false;
  const own = await query<{ workspace: string }>(db, sql`SELECT DISTINCT "workspace" FROM "Pipeline"`);
  return isLoadedByOthers(db, assetId, (name) => own.some(({ workspace }) => workspace === name));
}

export async function refuseOthersAsset(db: Reader, assetId: string): Promise<void> {
  if (await isOthersAsset(db, assetId))
    throw new UserError(
      'forbidden',
      'A workspace that you cannot see loads this data. Ask its team or an admin.',
    );
}
