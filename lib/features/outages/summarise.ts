import { countBy, maxBy, uniq } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { pluralise } from '@/lib/base/words';
import { loadRowsWith } from '@/lib/db/query';
import { loadSpoiledAssets } from '@/lib/features/assets/states';
import { type Occurrence, loadOccurrences } from '@/lib/features/runs/causes';
import { type View, getOwnership } from '@/lib/view/view';
import type { Outage } from './list-outages';
import { type Member, addHiddenMembers } from './members';
import { findStaleLoads } from './plan';

const SAMPLES = 20;

export const GOES_ELSEWHERE = 'This outage also involves workspaces that you cannot see.';

type Summarised = Pick<Outage, 'members' | 'pipelineIds' | 'state'> & { goesElsewhere?: boolean };

/** The latest failure of each incident, which is all that an outline has of it. Open ones speak for the rest. */
function pickSamples(all: Member[]): Member[] {
  const open = all.filter(({ isOpen }) => isOpen);
  const members = open.length ? open : all;
  const latest = new Set(indexBy(members, ({ incidentId }) => incidentId).values());
  return members.filter((member) => latest.has(member)).slice(0, SAMPLES);
}

/** Of each outage, the earliest of those that have the commonest runbook. */
async function chooseCauses(view: View, outages: Summarised[]) {
  const sampleIds = outages.map(({ members }) => pickSamples(members).map(({ id }) => id));
  const matches = await loadRowsWith(view, 'RunbookMatch', 'occurrenceId', sampleIds.flat());
  const runbookOf = new Map(matches.map(({ occurrenceId, runbookId }) => [occurrenceId, runbookId]));
  const chosenIds = sampleIds.map((ids) => {
    const counts = countBy(
      ids.filter((id) => runbookOf.has(id)),
      (id) => runbookOf.get(id) ?? 0,
    );
    return maxBy(ids, (id) => counts[runbookOf.get(id) ?? -1] ?? 0) ?? '';
  });
  const causes = await loadOccurrences(view, chosenIds);
  return chosenIds.map((id) => causes.get(id));
}

export const isOwnPartDone = async (view: View, members: Member[]) =>
  !members.some(({ isOpen }) => isOpen) &&
  !(await findStaleLoads(view, members)).some(({ pipelineId }) => view.pipelines.has(pipelineId));

async function summarise(
  view: View,
  { members, pipelineIds, state, goesElsewhere }: Summarised,
  cause: Occurrence | undefined,
) {
  const ids = new Set((await addHiddenMembers(view, members)).map(({ id }) => id));
  const spoiled = [...(await loadSpoiledAssets(view)).values()].filter(
    (asset) => asset.kind !== 'pipeline' && asset.occurrenceIds.some((id) => ids.has(id)),
  );
  const open = members.filter(({ isOpen }) => isOpen);
  const waiting = uniq(open.map(({ pipelineId }) => pipelineId)).length;
  const mustFix =
    !!cause &&
    (cause.runbook?.rerun === 'fix-first' ||
      (cause.errorClass === 'permanent' && cause.runbook?.rerun !== 'safe'));

  const isOursDone = !!goesElsewhere && (await isOwnPartDone(view, members));

  const parts = [
    waiting &&
      `${waiting} of ${pluralise(pipelineIds.length, 'pipeline')} still ${waiting > 1 ? 'need' : 'needs'} a good run.`,
    !waiting &&
      state === 'open' &&
      (isOursDone
        ? 'Your part is done.'
        : `${goesElsewhere ? 'Your' : 'The'} failures are fixed, but data was loaded from stale input meanwhile.`),
    spoiled.length &&
      `${pluralise(spoiled.length, 'table or report is', 'tables and reports are')} known to be out of date.`,
    goesElsewhere && GOES_ELSEWHERE,
  ];
  return {
    /** The failure that shows its error and runbook best. */
    cause,
    owners: uniq(pipelineIds.flatMap((id) => getOwnership(view, id).owner ?? [])).sort(),
    spoiled,
    progress: parts.filter(Boolean).join(' '),
    advice: isOursDone
      ? 'It stays open until it is over there too.'
      : !waiting
        ? 'Follow the plan to load the stale data again.'
        : mustFix
          ? 'Fix the cause first, or the reruns will fail again. Then follow the plan.'
          : 'Check that the cause has passed, then follow the plan.',
  };
}
export type OutageSummary = Awaited<ReturnType<typeof summarise>>;

/** What a row or a message says of an outage: whose it is, what it leaves stale, and what to do. It needs no plan. */
export const summariseOutage = async (view: View, outage: Summarised) =>
  summarise(view, outage, (await chooseCauses(view, [outage]))[0]);

/** The same for a list, by outage. */
export async function summariseOutages(view: View, outages: (Summarised & { id: number })[]) {
  const causes = await chooseCauses(view, outages);
  const summaries = new Map<number, OutageSummary>();
  for (const [at, outage] of outages.entries())
    summaries.set(outage.id, await summarise(view, outage, causes[at]));
  return summaries;
}
