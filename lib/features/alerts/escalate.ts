import { minBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { pluralise } from '@/lib/base/words';
import type { Db, Row, Tx } from '@/lib/db';
import { type View, openView } from '@/lib/view/view';
import type { Channel } from './channel-store';
import type { Alert } from './messages/alert';
import { makeFact } from './messages/compose';
import { forgetNotices, loadIncidentNotices, loadOutageNotices } from './notices';
import { type Addressed, keepAlerts, queueAddressed, queueAlerts, readQueuedAlerts } from './queue-alerts';
import { listRecipients } from './recipients';
import { addStandings } from './standings';

function markEscalated(alert: Alert, { name, route }: Channel, isReminder: boolean): Alert {
  const wait = pluralise(route.escalation?.afterMinutes ?? 0, 'minute');
  const isDecidable = alert.incidentId || alert.outageId;
  return {
    ...alert,
    escalated: true,
    isReminder,
    groupKey: `escalated/${alert.groupKey || alert.topic}`,
    subject: `Escalated: ${alert.subject}`,
    facts: [
      ...makeFact(
        'Escalated',
        isDecidable
          ? `Nobody acknowledged this in Failpath within ${wait} of the alert for "${name}".`
          : `This was not over within ${wait} of the alert for "${name}".`,
      ),
      ...alert.facts,
    ],
  };
}

/** An escalation that would reach nobody goes back to those who were told first. */
function makeReminders(view: View, alert: Alert, from: Channel, to: Channel): Addressed[] {
  const reminder = markEscalated(alert, from, true);
  const why = `"${to.name}" mails only owners, and no owner's address is known for this.`;
  const facts = [...makeFact('Nobody else was told', why), ...reminder.facts];
  return listRecipients(view, from, alert).map((recipient) => ({ recipient, alert: { ...reminder, facts } }));
}

/** An incident that was told alone, and has since joined an outage that was told too, escalates as that outage. */
async function loadWiderTopics(view: View) {
  const [outages, incidents] = [await loadOutageNotices(view), await loadIncidentNotices(view)];
  return ({ channelId, topic }: Row.AlertNotice) => {
    const own = incidents.find((one) => one.channelId === channelId && one.topic === topic);
    const isWider = (one: (typeof outages)[number]) =>
      one.channelId === channelId &&
      one.outage?.members.some(({ incidentId, isOpen }) => isOpen && incidentId === own?.incidentId);
    return (own && outages.find(isWider)?.topic) || topic;
  };
}

/** `lasting` has the alerts of stale sources and late data, which nobody can acknowledge. */
export async function escalateAlerts(
  db: Db,
  view: View,
  channels: Channel[],
  lasting: Alert[],
): Promise<void> {
  const due = await db.client.alertNotice.findMany({ where: { escalatesAt: { lte: view.now } } });
  if (!due.length) return;
  const getTopic = await loadWiderTopics(view);
  const problems = [...groupInto(due, (one) => `${one.channelId} ${getTopic(one)}`).values()].flatMap(
    (notices) =>
      notices.slice(0, 1).map((one) => ({ channelId: one.channelId, topic: getTopic(one), notices })),
  );
  for (const { channelId, topic, notices, standing } of await addStandings(view, problems)) {
    const from = channels.find(({ id }) => id === channelId);
    const to = channels.find(({ id }) => id === from?.route.escalation?.channelId);
    const own = { channelId, topic: { in: [topic, ...notices.map((one) => one.topic)] } };
    const first = minBy(await db.client.alertNotice.findMany({ where: own }), ({ at }) => at.getTime());
    // Another owner may be told of an outage later, and that is no reason to escalate it twice.
    const told = to ? await db.client.alertNotice.findMany({ where: { channelId: to.id, topic } }) : [];
    const knows = told.some(({ at }) => !first || at > first.at);
    const isNeeded = from && to && !knows && standing.state === 'open';
    const alert = isNeeded && ((await standing.describe()) ?? lasting.find((one) => one.topic === topic));
    if (standing.state === 'unsure' || (isNeeded && (!alert || to.paused))) continue;
    await db.write(async (tx) => {
      await tx.client.alertNotice.updateMany({ where: own, data: { escalatesAt: null } });
      if (!isNeeded || !alert) return;
      if (listRecipients(view, to, alert).length)
        return queueAlerts(tx, view, to, [markEscalated(alert, from, told.length > 0)]);
      await queueAddressed(tx, view, from, makeReminders(view, alert, from, to));
    });
  }
}

/** An escalation can wait, as for a busy receiver. Just before a try, those that were acknowledged meanwhile are taken out. */
export async function withdrawEscalations(tx: Tx, id: number, now: Date): Promise<void> {
  const delivery = await tx.client.alertDelivery.findFirst({ where: { id, state: 'waiting' } });
  const alerts = delivery ? readQueuedAlerts(delivery) : [];
  const escalated = alerts.filter((alert) => alert.escalated);
  if (!delivery || !escalated.length) return;
  const { channelId } = delivery;
  const told = escalated.map((alert) => ({ ...alert, channelId }));
  const seen = (await addStandings(await openView(tx, now), told)).filter(
    ({ standing }) => standing.state === 'acknowledged',
  );
  const left = alerts.filter((alert) => !alert.escalated || !seen.some(({ topic }) => topic === alert.topic));
  await keepAlerts(tx, id, left, 'Acknowledged before the escalation was sent.');
  for (const { topic, isReminder } of seen) if (!isReminder) await forgetNotices(tx, { ...delivery, topic });
}
