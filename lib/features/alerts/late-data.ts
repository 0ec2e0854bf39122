import type { Db } from '@/lib/db';
import { type ReadyRecord, listReadyRecords } from '@/lib/features/assets/ready-record';
import { hasPending } from '@/lib/store/queues/pending';
import { type View, getOwnership } from '@/lib/view/view';
import { type Channel, sendsOnlyToOwners } from './channel-store';
import { formatLocalTime } from './describe-incident';
import type { Alert } from './messages/alert';
import { makeFact } from './messages/compose';
import { queueAlerts } from './queue-alerts';
import { getPipelinePlace } from './recipients';
import { type Ending, closeNotices } from './recoveries';
import { coversPlace } from './route';

/** Enough to hold the latest time of one that is due once a week. */
const DAYS_READ = 8;

/** A time that is changed is a new promise. */
const getTopic = ({ assetId, declaredAt }: ReadyRecord) => `ready/${assetId}/${declaredAt.getTime()}`;

/** A day that cannot be proved changes nothing. */
function findStanding(record: ReadyRecord) {
  const day = record.days.findLast(({ outcome }) => outcome !== 'unproved');
  return day ? [{ record, day, isLate: day.outcome === 'missed' && !day.readyAt }] : [];
}
type Lateness = ReturnType<typeof findStanding>[number];

function buildAlert(view: View, { record, day, isLate }: Lateness): Alert {
  const { name, time, zone, assetId, pipelineIds } = record;
  const due = formatLocalTime(view, day.dueAt);
  const owned = [day.pipelineId ?? '', ...pipelineIds].filter((id) => id && getOwnership(view, id).email);
  const isCritical = pipelineIds.some((id) => getOwnership(view, id).tier === 1);
  const about = {
    topic: getTopic(record),
    pipelineIds: isLate ? owned.slice(0, 1) : owned,
    link: { text: `Open ${name}`, path: `/data/${assetId}` },
  };
  if (!isLate)
    return {
      ...{ ...about, type: 'recovery', severity: 'info', facts: [], list: [] },
      groupKey: 'ready',
      subject: `Recovered: ${name} is ready`,
      summary: day.readyAt
        ? `${name} was due on ${due}, and has been ready since ${formatLocalTime(view, day.readyAt)}.`
        : `${name} was ready in time on ${due}.`,
    };
  return {
    ...{ ...about, type: 'not-ready', severity: isCritical ? 'critical' : 'warning' },
    groupKey: 'not-ready',
    subject: `${name} was not ready by ${time} ${zone}`,
    summary: `${name} was due on ${due}. ${day.reason}`,
    facts: makeFact('Store', record.store),
    list: day.incidentId
      ? [{ text: 'Open the incident behind it', path: `/incidents/${day.incidentId}` }]
      : [],
  };
}

const concerns = (view: View, { route, config }: Channel, { pipelineIds }: ReadyRecord) =>
  pipelineIds
    .map((id) => getPipelinePlace(view, id))
    .some((place) => coversPlace(route, place) && (!!place.email || !sendsOnlyToOwners(config)));

/** Tells once that an asset missed its ready-by time, and once that it is ready. Returns an alert for each that is late now. */
export async function checkLateData(db: Db, view: View, channels: Channel[]): Promise<Alert[]> {
  const listeners = channels.filter(({ route }) => route.types.includes('not-ready'));
  const told = await db.client.alertNotice.findMany({ where: { topic: { startsWith: 'ready/' } } });
  // A load that waits to be judged would look missing.
  if ((!listeners.length && !told.length) || (await hasPending(db))) return [];
  const scope = { from: view.today - DAYS_READ, to: view.today, pipelineIds: null };
  const records = await listReadyRecords(view, scope);
  if (await hasPending(db)) return [];
  const standings = records.flatMap(findStanding);
  for (const channel of channels) {
    const notices = told.filter(({ channelId }) => channelId === channel.id);
    const news = standings.filter(
      ({ record, day, isLate }) =>
        isLate &&
        listeners.includes(channel) &&
        day.dueAt > record.declaredAt &&
        day.dueAt > channel.createdAt &&
        concerns(view, channel, record) &&
        !notices.some(({ topic }) => topic === getTopic(record)),
    );
    const alerts = news.map((standing) => buildAlert(view, standing));
    if (alerts.length && !channel.paused) await db.write((tx) => queueAlerts(tx, view, channel, alerts));

    const over = notices.flatMap((notice): Ending[] => {
      const { topic } = notice;
      if (!records.some((record) => getTopic(record) === topic)) return [{ notice, alert: null }];
      const standing = standings.find(({ record }) => getTopic(record) === topic);
      return standing && !standing.isLate ? [{ notice, alert: buildAlert(view, standing) }] : [];
    });
    await closeNotices(db, view, channel, over);
  }
  return standings.filter(({ isLate }) => isLate).map((standing) => buildAlert(view, standing));
}
