import { countBy, maxBy, uniq } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { pluralise } from '@/lib/base/words';
import { loadRowsWith } from '@/lib/db/query';
import { loadSpoiledAssets } from '@/lib/features/assets/states';
import { loadOccurrences } from '@/lib/features/runs/causes';
import { type View, getOwnership } from '@/lib/view/view';
import type { Outage } from './list-outages';
import { type Member, addHiddenMembers } from './members';
import { findStaleLoads } from './plan';

const SAMPLES = 20;

export const GOES_ELSEWHERE = 'This outage also involves workspaces that you cannot see.';

/** The latest failure of each incident, which is all that an outline has of it. */
function pickSamples(members: Member[]): Member[] {
  const latest = new Set(indexBy(members, ({ incidentId }) => incidentId).values());
  return members.filter((member) => latest.has(member)).slice(0, SAMPLES);
}

/** The earliest of those that have the commonest runbook. */
async function chooseCause(view: View, samples: Member[]) {
  const ids = samples.map(({ id }) => id);
  const matches = await loadRowsWith(view, 'RunbookMatch', 'occurrenceId', ids);
  const runbookOf = new Map(matches.map(({ occurrenceId, runbookId }) => [occurrenceId, runbookId]));
  const counts = countBy(matches, ({ runbookId }) => runbookId ?? 0);
  const chosen = maxBy(ids, (id) => counts[runbookOf.get(id) ?? -1] ?? 0);
  return chosen ? (await loadOccurrences(view, [chosen])).get(chosen) : undefined;
}

/** What a row or a message says of an outage: whose it is, what it leaves stale, and what to do. It needs no plan. */
export async function summariseOutage(
  view: View,
  {
    members,
    pipelineIds,
    state,
    goesElsewhere,
  }: Pick<Outage, 'members' | 'pipelineIds' | 'state'> & { goesElsewhere?: boolean },
) {
  const ids = new Set((await addHiddenMembers(view, members)).map(({ id }) => id));
  const spoiled = [...(await loadSpoiledAssets(view)).values()].filter(
    (asset) => asset.kind !== 'pipeline' && asset.occurrenceIds.some((id) => ids.has(id)),
  );
  const open = members.filter(({ isOpen }) => isOpen);
  const cause = await chooseCause(view, pickSamples(open.length ? open : members));
  const waiting = uniq(open.map(({ pipelineId }) => pipelineId)).length;
  const mustFix =
    !!cause &&
    (cause.runbook?.rerun === 'fix-first' ||
      (cause.errorClass === 'permanent' && cause.runbook?.rerun !== 'safe'));

  const isOursDone =
    !!goesElsewhere &&
    !waiting &&
    !(await findStaleLoads(view, members)).some(({ pipelineId }) => view.pipelines.has(pipelineId));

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
