import { groupInto } from '@/lib/base/collections';
import { MINUTE } from '@/lib/base/days';
import type { Reader, Row, Tx } from '@/lib/db';
import { upsert } from '@/lib/db/upsert';
import { hashOf } from '@/lib/base/hash';
import type { View } from '@/lib/view/view';
import { type Channel, getChannelKind } from './channel-store';
import { type Alert, isMoreSerious } from './messages/alert';
import { composeMessage } from './messages/compose';
import { readAlertSettings } from './messages/settings';
import { listRecipients } from './recipients';

export const readQueuedAlerts = ({ alerts }: Pick<Row.AlertDelivery, 'alerts'>) =>
  alerts as unknown as Alert[];

/** The columns of a delivery that follow from its alerts. */
export function toContentColumns(alerts: Alert[]) {
  const { severity, subject } = composeMessage(alerts);
  return { severity, subject, alerts: alerts as unknown as Row.Prisma.JsonArray };
}

/** Oldest first. */
export const loadWaiting = (db: Reader, where: { channelId?: number; recipient?: string }) =>
  db.client.alertDelivery.findMany({ where: { ...where, state: 'waiting' }, orderBy: { id: 'asc' } });

/** Leaves only some alerts in a waiting message. If none is left, it is dropped for the reason given. */
export const keepAlerts = (tx: Tx, id: number, alerts: Alert[], reason: string) =>
  tx.client.alertDelivery.update({
    where: { id },
    data: alerts.length ? toContentColumns(alerts) : { state: 'dropped', error: reason },
  });

const getGroupKey = ({ type, groupKey, topic }: Alert) => hashOf(type === 'recovery', groupKey || topic);

/**
 * Makes one recipient's messages, one for each cause. The first about a cause goes at once.
 * Whatever follows within the quiet period is gathered into one more, unless it is more serious.
 */
async function addDeliveries(tx: Tx, view: View, channel: Channel, recipient: string, alerts: Alert[]) {
  const { alertDelivery } = tx.client;
  const { stormMinutes } = await readAlertSettings(tx);
  const to = { channelId: channel.id, recipient };
  const fresh = { ...to, channel: channel.name, state: 'waiting', attempts: 0, createdAt: view.now };
  // Each page has a key of its own, so its events are neither gathered nor held.
  if (getChannelKind(channel).pages)
    return void (await alertDelivery.createMany({
      data: alerts.map((alert) => ({
        ...{ ...fresh, ...toContentColumns([alert]) },
        ...{ groupKey: hashOf(alert.topic), dueAt: view.now },
      })),
    }));
  const waiting = await loadWaiting(tx, to);
  for (const [groupKey, group] of groupInto(alerts, getGroupKey)) {
    const topics = new Set(group.map(({ topic }) => topic));
    // Joining a message further up the queue would put a failure before its last recovery, or the reverse.
    const latest = waiting.findLast(
      (one) => one.groupKey === groupKey || readQueuedAlerts(one).some(({ topic }) => topics.has(topic)),
    );
    const untried = latest?.groupKey === groupKey && !latest.attempts ? latest : null;
    const last = await alertDelivery.findFirst({
      where: { ...to, groupKey, attempts: { gt: 0 }, state: { not: 'dropped' } },
      orderBy: { id: 'desc' },
    });
    const all = [
      ...(untried ? readQueuedAlerts(untried) : []),
      ...group.map((alert) => ({ ...alert, meantFor: listRecipients(view, channel, alert) })),
    ];
    const content = toContentColumns([...new Map(all.map((alert) => [alert.topic, alert])).values()]);
    const isFollowUp = last && !isMoreSerious(content, last);
    const heldUntil = isFollowUp ? (last.sentAt ?? last.createdAt).getTime() + stormMinutes * MINUTE : 0;
    const data = { ...content, dueAt: new Date(Math.max(view.now.getTime(), heldUntil)) };
    if (untried) await alertDelivery.update({ where: { id: untried.id }, data });
    else await alertDelivery.create({ data: { ...fresh, ...data, groupKey } });
  }
}

export const storeNotices = (tx: Tx, notices: Row.AlertNotice[]) =>
  upsert(tx, 'AlertNotice', notices, { key: ['channelId', 'topic', 'recipient'] });

export interface Addressed {
  recipient: string;
  alert: Alert;
}

export async function queueAddressed(tx: Tx, view: View, channel: Channel, addressed: Addressed[]) {
  for (const [recipient, own] of groupInto(addressed, (one) => one.recipient))
    await addDeliveries(
      tx,
      view,
      channel,
      recipient,
      own.map(({ alert }) => alert),
    );
}

/** Queues the start of some problems, and notes who has been told. */
export async function queueNews(tx: Tx, view: View, channel: Channel, news: Addressed[]): Promise<void> {
  await queueAddressed(tx, view, channel, news);
  const { escalation } = channel.route;
  const escalatesAt = escalation && new Date(view.now.getTime() + escalation.afterMinutes * MINUTE);
  await storeNotices(
    tx,
    news.map(({ recipient, alert: { topic, severity, type } }) => ({
      channelId: channel.id,
      topic,
      recipient,
      severity,
      at: view.now,
      escalatesAt: type === 'digest' || type === 'review' ? null : escalatesAt,
    })),
  );
}

/** The same, for everyone whom the channel tells of each. */
export const queueAlerts = (tx: Tx, view: View, channel: Channel, alerts: Alert[]) =>
  queueNews(
    tx,
    view,
    channel,
    alerts.flatMap((alert) =>
      listRecipients(view, channel, alert).map((recipient) => ({ alert, recipient })),
    ),
  );
