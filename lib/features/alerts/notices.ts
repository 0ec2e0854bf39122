import { uniq } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { isUserError } from '@/lib/base/errors';
import type { Reader, Row, Tx } from '@/lib/db';
import { inChunks } from '@/lib/db/query';
import { requireOutage } from '@/lib/features/outages/list-outages';
import { isInForce } from '@/lib/rules/diagnosis/states';
import { type StoredDecision, loadDecisions } from '@/lib/store/loaders/decisions';
import type { View } from '@/lib/view/view';
import { WHOLE_CHANNEL } from './recipients';

export const getIncidentTopic = (id: number) => `incident/${id}`;
export const getOutageTopic = (id: number) => `outage/${id}`;

/** Null if the topic is about something else. */
export const readTopicId = (topic: string, noun: 'incident' | 'outage') =>
  topic.startsWith(`${noun}/`) ? Number(topic.split('/')[1]) : null;

const getTopicId = ({ topic }: Row.AlertNotice) => Number(topic.split('/')[1]);

/** Maps each id to the incident that holds its occurrences now. */
export async function loadCurrentIncidentIds(db: Reader, ids: number[]): Promise<(id: number) => number> {
  const rows = await inChunks(ids, (some) =>
    db.client.incident.findMany({ where: { id: { in: some } }, select: { id: true, mergedIntoId: true } }),
  );
  const byId = indexBy(rows, ({ id }) => id);
  return (id) => byId.get(id)?.mergedIntoId ?? id;
}

/** Who has been told of which incidents. */
export async function loadIncidentNotices(db: Reader) {
  const rows = await db.client.alertNotice.findMany({ where: { topic: { startsWith: 'incident/' } } });
  const current = await loadCurrentIncidentIds(db, rows.map(getTopicId));
  return rows.map((row) => ({ ...row, incidentId: current(getTopicId(row)) }));
}

/** Null for one that later facts have dissolved. */
export const findOutage = (view: View, id: number) =>
  requireOutage(view, id).catch((error: unknown) => {
    if (isUserError(error)) return null;
    throw error;
  });

/** Who has been told of which outages, with each outage as it stands now. */
export async function loadOutageNotices(view: View) {
  const rows = await view.client.alertNotice.findMany({ where: { topic: { startsWith: 'outage/' } } });
  const notices = [];
  for (const outageId of uniq(rows.map(getTopicId))) {
    const outage = await findOutage(view, outageId);
    notices.push(
      ...rows.filter((row) => getTopicId(row) === outageId).map((row) => ({ ...row, outageId, outage })),
    );
  }
  return notices;
}

export type Addressee = Pick<Row.AlertNotice, 'channelId' | 'recipient'>;

export const wasSentTo = (notice: Addressee, { channelId, recipient }: Addressee) =>
  notice.channelId === channelId && [recipient, WHOLE_CHANNEL].includes(notice.recipient);

export const forgetNotices = (tx: Tx, { channelId, topic, recipient }: Addressee & { topic: string }) =>
  tx.client.alertNotice.deleteMany({ where: { channelId, topic, recipient } });

/** Gives the test of whether each of these incidents is accepted or snoozed now. */
export async function loadSilenced(view: View, incidentIds: Iterable<number>) {
  const decisionsOf = await loadDecisions(view, incidentIds);
  return (incidentId: number) =>
    decisionsOf(incidentId).some(
      (decision) => ['accepted', 'snoozed'].includes(decision.state) && isInForce(decision, view.now),
    );
}

/** Once someone has resolved, snoozed or accepted an incident, its next failure to get through is news again. */
export const wasSetAsideSince = (decisions: StoredDecision[], since: Date) =>
  decisions.some(
    (decision) => ['resolved', 'snoozed', 'accepted'].includes(decision.state) && decision.decidedAt > since,
  );
