import { HOUR, MINUTE } from '@/lib/base/days';
import type { Db } from '@/lib/db';
import { getFreshness } from '@/lib/features/freshness/freshness';
import { type SourceStatus, listSources } from '@/lib/intake/sources/status';
import type { View } from '@/lib/view/view';
import type { Alert } from './messages/alert';
import { type Channel, sendsOnlyToOwners } from './channel-store';
import { makeFact } from './messages/compose';
import { formatLocalTime } from './describe-incident';
import { queueAlerts } from './queue-alerts';
import { type Ending, closeNotices } from './recoveries';

/** Something that data comes from. While it is neither stale nor current, nothing is said of it. */
interface Feed {
  topic: string;
  name: string;
  current: boolean;
  /** Paused or retired. */
  unwatched: boolean;
  stale: { summary: string; error: string | null; since?: Date } | null;
}

// One failed sync is no news: most pass by the next.
const isStale = ({ state, lastGoodAt, everyMinutes }: SourceStatus, now: Date) =>
  state === 'stale' ||
  (state === 'failing' &&
    (!lastGoodAt || now.getTime() - lastGoodAt.getTime() > Math.max(3 * everyMinutes, 30) * MINUTE));

async function loadFeeds(view: View): Promise<Feed[]> {
  const all = await listSources(view, view.now);
  const sources = all.map((source) => ({
    topic: `feed/source/${source.id}`,
    name: `Source "${source.name}"`,
    current: source.state === 'current',
    unwatched: source.state === 'paused',
    stale: isStale(source, view.now) ? { summary: source.warning ?? '', error: source.error } : null,
  }));
  // A source answers for its own workspaces. The rest are fed by pushes and imports.
  const supplied = new Set(all.flatMap(({ workspaces }) => workspaces.map(({ name }) => name.toLowerCase())));
  const fresh = await getFreshness(view);
  const workspaces = fresh.workspaces
    .filter(({ workspace }) => !supplied.has(workspace.toLowerCase()))
    .map(({ workspace, newestAt, stale, retired }) => ({
      topic: `feed/workspace/${workspace}`,
      name: `Workspace "${workspace}"`,
      current: !stale,
      unwatched: retired,
      stale:
        stale && newestAt
          ? {
              summary: `Nothing has come from workspace "${workspace}" since ${formatLocalTime(view, newestAt)}, so failures may be missing.`,
              error: null,
              since: new Date(newestAt.getTime() + view.settings.staleAfterHours * HOUR),
            }
          : null,
    }));
  // The alert of a failure that could not be judged is waiting too.
  const [unjudged] = fresh.setAside;
  const judging = {
    topic: 'feed/judging',
    name: "Failpath's diagnosis",
    current: !unjudged,
    unwatched: false,
    stale: unjudged ? { summary: `${unjudged.text} ${unjudged.remedy}`, error: null } : null,
  };
  return [...sources, ...workspaces, judging];
}

const alertOf = ({ topic, name, stale }: Feed): Alert => ({
  topic,
  type: stale ? 'stale-source' : 'recovery',
  groupKey: stale ? 'stale' : 'current',
  severity: stale ? 'warning' : 'info',
  subject: stale ? `${name} is stale: failures may be missing` : `Recovered: ${name} is current again`,
  summary: stale?.summary ?? `${name} is current again.`,
  facts: makeFact('Error', stale?.error),
  list: [],
  link: { text: 'Open sources', path: '/sources' },
});

/** Returns an alert for each that is stale now. */
export async function checkStaleSources(db: Db, view: View, channels: Channel[]): Promise<Alert[]> {
  const listeners = channels.filter(
    ({ route, config }) => route.types.includes('stale-source') && !sendsOnlyToOwners(config),
  );
  const told = await db.client.alertNotice.findMany({ where: { topic: { startsWith: 'feed/' } } });
  if (!listeners.length && !told.length) return [];
  const feeds = await loadFeeds(view);
  for (const channel of channels) {
    const notices = told.filter(({ channelId }) => channelId === channel.id);
    // An old export is history, not a feed that has died.
    const news = feeds.filter(
      ({ topic, stale }) =>
        stale &&
        (!stale.since || stale.since > channel.createdAt) &&
        !notices.some((notice) => notice.topic === topic),
    );
    if (news.length && !channel.paused && listeners.includes(channel))
      await db.write((tx) => queueAlerts(tx, view, channel, news.map(alertOf)));

    const over = notices.flatMap((notice): Ending[] => {
      const { topic } = notice;
      const feed = feeds.find((one) => one.topic === topic);
      if (!feed || feed.unwatched) return [{ notice, alert: null }];
      return feed.current ? [{ notice, alert: alertOf(feed) }] : [];
    });
    await closeNotices(db, view, channel, over);
  }
  return feeds.filter(({ stale }) => stale).map(alertOf);
}
