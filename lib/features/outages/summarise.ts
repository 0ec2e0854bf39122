import { countBy, maxBy, uniq } from 'es-toolkit';
import { pluralise } from '@/lib/base/words';
import { loadSpoiledAssets } from '@/lib/features/assets/states';
import { loadOccurrences } from '@/lib/features/runs/causes';
import { type View, getOwnership } from '@/lib/view/view';
import type { Outage } from './list-outages';

/** What a row or a message says of an outage: whose it is, what it leaves stale, and what to do. It needs no plan. */
export async function summariseOutage(view: View, { members, pipelineIds, state }: Outage) {
  const ids = new Set(members.map(({ id }) => id));
  const spoiled = [...(await loadSpoiledAssets(view)).values()].filter(
    (asset) => asset.kind !== 'pipeline' && asset.occurrenceIds.some((id) => ids.has(id)),
  );
  const open = members.filter(({ isOpen }) => isOpen);
  const samples = [
    ...(
      await loadOccurrences(
        view,
        (open.length ? open : members).slice(0, 20).map(({ id }) => id),
      )
    ).values(),
  ];
  const counts = countBy(samples, ({ runbook }) => runbook?.id ?? 0);
  const cause = maxBy(
    samples.toSorted((a, b) => +a.failedAt - +b.failedAt),
    ({ runbook }) => (runbook ? (counts[runbook.id] ?? 0) : 0),
  );
  const waiting = uniq(open.map(({ pipelineId }) => pipelineId)).length;
  const mustFix =
    !!cause &&
    (cause.runbook?.rerun === 'fix-first' ||
      (cause.errorClass === 'permanent' && cause.runbook?.rerun !== 'safe'));

  const parts = [
    waiting &&
      `${waiting} of ${pluralise(pipelineIds.length, 'pipeline')} still ${waiting > 1 ? 'need' : 'needs'} a good run.`,
    !waiting && state === 'open' && 'The failures are fixed, but data was loaded from stale input meanwhile.',
    spoiled.length &&
      `${pluralise(spoiled.length, 'table or report is', 'tables and reports are')} known to be out of date.`,
  ];
  return {
    /** The failure that shows its error and runbook best. */
    cause,
    owners: uniq(pipelineIds.flatMap((id) => getOwnership(view, id).owner ?? [])).sort(),
    spoiled,
    progress: parts.filter(Boolean).join(' '),
    advice: !waiting
      ? 'Follow the plan to load the stale data again.'
      : mustFix
        ? 'Fix the cause first, or the reruns will fail again. Then follow the plan.'
        : 'Check that the cause has passed, then follow the plan.',
  };
}
