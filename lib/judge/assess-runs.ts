import { runWithinTime } from '@/lib/base/time-limit';
import type { Tx } from '@/lib/db';
import { type Surroundings, listFamilyLoads } from '@/lib/rules/assets/family-loads';
import { type FamilyMember, diagnoseFamilies } from '@/lib/rules/diagnosis/diagnose';
import { loadDeclaredLinks } from '@/lib/store/loaders/asset-links';
import { loadReportedRuns } from '@/lib/store/loaders/lineage';
import { type Settings, readSettings } from '@/lib/store/loaders/settings';
import { removeStamps } from '@/lib/store/queues/run-stamps';
import { loadLessons } from './assets/lessons';
import type { ListedLoads } from './assets/store-loads';
import { storeJobSteps } from './job-steps';
import { type Recurring, listWork, loadRecurring } from './judge-work';
import { type PlacedRun, type SetAside, loadFamilies } from './load-families';
import { removeKnownSecrets } from './redaction/remove-known';

/** All that the rules need to know of some families. */
export interface RunInputs extends Omit<Surroundings, 'work'> {
  runs: PlacedRun[];
  settings: Settings;
  recurring: Recurring;
}

export interface Assessment extends RunInputs, ListedLoads {
  members: FamilyMember<PlacedRun>[];
}

/** `familyIds` must hold every relative of each run. */
export async function readRunInputs(tx: Tx, familyIds: string[], aside?: SetAside): Promise<RunInputs> {
  await storeJobSteps(tx, familyIds);
  let runs = await loadFamilies(tx, familyIds, aside);
  if (await removeKnownSecrets(tx, runs)) {
    await removeStamps(tx, familyIds);
    runs = await loadFamilies(tx, familyIds, aside);
  }
  const pipelineIds = runs.map(({ pipelineId }) => pipelineId);
  return {
    runs,
    settings: await readSettings(tx),
    recurring: await loadRecurring(tx, pipelineIds),
    declaredLinks: await loadDeclaredLinks(tx),
    reports: await loadReportedRuns(
      tx,
      'ownerId',
      runs.map(({ id }) => id),
    ),
    lessons: await loadLessons(tx, pipelineIds),
  };
}

const LEAST_LIMIT_MS = 20_000;

/** A millisecond for each row is more than ten times what a slow machine needs. */
const getTimeLimitMs = (runs: PlacedRun[]) =>
  runs.reduce((ms, { attempts, log }) => ms + 1 + attempts.length + log.length, LEAST_LIMIT_MS);

/** Applies the rules, which needs no database. Throws if that takes too long. */
export function assessRuns(inputs: RunInputs): Assessment {
  const timeLimitMs = getTimeLimitMs(inputs.runs);
  return runWithinTime(timeLimitMs, () => {
    const members = diagnoseFamilies(inputs.runs, inputs.settings.errorWords);
    const known = { ...inputs, work: listWork(members, inputs.recurring) };
    return { ...known, members, timeLimitMs, found: listFamilyLoads(members, known) };
  });
}
