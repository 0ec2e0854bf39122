import type { Db } from '@/lib/db';
import { loadExpiries } from '@/lib/features/freshness/expiries';
import type { Expiry } from '@/lib/intake/credentials/expiry';
import type { View } from '@/lib/view/view';
import { type Channel, sendsOnlyToOwners } from './channel-store';
import type { Alert } from './messages/alert';
import { queueAlerts } from './queue-alerts';
import { type Ending, closeNotices } from './recoveries';

const SEVERITIES = { far: 'info', near: 'warning', urgent: 'critical' } as const;

// It is of the type that tells of stale sources, so that the channels which want those need no change.
const buildAlert = ({ id, path, what, state, text }: Expiry): Alert => ({
  topic: `expiry/${id}`,
  type: state === 'far' ? 'recovery' : 'stale-source',
  groupKey: 'expiry',
  severity: SEVERITIES[state],
  subject: state === 'far' ? `Renewed: ${text}` : text,
  summary:
    state === 'far'
      ? `${text}.`
      : `${text}. Whatever signs in with it cannot work after that. Make a new ${what} for the app registration, and have an admin enter it in Failpath.`,
  facts: [],
  list: [],
  link: { text: 'Open its settings', path },
});

/**
 * Tells of a certificate or secret when its end is near, again when it is urgent, and when it has been renewed.
 * Returns the alerts that are urgent, since only they should escalate.
 */
export async function checkExpiries(db: Db, view: View, channels: Channel[]): Promise<Alert[]> {
  const listeners = channels.filter(
    ({ route, config }) => route.types.includes('stale-source') && !sendsOnlyToOwners(config),
  );
  const all = await db.client.alertNotice.findMany({ where: { topic: { startsWith: 'expiry/' } } });
  if (!listeners.length && !all.length) return [];
  const alerts = (await loadExpiries(view)).map(buildAlert);
  for (const channel of channels) {
    const notices = all.filter(({ channelId }) => channelId === channel.id);
    const news = alerts.filter(
      ({ type, topic, severity }) =>
        type !== 'recovery' && !notices.some((told) => told.topic === topic && told.severity === severity),
    );
    if (news.length && !channel.paused && listeners.includes(channel))
      await db.write((tx) => queueAlerts(tx, view, channel, news));

    const over = notices.flatMap((notice): Ending[] => {
      const alert = alerts.find(({ topic }) => topic === notice.topic) ?? null;
      return alert && alert.type !== 'recovery' ? [] : [{ notice, alert }];
    });
    await closeNotices(db, view, channel, over);
  }
  return alerts.filter(({ severity }) => severity === 'critical');
}
