import { difference, partition } from 'es-toolkit';
import type { Tx } from '@/lib/db';
import { deleteWith, rowsWith } from '@/lib/db/query';
import { UNLINKED } from '@/lib/formats/facts';
import { judgeRuns } from './judge-runs';
import { deferEntries, markEntriesAround, matchEntries } from './match-entries';
import { type Origin, dayKey, markPending } from './pending';
import { storeOccurrences } from './store-occurrences';

// A log entry with no run id stands as a run of its own, until it is matched to a real one.

/** Removes the judgements of runs that only a log entry had made, once it is taken back or matched. */
async function forgetRuns(tx: Tx, runIds: string[], origin: Origin) {
  const judged = await rowsWith(tx, 'JudgedRun', 'id', runIds);
  if (!judged.length) return;
  const ids = judged.map(({ id }) => id);
  await storeOccurrences(tx, [], 'UTC', origin, ids);
  await deleteWith(tx, 'StepResult', 'runId', ids);
  await deleteWith(tx, 'JudgedRun', 'id', ids);
  await markPending(
    tx,
    'day',
    judged.map(({ pipelineId, day }) => dayKey(pipelineId, day)),
    origin,
  );
}

export async function judgeMarkedRuns(tx: Tx, runIds: string[], origin: Origin): Promise<void> {
  const [unlinked, real] = partition(runIds, (id) => id.startsWith(UNLINKED));
  await deferEntries(tx, unlinked, origin);
  if (!real.length) return;
  // The entries that a run could explain before matter as much as those that it can now.
  await markEntriesAround(tx, real, origin);
  await judgeRuns(tx, real, origin);
  await markEntriesAround(tx, real, origin);
  const known = (await rowsWith(tx, 'RunMention', 'runId', real)).map(({ runId }) => runId);
  await forgetRuns(tx, difference(real, known), origin);
}

export async function judgeEntries(tx: Tx, unlinkedIds: string[], origin: Origin): Promise<void> {
  const alone = await matchEntries(tx, unlinkedIds, origin);
  if (alone.length) await judgeRuns(tx, alone, origin);
  await forgetRuns(tx, difference(unlinkedIds, alone), origin);
}
