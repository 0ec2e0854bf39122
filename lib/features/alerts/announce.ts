import { partition, uniq } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import type { Tx } from '@/lib/db';
import type { Incident } from '@/lib/features/incidents/list';
import { findOutageIds, loadChoices } from '@/lib/features/outages/holders';
import type { Outage } from '@/lib/features/outages/list-outages';
import type { Occurrence } from '@/lib/features/runs/causes';
import { loadDecisions } from '@/lib/store/loaders/decisions';
import type { View } from '@/lib/view/view';
import type { Channel } from './channel-store';
import { buildFailureAlert } from './describe-incident';
import { addOwnPipelines, buildOutageAlert, getOutageSeverity } from './describe-outage';
import { type Alert, isMoreSerious } from './messages/alert';
import {
  type Addressee,
  findOutage,
  forgetNotices,
  getIncidentTopic,
  getOutageTopic,
  loadIncidentNotices,
  loadOutageNotices,
  wasSentTo,
  wasSetAsideSince,
} from './notices';
import { keepAlerts, loadWaiting, queueNews, readQueuedAlerts } from './queue-alerts';
import { listFailureRecipients } from './recipients';

export interface Failure {
  occurrence: Occurrence;
  incident: Incident;
}

/** The outage of each occurrence that has one. */
async function loadOutagesOf(view: View, occurrenceIds: string[]): Promise<Map<string, Outage>> {
  const ids = uniq([
    ...(await findOutageIds(view, occurrenceIds)).map(({ id }) => id),
    ...(await loadChoices(view)).flatMap(({ included, outageId }) => (included ? outageId : [])),
  ]);
  const outages = new Map<string, Outage>();
  for (const id of ids) {
    const outage = await findOutage(view, id);
    outage?.members.forEach((member) => outages.set(member.id, outage));
  }
  return outages;
}

/** Gives the test of whether someone already knows of a failure, by its own alert or by an outage's. */
async function loadKnowledge(view: View, incidentIds: number[]) {
  const decisionsOf = await loadDecisions(view, incidentIds);
  const ofIncident = groupInto(await loadIncidentNotices(view), ({ incidentId }) => incidentId);
  const ofOutages = await loadOutageNotices(view);
  return (who: Addressee, incidentId: number, outage?: Outage) => {
    const stands = (notice: Addressee & { at: Date }) =>
      wasSentTo(notice, who) && !wasSetAsideSince(decisionsOf(incidentId), notice.at);
    return (
      !!ofIncident.get(incidentId)?.some(stands) ||
      ofOutages
        .filter(stands)
        .some((told) =>
          outage && told.outage?.id === outage.id
            ? !isMoreSerious({ severity: getOutageSeverity(view, outage) }, told)
            : told.outage?.members.some((member) => member.incidentId === incidentId && member.isOpen),
        )
    );
  };
}

/** What has not yet gone out about an outage's members need not go. */
async function withdrawMembers(tx: Tx, who: Addressee, { incidentIds }: Outage) {
  for (const delivery of await loadWaiting(tx, who)) {
    const [members, others] = partition(
      readQueuedAlerts(delivery),
      ({ type, incidentId = 0 }) => type !== 'recovery' && incidentIds.includes(incidentId),
    );
    if (delivery.attempts || !members.length) continue;
    await keepAlerts(tx, delivery.id, others, 'It became part of an outage, which has its own message.');
    for (const { topic } of members) await forgetNotices(tx, { ...who, topic });
  }
}

/** Tells each recipient of the failures that are news to them. Those of one outage make one alert. */
export async function announceFailures(tx: Tx, view: View, channels: Channel[], failures: Failure[]) {
  if (!failures.length) return;
  const outages = await loadOutagesOf(
    view,
    failures.map(({ occurrence }) => occurrence.id),
  );
  const knows = await loadKnowledge(
    view,
    failures.map(({ incident }) => incident.id),
  );
  const told = new Set<string>();
  const news: { channel: Channel; recipient: string; alert: Alert }[] = [];
  for (const { occurrence, incident } of failures) {
    const outage = outages.get(occurrence.id);
    const topic = outage ? getOutageTopic(outage.id) : getIncidentTopic(incident.id);
    let alert: Alert | undefined;
    for (const channel of channels)
      for (const recipient of listFailureRecipients(view, channel, occurrence)) {
        const [who, key] = [{ channelId: channel.id, recipient }, `${channel.id} ${topic} ${recipient}`];
        if (told.has(key) || knows(who, incident.id, outage)) continue;
        told.add(key);
        alert ??= await (outage
          ? buildOutageAlert(view, outage, occurrence)
          : buildFailureAlert(view, incident, occurrence));
        if (outage) await withdrawMembers(tx, who, outage);
        const own = outage ? addOwnPipelines(view, alert, outage, recipient) : alert;
        news.push({ channel, recipient, alert: own });
      }
  }
  for (const [channel, own] of groupInto(news, (one) => one.channel)) await queueNews(tx, view, channel, own);
}
