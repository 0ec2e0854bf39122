import { minBy, partition } from 'es-toolkit';
import { MINUTE } from '@/lib/base/days';
import type { Db, Tx } from '@/lib/db';
import { hashOf } from '@/lib/base/hash';
import { openView } from '@/lib/view/view';
import { loadCurrentIncidentIds, forgetNotices, loadSilenced } from './notices';
import { getChannelKind, showChannel } from './channel-store';
import { withdrawEscalations } from './escalate';
import { confirmEvent } from './pages';
import type { Alert } from './messages/alert';
import { keepAlerts, loadWaiting, readQueuedAlerts, toContentColumns } from './queue-alerts';
import { readdressDeliveries } from './readdress';
import { sendMessage } from './send-message';
import { findBlockedIds } from './waiting';

/** 15 seconds, doubling up to half an hour. A message is never given up. */
export const getBackOffMs = (attempts: number) => Math.min(15_000 * 2 ** (attempts - 1), 30 * MINUTE);

const listIncidentIds = ({ incidentId, incidentIds = [] }: Alert) =>
  incidentId ? [incidentId] : incidentIds;

/** Counts a try, after which no alert can join the message. What was silenced while it waited is left out. */
async function beginTry(tx: Tx, id: number, now: Date) {
  const { alertDelivery } = tx.client;
  await withdrawEscalations(tx, id, now);
  const delivery = await alertDelivery.findFirst({ where: { id, state: 'waiting' } });
  if (!delivery) return null;
  const view = await openView(tx, now);
  const told = readQueuedAlerts(delivery).flatMap(listIncidentIds);
  const current = await loadCurrentIncidentIds(tx, told);
  const isSilenced = await loadSilenced(view, told.map(current));
  const [silenced, alerts] = partition(readQueuedAlerts(delivery), (alert) => {
    const ids = alert.action || (alert.outageId && alert.type === 'recovery') ? [] : listIncidentIds(alert);
    return ids.length > 0 && ids.every((one) => isSilenced(current(one)));
  });
  for (const { topic } of silenced) await forgetNotices(tx, { ...delivery, topic });
  if (alerts.length)
    return alertDelivery.update({
      where: { id },
      data: { ...toContentColumns(alerts), attempts: { increment: 1 } },
    });
  await keepAlerts(tx, id, [], 'Accepted or snoozed before it was sent.');
  return null;
}

async function loadSendable(db: Db, channelId: number) {
  const waiting = await loadWaiting(db, { channelId });
  const blocked = findBlockedIds(waiting);
  return waiting.filter(({ id }) => !blocked.has(id));
}

/**
 * Sends a channel's messages that are due, oldest first but new ones before retries, and returns when the next is.
 * Each stays waiting until its receiver has taken it, so a crash can repeat a message but not lose one.
 */
export async function deliverAlerts(db: Db, channelId: number, clock: () => Date): Promise<Date | void> {
  await readdressDeliveries(db, channelId, clock());
  const due = (await loadSendable(db, channelId)).filter(({ dueAt }) => dueAt <= clock());
  // After 20 the job goes to the back of the queue, for a dead receiver can take many seconds over each.
  for (const waiting of due.toSorted((a, b) => Number(!!a.error) - Number(!!b.error)).slice(0, 20)) {
    const { id } = waiting;
    const channel = await db.client.alertChannel.findFirst({ where: { id: channelId, paused: false } });
    if (!channel) return;
    if (getChannelKind(channel).pages && !(await confirmEvent(db, showChannel(channel), waiting, clock())))
      continue;
    const delivery = await db.write((tx) => beginTry(tx, id, clock()));
    if (!delivery) continue;
    const { sent, error, busyMs, isRejected } = await sendMessage(
      db,
      channel,
      { id: `msg_${hashOf(id, delivery.createdAt)}`, recipient: delivery.recipient },
      readQueuedAlerts(delivery),
    );
    const data = sent
      ? { state: 'sent', sentAt: clock(), error }
      : {
          dueAt: new Date(clock().getTime() + getBackOffMs(isRejected ? Infinity : delivery.attempts)),
          error,
        };
    await db.write((tx) =>
      tx.client.alertDelivery.updateMany({ where: { id, state: sent ? undefined : 'waiting' }, data }),
    );
    if (busyMs === undefined) continue;
    const dueAt = new Date(clock().getTime() + busyMs);
    await db.write((tx) =>
      tx.client.alertDelivery.updateMany({
        where: { channelId, state: 'waiting', dueAt: { lt: dueAt } },
        data: { dueAt, error },
      }),
    );
    break;
  }
  const next = minBy(await loadSendable(db, channelId), ({ dueAt }) => dueAt.getTime());
  if (next) return new Date(Math.max(next.dueAt.getTime(), clock().getTime()));
}
