import { indexBy } from '@/lib/base/collections';
import { MINUTE } from '@/lib/base/days';
import type { Row, Tx } from '@/lib/db';
import { inChunks } from '@/lib/db/query';
import { loadIncidentsById } from '@/lib/features/incidents/list';
import { isHeldForMaintenance, loadWindows } from '@/lib/features/schedules/maintenance-windows';
import { loadOccurrenceOutcomes } from '@/lib/store/loaders/occurrence-outcomes';
import { hasPending } from '@/lib/store/queues/pending';
import { type Occurrence, loadOccurrences } from '@/lib/features/runs/causes';
import { type View, openView } from '@/lib/view/view';
import { announceFailures } from './announce';
import { type Channel, listChannels } from './channel-store';
import { loadSilenced } from './notices';

// Small, because describing an alert takes a dozen queries and the write lock is held.
const BATCH = 25;

/** Outages and stale data are judged last. A long import or a rebuild must not hold alerts back for longer. */
const LONGEST_WAIT_FOR_JUDGING = 2 * MINUTE;

/** An occurrence that later facts have renamed is looked for among its run's. */
async function occurrencesOf(view: View, rows: Row.AlertOutbox[]) {
  const found = await loadOccurrences(
    view,
    rows.map(({ occurrenceId }) => occurrenceId),
  );
  const others = await inChunks(
    rows.filter(({ occurrenceId, runId }) => runId && !found.has(occurrenceId)).map(({ runId }) => runId),
    (ids) => view.client.occurrence.findMany({ where: { runId: { in: ids } }, select: { id: true } }),
  );
  const renamed = await loadOccurrences(
    view,
    others.map(({ id }) => id),
  );
  return [...new Map([...found, ...renamed]).values()].sort(
    (a, b) => b.failedAt.getTime() - a.failedAt.getTime(),
  );
}

/** Announces the failures that nobody has set aside. Returns those that are not yet judged. */
async function announce(
  tx: Tx,
  channels: Channel[],
  rows: Row.AlertOutbox[],
  now: Date,
): Promise<Occurrence[]> {
  const view = await openView(tx, now);
  const occurrences = await occurrencesOf(view, rows);
  const incidents = indexBy(
    await loadIncidentsById(
      view,
      occurrences.map(({ incidentId }) => incidentId),
    ),
    ({ id }) => id,
  );
  const outcomes = await loadOccurrenceOutcomes(
    view,
    occurrences.map(({ id }) => id),
    view.runDecisions,
  );
  const recovered = new Set(outcomes.filter(({ recoveredBy }) => recoveredBy).map(({ id }) => id));
  const isSilenced = await loadSilenced(view, incidents.keys());
  const windows = await loadWindows(view);
  const failures = occurrences.flatMap((occurrence) => {
    const incident = incidents.get(occurrence.incidentId);
    const isQuiet =
      !incident ||
      incident.state === 'resolved' ||
      isSilenced(incident.id) ||
      recovered.has(occurrence.id) ||
      isHeldForMaintenance(view, windows, occurrence);
    return isQuiet ? [] : { occurrence, incident };
  });
  await announceFailures(tx, view, channels, failures);
  return occurrences.filter(({ incidentId }) => !incidents.has(incidentId));
}

/** Turns the outbox rows after an id into deliveries, in one transaction. Returns the last id read, if any. */
export async function readOutbox(tx: Tx, afterId: number, now: Date): Promise<number | undefined> {
  const { alertOutbox } = tx.client;
  const channels = (await listChannels(tx)).filter(({ paused }) => !paused);
  if (!channels.length) return void (await alertOutbox.deleteMany());
  const rows = await alertOutbox.findMany({
    where: { id: { gt: afterId } },
    orderBy: { id: 'asc' },
    take: BATCH,
  });
  const [oldest] = rows;
  if (!oldest || (now.getTime() - oldest.at.getTime() < LONGEST_WAIT_FOR_JUDGING && (await hasPending(tx))))
    return;
  const unjudged = await announce(tx, channels, rows, now);
  const done = rows.filter(
    (row) => !unjudged.some(({ id, runId }) => id === row.occurrenceId || (runId && runId === row.runId)),
  );
  await alertOutbox.deleteMany({ where: { id: { in: done.map(({ id }) => id) } } });
  return rows.at(-1)?.id;
}
