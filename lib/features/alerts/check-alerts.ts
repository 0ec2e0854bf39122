import { clamp } from 'es-toolkit';
import { MINUTE } from '@/lib/base/days';
import type { Db } from '@/lib/db';
import { ensureJob } from '@/lib/store/queues/jobs';
import { openView } from '@/lib/view/view';
import { getChannelKind, listChannels } from './channel-store';
import { escalateAlerts } from './escalate';
import { checkExpiries } from './expiring';
import { checkLateData } from './late-data';
import { reportMaintenance } from './maintenance';
import { followPages } from './pages';
import { readOutbox } from './read-outbox';
import { readdressDeliveries } from './readdress';
import { checkRecoveries } from './recoveries';
import { queueScheduledAlerts } from './scheduled';
import { readAlertSettings } from './messages/settings';
import { checkStaleSources } from './stale-sources';

/** How often a worker looks for what the clock has brought, such as a digest or a source that went stale. */
export const LOOK_EVERY_MS = 30_000;
/** With nothing to do, the job still falls due this often, so that its delay shows when no worker is running. */
const RESTING_MS = 5 * MINUTE;
const WHILE_JUDGING_MS = 1000;

const oldestInOutbox = (db: Db) => db.client.alertOutbox.findFirst({ orderBy: { id: 'asc' } });

/** Hands each channel that has a message waiting to its own job, so that one slow channel holds up no other. */
async function dispatch(db: Db) {
  const waiting = await db.client.alertDelivery.groupBy({
    by: ['channelId'],
    where: { state: 'waiting' },
    _min: { dueAt: true },
  });
  const paused = (await listChannels(db)).filter((channel) => channel.paused).map(({ id }) => id);
  for (const { channelId, _min } of waiting) {
    const { dueAt } = _min;
    if (dueAt && !paused.includes(channelId)) await ensureJob(db, 'alert-delivery', String(channelId), dueAt);
  }
}

/** Decides what each channel is to be told. One job does this, so never two workers at once. Returns when to look again. */
export async function checkAlerts(db: Db, now: Date): Promise<Date> {
  const settings = await readAlertSettings(db);
  // The pause lets the rest of an outage, and the rest of a run's facts, arrive.
  const gatheredAt = ({ at }: { at: Date }) => at.getTime() + settings.gatherSeconds * 1000;
  const oldest = await oldestInOutbox(db);
  let cursor = oldest && (!settings.gatherSeconds || gatheredAt(oldest) <= now.getTime()) ? 0 : undefined;
  while (cursor !== undefined) {
    const afterId: number = cursor;
    cursor = await db.write((tx) => readOutbox(tx, afterId, now));
  }
  const channels = await listChannels(db);
  for (const { id } of channels) await readdressDeliveries(db, id, now);
  await reportMaintenance(db, channels, now);
  await dispatch(db);

  if (channels.length) {
    const view = await openView(db, now);
    await checkRecoveries(db, view, channels);
    const lasting = [
      ...(await checkStaleSources(db, view, channels)),
      ...(await checkExpiries(db, view, channels)),
      ...(await checkLateData(db, view, channels)),
    ];
    for (const channel of channels) if (getChannelKind(channel).pages) await followPages(db, view, channel);
    await escalateAlerts(db, view, channels, lasting);
    await queueScheduledAlerts(db, view, channels, settings);
    await dispatch(db);
  }
  const left = await oldestInOutbox(db);
  const wait = left ? clamp(gatheredAt(left) - now.getTime(), WHILE_JUDGING_MS, LOOK_EVERY_MS) : RESTING_MS;
  return new Date(now.getTime() + wait);
}
