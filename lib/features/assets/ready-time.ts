import { isEqual, pick } from 'es-toolkit';
import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { UserError } from '@/lib/base/errors';
import { describeWeekdays, formatClock } from '@/lib/base/times';
import { WEEKDAYS } from '@/lib/base/words';
import type { Db, Row, Tx } from '@/lib/db';
import { TimeOfDay, Weekday } from '@/lib/rules/facts/schedule';
import { TimeZone } from '@/lib/rules/values/time-options';
import { refuseOthersAsset } from '@/lib/store/loaders/asset-writers';
import { readSettings } from '@/lib/store/loaders/settings';

export type ReadyTime = Omit<Row.ReadyTime, 'weekdays'> & { weekdays: number[] };

export const NewReadyTime = z.object({
  time: TimeOfDay,
  weekdays: z.array(Weekday).min(1, 'choose at least one day').max(7).prefault(WEEKDAYS),
  zone: TimeZone.optional().describe('The team’s, unless given.'),
  withinHours: z
    .number()
    .int()
    .min(1)
    .max(168)
    .default(12)
    .describe('A load counts for this long before it.'),
});

export const describeReadyTime = ({ time, zone, weekdays }: Pick<ReadyTime, 'time' | 'zone' | 'weekdays'>) =>
  `${formatClock(time)} ${zone} ${describeWeekdays(weekdays)}`;

async function findAssetName({ client }: Tx, id: string): Promise<string | undefined> {
  const asset = await client.asset.findUnique({ where: { id } });
  return asset?.name || (await client.pipeline.findUnique({ where: { id: asset?.host ?? '' } }))?.name;
}

/** An asset has one ready-by time. Setting the same one again changes nothing. */
export const setReadyTime = (
  db: Db,
  actor: Actor,
  assetId: string,
  given: z.output<typeof NewReadyTime>,
  now: Date,
): Promise<void> =>
  db.write(async (tx) => {
    const name = await findAssetName(tx, assetId);
    if (!name) throw new UserError('not-found', 'There is no such asset.');
    await refuseOthersAsset(tx, assetId);
    const terms = {
      ...given,
      weekdays: [...new Set(given.weekdays)].sort(),
      zone: given.zone ?? (await readSettings(tx)).timeZone,
    };
    const old = await tx.client.readyTime.findUnique({ where: { assetId } });
    if (old && isEqual(pick(old, ['time', 'weekdays', 'zone', 'withinHours']), terms)) return;
    const row = { ...terms, assetId, declaredBy: actor.name, declaredAt: now };
    await tx.client.readyTime.upsert({ where: { assetId }, create: row, update: row });
    const detail = `${describeReadyTime(terms)}, from a load in the ${terms.withinHours} hours before`;
    await recordAudit(tx, actor, 'ready-by.set', name, detail);
  });

export const removeReadyTime = (db: Db, actor: Actor, assetId: string): Promise<void> =>
  db.write(async (tx) => {
    const old = (await tx.client.readyTime.findUnique({ where: { assetId } })) as ReadyTime | null;
    if (!old) throw new UserError('not-found', 'This asset has no ready-by time.');
    await refuseOthersAsset(tx, assetId);
    await tx.client.readyTime.delete({ where: { assetId } });
    const name = (await findAssetName(tx, assetId)) ?? assetId;
    await recordAudit(tx, actor, 'ready-by.remove', name, describeReadyTime(old));
  });
