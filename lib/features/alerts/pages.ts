import { pick } from 'es-toolkit';
import { DAY } from '@/lib/base/days';
import type { Db, Row, Tx } from '@/lib/db';
import { loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { loadDecisions } from '@/lib/store/loaders/decisions';
import { type View, openView } from '@/lib/view/view';
import type { Channel } from './channel-store';
import type { Alert } from './messages/alert';
import { forgetNotices } from './notices';
import { keepAlerts, queueAddressed, queueAlerts, readQueuedAlerts } from './queue-alerts';
import { WHOLE_CHANNEL } from './recipients';
import { type Standing, addStandings } from './standings';

/** For so long, taking back the decision that closed a problem pages again. */
const REOPENS_WITHIN = 30 * DAY;
const WHILE_JUDGING_MS = 15_000;

type About = Pick<Alert, 'incidentIds' | 'pipelineIds'> & { path: string };
type Page = Pick<Row.AlertPage, 'channelId' | 'topic'> & About;

const toPage = (channelId: number, { topic, link, incidentIds, pipelineIds }: Alert): Page => ({
  ...{ channelId, topic, incidentIds, pipelineIds },
  path: link.path,
});

function storePage(tx: Tx, page: Page, action: string, at: Date, decisionIds: number[] = []) {
  const about = pick(page, ['incidentIds', 'pipelineIds', 'path']);
  const row = { ...pick(page, ['channelId', 'topic']), action, about, decisionIds, at };
  return upsert(tx, 'AlertPage', [row], { key: ['channelId', 'topic'] });
}

const NOUNS: Record<string, string> = {
  feed: 'a stale source',
  ready: 'data that was late',
  expiry: 'an expiring credential',
};

function queueEvent(
  tx: Tx,
  view: View,
  channel: Channel,
  page: Page & { action: string },
  action: 'acknowledge' | 'resolve',
) {
  const { topic, path, incidentIds, pipelineIds } = page;
  const noun = NOUNS[topic.split('/')[0] ?? ''] ?? topic.replace('/', ' ');
  const subject = `${action === 'resolve' ? 'Resolve' : 'Acknowledge'} the page for ${noun}`;
  const alert: Alert = {
    ...{ type: 'recovery', severity: 'info', action, topic, incidentIds, pipelineIds },
    wasAcknowledged: page.action === 'acknowledge',
    ...{ subject, summary: subject, facts: [], list: [], link: { text: 'Open Failpath', path } },
  };
  return queueAddressed(tx, view, channel, [{ recipient: WHOLE_CHANNEL, alert }]);
}

/** A trigger for a page that is still open changes nothing there, so it is safe when in doubt. */
async function reopenPage(tx: Tx, view: View, channel: Channel, page: Page, alert: Alert | undefined) {
  await storePage(tx, page, 'trigger', view.now);
  const isAnnounced = await tx.client.alertNotice.findFirst({ where: pick(page, ['channelId', 'topic']) });
  if (alert && !isAnnounced) await queueAlerts(tx, view, channel, [alert]);
}

async function closePage(tx: Tx, view: View, page: Page, { incidentIds }: Standing) {
  const where = pick(page, ['channelId', 'topic']);
  const decisionIds = incidentIds
    .flatMap(await loadDecisions(view, incidentIds))
    .flatMap(({ id, state }) => (['resolved', 'accepted'].includes(state) ? id : []));
  if (decisionIds.length) await storePage(tx, page, 'resolve', view.now, decisionIds);
  else await tx.client.alertPage.deleteMany({ where });
  await forgetNotices(tx, { ...where, recipient: WHOLE_CHANNEL });
}

/** Brings each page of a channel into line with its problem. It runs even while the channel is paused, and the events wait. */
export async function followPages(db: Db, view: View, channel: Channel): Promise<void> {
  const expired = {
    channelId: channel.id,
    action: 'resolve',
    at: { lt: new Date(+view.now - REOPENS_WITHIN) },
  };
  if (await db.client.alertPage.findFirst({ where: expired }))
    await db.write((tx) => tx.client.alertPage.deleteMany({ where: expired }));
  const stored = await db.client.alertPage.findMany({ where: { channelId: channel.id } });
  const closedBy = stored.flatMap(({ decisionIds }) => decisionIds as number[]);
  const decisions = await loadRowsWith(db, 'IncidentDecision', 'id', closedBy);
  const standing = new Set(decisions.flatMap(({ id, withdrawnAt }) => (withdrawnAt ? [] : id)));
  const pages = stored
    .filter(
      ({ action, decisionIds }) =>
        action !== 'resolve' || (decisionIds as number[]).some((id) => !standing.has(id)),
    )
    .map(({ about, ...row }) => ({ ...row, ...(about as About) }));

  for (const page of await addStandings(view, pages)) {
    const { state } = page.standing;
    if (state === 'over')
      await db.write(async (tx) => {
        await closePage(tx, view, page, page.standing);
        if (page.action !== 'resolve') await queueEvent(tx, view, channel, page, 'resolve');
      });
    else if (page.action === 'resolve' && state !== 'unsure' && !channel.paused) {
      const alert = await page.standing.describe();
      await db.write((tx) => reopenPage(tx, view, channel, page, alert));
    } else if (page.action === 'trigger' && state === 'acknowledged')
      await db.write(async (tx) => {
        await storePage(tx, page, 'acknowledge', view.now);
        await queueEvent(tx, view, channel, page, 'acknowledge');
      });
  }
}

/** Whether an event is still true, just before a try. One that has waited may have been overtaken, and is dropped. */
export async function confirmEvent(db: Db, channel: Channel, delivery: Row.AlertDelivery, now: Date) {
  const { id, attempts } = delivery;
  const [queued] = readQueuedAlerts(delivery);
  const view = await openView(db, now);
  const [page] = await addStandings(view, queued ? [toPage(channel.id, queued)] : []);
  if (!page) return true;
  const { state } = page.standing;
  const action = queued?.action ?? 'trigger';
  const alert = action === 'resolve' && state !== 'unsure' ? await page.standing.describe() : undefined;
  return db.write(async (tx) => {
    if (!(await tx.client.alertDelivery.findFirst({ where: { id, state: 'waiting' } }))) return false;
    if (action === 'trigger' && state === 'over') {
      await keepAlerts(tx, id, [], 'The problem was over before the page was sent.');
      await forgetNotices(tx, { ...page, recipient: WHOLE_CHANNEL });
    } else if (action === 'acknowledge' && state === 'open') {
      await keepAlerts(tx, id, [], 'The acknowledgement was taken back before it was sent.');
      await storePage(tx, page, 'trigger', now);
    } else if (action === 'resolve' && state === 'unsure') {
      const dueAt = new Date(now.getTime() + WHILE_JUDGING_MS);
      await tx.client.alertDelivery.update({ where: { id }, data: { dueAt } });
    } else if (queued?.wasAcknowledged && state === 'open' && alert) {
      // No event takes back an acknowledgement, so the old page ends and a new one follows.
      await reopenPage(tx, view, channel, page, alert);
      return true;
    } else if (action === 'resolve' && state !== 'over') {
      await keepAlerts(tx, id, [], 'The problem was open again before the page was resolved.');
      await reopenPage(tx, view, channel, page, alert);
    } else {
      // From its first try the service may hold the page, even if no answer comes back.
      if (action === 'trigger' && !attempts) await storePage(tx, page, 'trigger', now);
      return true;
    }
    return false;
  });
}
