import { omit } from 'es-toolkit';
import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { DAY, MINUTE } from '@/lib/base/days';
import type { Db, Reader } from '@/lib/db';
import { UserError } from '@/lib/base/errors';
import { Paging, makePage } from '@/lib/base/paging';
import { pluralise } from '@/lib/base/words';
import type { Severity } from './messages/alert';
import { forgetNotices } from './notices';
import { wakeAlerts } from '@/lib/store/queues/outbox';
import { listChannels } from './channel-store';
import { loadWaiting, readQueuedAlerts } from './queue-alerts';
import { explainWait, findBlockedIds } from './waiting';

const KEPT_DAYS = 90;

export const DELIVERY_STATES = ['waiting', 'sent', 'dropped'] as const;

export const DeliveryAction = z.object({ action: z.enum(['send', 'drop']) });

export const DeliveryFilter = z.object({
  limit: Paging.shape.limit,
  state: z.enum(DELIVERY_STATES).optional(),
  cursor: z.coerce
    .number()
    .int()
    .positive()
    .max(2 ** 31 - 1)
    .optional(),
});

/** Newest first. */
export async function listDeliveries(
  db: Reader,
  { state, cursor, limit }: z.output<typeof DeliveryFilter>,
  now = new Date(),
) {
  const found = await db.client.alertDelivery.findMany({
    where: { state, id: { lt: cursor } },
    orderBy: { id: 'desc' },
    take: limit + 1,
  });
  const pausedIds = (await listChannels(db)).flatMap(({ id, paused }) => (paused ? id : []));
  const blocked = findBlockedIds(await loadWaiting(db, {}));
  const rows = found.map((row) => ({
    ...omit(row, ['groupKey']),
    recipient: row.recipient || null,
    waitsBecause:
      row.state === 'waiting'
        ? explainWait(row, {
            isPaused: pausedIds.includes(row.channelId),
            isBlocked: blocked.has(row.id),
            now,
          })
        : null,
    state: row.state as (typeof DELIVERY_STATES)[number],
    severity: row.severity as Severity,
    dueAt:
      row.state === 'waiting' && !blocked.has(row.id) && !pausedIds.includes(row.channelId)
        ? row.dueAt
        : null,
    alerts: readQueuedAlerts(row).length,
    path: readQueuedAlerts(row)[0]?.link.path ?? '/',
  }));
  return makePage(rows, limit, ({ id }) => String(id));
}
export type Delivery = Awaited<ReturnType<typeof listDeliveries>>['rows'][number];

export const countFailingDeliveries = (db: Reader, createdBefore?: Date) =>
  db.client.alertDelivery.count({
    where: { state: 'waiting', error: { not: null }, createdAt: { lt: createdBefore } },
  });

/** Longer than the longest time for which failures are gathered. */
const STALLED_AFTER = 15 * MINUTE;

/** The ways in which someone may not be hearing of failures. */
export async function getAlertingTrouble(reader: Reader, now: Date) {
  // Any channel may be the one that carries a limited person's alerts, but its name may tell of another team.
  const db = reader.limit?.whole ?? reader;
  const paused = (await listChannels(db)).filter((channel) => channel.paused);
  const since = new Date(now.getTime() - STALLED_AFTER);
  const hasChannel = !!(await db.client.alertChannel.findFirst({ where: { paused: false } }));
  return {
    pausedChannels:
      reader.limit && paused.length ? [pluralise(paused.length, 'channel')] : paused.map(({ name }) => name),
    failing: await countFailingDeliveries(db),
    /** No worker is turning failures into messages. */
    isStalled: hasChannel && !!(await db.client.alertOutbox.findFirst({ where: { at: { lt: since } } })),
  };
}

/** Sends a waiting message now, or gives it up. */
export function changeDelivery(
  db: Db,
  actor: Actor,
  id: number,
  { action }: z.output<typeof DeliveryAction>,
  now: Date,
): Promise<void> {
  return db.write(async (tx) => {
    const delivery = await tx.client.alertDelivery.findFirst({ where: { id, state: 'waiting' } });
    if (!delivery) throw new UserError('conflict', 'That message is no longer waiting.');
    const data =
      action === 'send' ? { dueAt: now } : { state: 'dropped', error: `Dropped by ${actor.name}.` };
    await tx.client.alertDelivery.update({ where: { id }, data });
    // The recipient never heard of these incidents, so their next failure is news.
    if (action === 'drop')
      for (const { topic, type, incidentId, outageId } of readQueuedAlerts(delivery))
        if (type !== 'recovery' && (incidentId || outageId)) await forgetNotices(tx, { ...delivery, topic });
    await recordAudit(tx, actor, `alerts.${action}`, `message ${id}`, delivery.subject);
    await wakeAlerts(tx, now);
  });
}

export const pruneDeliveries = (db: Db, now: Date) =>
  db.write((tx) =>
    tx.client.alertDelivery.deleteMany({
      where: { state: { in: ['sent', 'dropped'] }, dueAt: { lt: new Date(now.getTime() - KEPT_DAYS * DAY) } },
    }),
  );
