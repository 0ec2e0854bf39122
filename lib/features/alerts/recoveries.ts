import { indexBy } from '@/lib/base/collections';
import type { Db, Row } from '@/lib/db';
import { type Incident, loadIncidentsById } from '@/lib/features/incidents/list';
import type { Outage } from '@/lib/features/outages/list-outages';
import { loadIncidentMembers, loadOutageMembers } from '@/lib/features/outages/members';
import { loadIncidentIds, loadOutlines } from '@/lib/features/outages/outlines';
import { hasUnjudged, loadSetAside } from '@/lib/store/queues/set-aside';
import type { View } from '@/lib/view/view';
import type { Alert } from './messages/alert';
import { type Channel, getChannelKind } from './channel-store';
import { buildRecoveryAlert } from './describe-incident';
import { buildAllClear, buildDissolvedAlert } from './describe-outage';
import { forgetNotices, loadIncidentNotices, loadOutageNotices, loadSilenced, wasSentTo } from './notices';
import { queueAddressed } from './queue-alerts';
import { listRecipients } from './recipients';

export interface Ending {
  notice: Row.AlertNotice;
  /** Null to end it without a word. */
  alert: Alert | null;
}

/** Ends some of a channel's notices. Those who were told hear of it, if the channel takes recoveries. Pages end by `followPages`. */
export async function closeNotices(db: Db, view: View, channel: Channel, endings: Ending[]) {
  if (!endings.length) return;
  const addressed = endings.flatMap(({ notice, alert }) =>
    alert && !channel.paused && channel.route.types.includes('recovery') && !getChannelKind(channel).pages
      ? listRecipients(view, channel, alert)
          .filter((recipient) => wasSentTo(notice, { channelId: channel.id, recipient }))
          .map((recipient) => ({ recipient, alert }))
      : [],
  );
  await db.write(async (tx) => {
    for (const { notice } of endings) await forgetNotices(tx, notice);
    await queueAddressed(tx, view, channel, addressed);
  });
}

export const isOver = (incident?: Incident) => incident?.state !== 'open' && incident?.state !== 'snoozed';

/** Its incidents may have failed again since, and nobody was told because the outage stood for them. */
async function findAllClear(view: View, outage: Outage): Promise<Alert | null> {
  const { state, incidentIds, lastAt } = outage;
  if (state === 'open') return null;
  const elsewhere = new Set([...(await loadIncidentIds(view, await loadOutlines(view))).values()].flat());
  if (incidentIds.some((id) => elsewhere.has(id))) return null;
  const repeats = [];
  for (const id of incidentIds)
    repeats.push(...(await loadIncidentMembers(view, id)).filter(({ failedAt }) => failedAt > lastAt));
  return repeats.some(({ isOpen }) => isOpen) ? null : buildAllClear(view, outage, repeats);
}

/** Null while the outage is not over. */
export async function findLastWord(view: View, id: number, outage: Outage | null): Promise<Alert | null> {
  if (outage) return findAllClear(view, outage);
  const stored = await view.client.outage.findUnique({ where: { id } });
  const members = stored ? await loadOutageMembers(view, stored) : [];
  return members.some(({ isOpen }) => isOpen) ? null : buildDissolvedAlert(id, [...view.pipelines.keys()]);
}

/** Looks again at each incident and outage that someone was told of. A decision or a confirmed rerun can end one too. */
export async function checkRecoveries(db: Db, view: View, channels: Channel[]): Promise<void> {
  // A rerun is judged before the data downstream of it, so until then an outage can look over.
  const wasJudged = !(await hasUnjudged(db));
  const outageNotices = await loadOutageNotices(view);
  const lastWords = new Map<number, Alert | null>();
  for (const { outageId, outage } of outageNotices)
    if (wasJudged && !lastWords.has(outageId))
      lastWords.set(outageId, await findLastWord(view, outageId, outage));
  if (await hasUnjudged(db)) lastWords.clear();
  const endings: Ending[] = outageNotices.flatMap((notice) => {
    const alert = lastWords.get(notice.outageId);
    return alert ? { notice, alert: { ...alert, topic: notice.topic } } : [];
  });

  const notices = await loadIncidentNotices(db);
  const incidents = indexBy(
    await loadIncidentsById(
      view,
      notices.map(({ incidentId }) => incidentId),
    ),
    ({ id }) => id,
  );
  const isSilenced = await loadSilenced(view, incidents.keys());
  const aside = await loadSetAside(db);
  const isUnsure = (incident?: Incident) =>
    aside.some(
      ({ kind, pipelineId }) =>
        pipelineId && kind !== 'match' && (incident?.pipelineId ?? pipelineId) === pipelineId,
    );
  for (const notice of notices) {
    const incident = incidents.get(notice.incidentId);
    if (!isOver(incident) || isUnsure(incident)) continue;
    const word = incident && !isSilenced(incident.id) ? buildRecoveryAlert(view, incident) : null;
    // The incident may have been merged into another since it was told.
    const alert = word && { ...word, topic: notice.topic };
    // One that was told before its outage was ends in the outage's all-clear.
    const within = outageNotices.find(
      (told) => wasSentTo(notice, told) && told.outage?.incidentIds.includes(notice.incidentId),
    );
    const allClear = within && lastWords.get(within.outageId);
    if (!alert || !within) endings.push({ notice, alert });
    else if (allClear) endings.push({ notice, alert: { ...alert, groupKey: allClear.groupKey } });
  }
  for (const channel of channels)
    await closeNotices(
      db,
      view,
      channel,
      endings.filter(({ notice }) => notice.channelId === channel.id),
    );
}
