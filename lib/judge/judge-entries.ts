import { difference, partition } from 'es-toolkit';
import type { Tx } from '@/lib/db';
import { deleteWith, loadRowsWith } from '@/lib/db/query';
import { UNLINKED } from '@/lib/rules/facts/facts';
import { restoreJobLeads } from '@/lib/store/facts/call-leads';
import { forgetLoads } from './assets/store-loads';
import { storeRuns } from './judge-runs';
import { addRelatives } from './load-families';
import { deferEntries, markEntriesAround } from './match-entries';
import { type Origin, clearPending, makeDayKey, markPending } from '@/lib/store/queues/pending';
import { loadClaims, placeEntries } from './place-entries';
import type { Gathered } from './run-batch';
import { storeOccurrences } from './store-occurrences';

// A log entry that names no run stands as a run of its own, until it is matched to a real one.

/** Removes the judgements of runs that only a log entry had made, once it is taken back or matched. */
async function forgetRuns(tx: Tx, runIds: string[], origin: Origin) {
  const judged = await loadRowsWith(tx, 'JudgedRun', 'id', runIds);
  if (!judged.length) return;
  const ids = judged.map(({ id }) => id);
  await storeOccurrences(tx, [], new Map(), 'UTC', origin, ids);
  await forgetLoads(tx, ids, origin);
  await deleteWith(tx, 'StepResult', 'runId', ids);
  await deleteWith(tx, 'JudgedRun', 'id', ids);
  await deleteWith(tx, 'SetAsideRun', 'runId', ids);
  const days = judged.map(({ pipelineId, day }) => makeDayKey(pipelineId, day));
  for (const kind of ['day', 'load'] as const) await markPending(tx, kind, days, origin);
}

const NOTHING: Gathered = { familyIds: [], store: async () => {} };

/** The marks of real runs stay until their judgements are stored. */
export async function gatherMarkedRuns(tx: Tx, runIds: string[], origin: Origin): Promise<Gathered> {
  const [unlinked, named] = partition(runIds, (id) => id.startsWith(UNLINKED));
  if (origin === 'rebuild') await restoreJobLeads(tx, named);
  // Judging a run judges its relatives, so no entry may be left in any of them that does not belong there.
  const family = await addRelatives(tx, named);
  const { ownIds, otherIds } = await loadClaims(tx, family);
  const real = difference(named, ownIds);
  await clearPending(tx, 'run', difference(runIds, real), origin);
  await deferEntries(tx, [...unlinked, ...ownIds], origin);
  await markPending(tx, 'run', (await placeEntries(tx, otherIds, origin)).moved, origin);
  if (!real.length) return NOTHING;
  return {
    familyIds: ownIds.length || otherIds.length ? await addRelatives(tx, difference(family, ownIds)) : family,
    async store(tx, assessment) {
      await clearPending(tx, 'run', real, origin);
      // The entries that a run could explain before matter as much as those that it can now.
      await markEntriesAround(tx, real, origin);
      await storeRuns(tx, assessment, origin);
      await markEntriesAround(tx, real, origin);
      const known = await loadRowsWith(tx, 'RunMention', 'runId', [...real, ...otherIds]);
      await forgetRuns(
        tx,
        difference(
          [...real, ...otherIds],
          known.map(({ runId }) => runId),
        ),
        origin,
      );
    },
  };
}

export async function gatherEntries(tx: Tx, runIds: string[], origin: Origin): Promise<Gathered> {
  await clearPending(tx, 'entry', runIds, origin);
  const { remaining, touched } = await placeEntries(tx, runIds, origin);
  return {
    familyIds: await addRelatives(tx, remaining),
    async store(tx, assessment) {
      if (remaining.length) await storeRuns(tx, assessment, origin);
      await forgetRuns(tx, difference(touched, remaining), origin);
    },
  };
}
