import { isEqual } from 'es-toolkit';
import type { Tx } from '@/lib/db';
import { liftLimit } from '@/lib/db/limited-db';
import { loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { type ItemSighting, type ReportedRun, mergeReports } from '@/lib/rules/facts/lineage';
import { loadReportedRuns } from '@/lib/store/loaders/lineage';
import { markLineage } from '@/lib/store/queues/asset-marks';
import { type Origin, markPending } from '@/lib/store/queues/pending';
import { makeVersion } from './versions';

/** Adds one OpenLineage event to what is known of its run. False if it says nothing new. */
export async function storeReport(tx: Tx, given: ReportedRun, origin: Origin): Promise<boolean> {
  const [before] = await loadReportedRuns(tx, 'key', [given.key]);
  const after = mergeReports(given, before ?? given);
  if (isEqual(after, before)) return false;
  await upsert(tx, 'ReportedRun', [after], { key: ['key'] });
  await markPending(tx, 'report', [after.key], origin);
  const owners = await liftLimit(tx, (tx) =>
    loadRowsWith(tx, 'RunMention', 'runId', [after.ownerId, before?.ownerId ?? '']),
  );
  await markPending(
    tx,
    'run',
    owners.map(({ runId }) => runId),
    origin,
  );
  return true;
}

/** The latest answer to each question counts. */
export async function storeItemSightings(tx: Tx, sightings: ItemSighting[], origin: Origin): Promise<void> {
  if (!sightings.length) return;
  const scopes = sightings.map(({ scope }) => scope);
  const loadContents = async () =>
    (await loadRowsWith(tx, 'ItemSighting', 'scope', scopes)).map(({ scope, items, relations }) =>
      JSON.stringify([scope, items, relations]),
    );
  const before = new Set(await loadContents());
  const rows = sightings.map((one) => ({ ...one, version: makeVersion(one, one.seenAt.toISOString()) }));
  await upsert(tx, 'ItemSighting', rows, { key: ['scope'], greatest: 'version' });
  if ((await loadContents()).some((content) => !before.has(content))) await markLineage(tx, origin);
}
