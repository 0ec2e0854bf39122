import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { UserError } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';
import type { Db } from '@/lib/db';
import { writeAndJudge } from '@/lib/judge/judge';
import { refuseOthersAsset, refuseOthersTrouble } from '@/lib/store/loaders/asset-writers';
import { markWholeAssets } from '@/lib/store/queues/asset-marks';

export const Backfill = z.object({
  backfilled: z.boolean().default(true).describe('False takes back the latest mark.'),
  note: z.string().trim().max(1000).default('').transform(redactText),
});

/** A person's word that an asset is whole as of now, however it got there. */
export function markBackfilled(
  db: Db,
  actor: Actor,
  assetId: string,
  { backfilled, note }: z.infer<typeof Backfill>,
  now: Date,
): Promise<void> {
  return writeAndJudge(db, async (tx) => {
    const { asset: assets, assetBackfill, pipeline } = tx.client;
    const asset = await assets.findUnique({ where: { id: assetId } });
    if (!asset) throw new UserError('not-found', 'There is no such asset.');
    await refuseOthersAsset(tx, assetId);
    if (backfilled) await refuseOthersTrouble(tx, assetId);
    if (asset.follows)
      throw new UserError(
        'conflict',
        `${asset.name} has no loads of its own. Mark the assets that it reads.`,
      );
    const latest = await assetBackfill.findFirst({ where: { assetId }, orderBy: { id: 'desc' } });
    if (backfilled) await assetBackfill.create({ data: { assetId, note, markedBy: actor.name, at: now } });
    else if (latest) await assetBackfill.delete({ where: { id: latest.id } });
    else throw new UserError('conflict', 'It is not marked as backfilled.');
    await markWholeAssets(tx, [assetId], 'backfill');
    const name = asset.name || ((await pipeline.findUnique({ where: { id: asset.host } }))?.name ?? '');
    await recordAudit(tx, actor, backfilled ? 'asset.backfill' : 'asset.unmark', name, note);
  });
}
