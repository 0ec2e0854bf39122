import { partition, uniq, uniqBy } from 'es-toolkit';
import { MINUTE } from '@/lib/base/days';
import { listSome, pluralise } from '@/lib/base/words';
import type { Db } from '@/lib/db';
import { listReachLines } from '@/lib/features/assets/reach-words';
import { describeDoubts, getFreshness } from '@/lib/features/freshness/freshness';
import {
  type Aftermath,
  getAftermath,
  loadCoveredFailures,
} from '@/lib/features/schedules/maintenance-aftermath';
import {
  type MaintenanceWindow,
  coversPipeline,
  describeCover,
  loadWindows,
} from '@/lib/features/schedules/maintenance-windows';
import type { Occurrence } from '@/lib/features/runs/causes';
import { type Period, listPeriods } from '@/lib/rules/schedules/maintenance';
import { hasPending } from '@/lib/store/queues/pending';
import { loadIncidentsById } from '@/lib/features/incidents/list';
import { type View, getOwnership, openView } from '@/lib/view/view';
import { type Failure, announceFailures } from './announce';
import { type Channel, getChannelKind } from './channel-store';
import { formatLocalTime, writeHeadline } from './describe-incident';
import { listPipelinesOnRoute } from './digest';
import type { Alert } from './messages/alert';
import { makeFact } from './messages/compose';
import { loadSilenced } from './notices';
import { type Addressed, queueAddressed } from './queue-alerts';
import { listFailureRecipients, listRecipients } from './recipients';

const LONGEST_WAIT_FOR_JUDGING = 10 * MINUTE;

interface Ended {
  window: MaintenanceWindow;
  period: Period;
  failures: Occurrence[];
  /** Why the list could be short. */
  doubt: string | null;
}

function describePlan(plan: Aftermath['plan']): string {
  return uniq(plan.map(({ wave }) => wave))
    .map((wave) => {
      const runs = plan.filter((step) => step.wave === wave);
      const names = uniq(
        runs.map(({ pipeline, held }) => (held ? `${pipeline} (held for a person)` : pipeline)),
      );
      return `Wave ${wave}: ${listSome(names, 5)}`;
    })
    .join('\n');
}

async function buildAlert(view: View, { window, period, doubt }: Ended, own: Occurrence[]): Promise<Alert> {
  const { broken, missing, reach, plan } = await getAftermath(view, own);
  const left = [
    broken.length && `${pluralise(broken.length, 'failure is', 'failures are')} still open`,
    missing.length && `${pluralise(missing.length, 'load is', 'loads are')} missing`,
    plan.length && `${pluralise(plan.length, 'run needs', 'runs need')} a rerun`,
  ].filter(Boolean);
  const verdict =
    left.join(', ') ||
    (doubt ? 'nothing is known to be broken, but data may be missing' : 'no failure is left from it');
  const isCritical = [...broken, ...missing].some(
    ({ pipelineId }) => getOwnership(view, pipelineId).tier === 1,
  );
  const link = (failure: Occurrence, state: string) => ({
    text: `${state}: ${writeHeadline(failure)}`,
    path: `/incidents/${failure.incidentId}`,
  });
  return {
    type: 'maintenance',
    topic: `maintenance/${window.id}/${period.from.getTime()}`,
    pipelineIds: uniq(own.map(({ pipelineId }) => pipelineId)),
    severity: isCritical ? 'critical' : left.length || doubt ? 'warning' : 'info',
    subject: `Maintenance is over: ${verdict} · ${window.reason}`,
    summary: `Maintenance of ${describeCover(window)} is over, and ${verdict}.`,
    facts: [
      ...makeFact('Plan', describePlan(plan)),
      ...(own.length ? listReachLines(reach) : []),
      ...makeFact('What Failpath has not seen', doubt),
      ...makeFact('During it', `${pluralise(own.length, 'failure')} that would have alerted you`),
      ...makeFact('When', `${formatLocalTime(view, period.from)} to ${formatLocalTime(view, period.until)}`),
    ],
    list: uniqBy(
      [...broken.map((one) => link(one, 'Open')), ...missing.map((one) => link(one, 'Missing load'))],
      ({ path }) => path,
    ),
    link: {
      text: plan.length ? 'Open the plan' : 'Open the maintenance window',
      path: `/settings/maintenance/${window.id}?at=${period.from.toISOString()}`,
    },
  };
}

/** Whoever was spared an alert gets the message, whatever types the channel takes. So does a channel that takes recoveries. */
async function addressAlerts(view: View, channel: Channel, ended: Ended): Promise<Addressed[]> {
  const { window, failures } = ended;
  const isConcerned =
    channel.route.types.includes('recovery') &&
    listPipelinesOnRoute(view, channel.route).some(
      (id) => window.covers === 'gateway' || coversPipeline(view, window, id),
    );
  const spared = new Map(
    (isConcerned ? listRecipients(view, channel, {}) : []).map((to) => [to, [] as Occurrence[]]),
  );
  for (const failure of failures)
    for (const to of listFailureRecipients(view, channel, failure))
      if (spared.has(to)) spared.get(to)?.push(failure);
      else spared.set(to, [failure]);
  const addressed = [];
  for (const [recipient, own] of spared)
    addressed.push({ recipient, alert: await buildAlert(view, ended, own) });
  return addressed;
}

async function loadLeftOpen(view: View, failures: Occurrence[]): Promise<Failure[]> {
  const { broken } = await getAftermath(view, failures);
  const incidents = await loadIncidentsById(view, uniq(broken.map(({ incidentId }) => incidentId)));
  const isSilenced = await loadSilenced(
    view,
    incidents.map(({ id }) => id),
  );
  return broken.toReversed().flatMap((occurrence) => {
    const incident = incidents.find(({ id }) => id === occurrence.incidentId);
    return incident && !isSilenced(incident.id) ? { occurrence, incident } : [];
  });
}

/** Sends the one message at the end of each period of maintenance. Periods that ended while the worker was stopped share one. */
export async function reportMaintenance(db: Db, channels: Channel[], now: Date): Promise<void> {
  if (!(await db.client.maintenanceWindow.findFirst())) return;
  const view = await openView(db, now);
  for (const window of await loadWindows(view)) {
    const periods = listPeriods(window, window.reportedUntil, now).filter(({ until }) => until <= now);
    const period = periods.at(-1);
    if (!period) continue;
    // A failure that is still on its way would be missing from the message, or be told twice.
    const isBehind = (await hasPending(db)) || !!(await db.client.alertOutbox.findFirst());
    if (isBehind && now.getTime() - period.until.getTime() < LONGEST_WAIT_FOR_JUDGING) continue;
    const ended = {
      ...{ window, period, failures: await loadCoveredFailures(view, window, periods) },
      doubt: isBehind
        ? 'Some runs were still being checked.'
        : describeDoubts(await getFreshness(view)) || null,
    };
    const messages = new Map<Channel, Addressed[]>();
    const [pagers, others] = partition(
      channels.filter(({ paused }) => !paused),
      (channel) => !!getChannelKind(channel).pages,
    );
    for (const channel of others) messages.set(channel, await addressAlerts(view, channel, ended));
    // Nothing would ever resolve a page for the summary, so each failure that is left pages as itself.
    const left = pagers.length ? await loadLeftOpen(view, ended.failures) : [];
    await db.write(async (tx) => {
      await announceFailures(tx, await openView(tx, now), pagers, left);
      for (const [channel, addressed] of messages) await queueAddressed(tx, view, channel, addressed);
      await tx.client.maintenanceWindow.update({
        where: { id: window.id },
        data: { reportedUntil: period.until },
      });
    });
  }
}
