import { uniq } from 'es-toolkit';
import { ELSEWHERE } from '@/lib/base/elsewhere';
import { listSome } from '@/lib/base/words';
import { loadRowsWith } from '@/lib/db/query';
import { FOREVER, type Period } from '@/lib/rules/assets/periods';
import type { Advice, Reason } from '@/lib/rules/rerun/advice';
import { type View, getWholeView } from '@/lib/view/view';
import { describeCause, listIncidentsOf, loadFirstCauses } from './explain';
import { nameAssetInText } from './reach-words';
import { listReached, loadAssets } from './states';

/** The loads of a run and of its children that began on spoiled input. */
async function loadStalePeriods(view: View, runId: string): Promise<Period[]> {
  const seen = new Set([runId]);
  const periods: Period[] = [];
  for (let frontier = [runId]; frontier.length;) {
    periods.push(...((await loadRowsWith(view, 'AssetPeriod', 'runId', frontier)) as Period[]));
    const children = await loadRowsWith(view, 'JudgedRun', 'parentRunId', frontier);
    frontier = children.flatMap(({ id }) => (seen.has(id) ? [] : id));
    frontier.forEach((id) => seen.add(id));
  }
  return periods.filter(({ state }) => state === 'stale-input');
}

/** What a run read that was not whole, and why. Null if nothing is known to have been. */
export async function loadStaleInput(view: View, runId: string, ownOccurrenceIds: string[]) {
  const own = new Set(ownOccurrenceIds);
  // A child in another workspace may have read the stale data.
  const periods = (await loadStalePeriods(await getWholeView(view), runId)).filter(
    ({ occurrenceIds }) => !occurrenceIds.length || occurrenceIds.some((id) => !own.has(id)),
  );
  if (!periods.length) return null;
  const loadedIds = new Set(periods.map(({ assetId }) => assetId));
  const inputIds = periods.flatMap((period) => period.inputIds);
  const assets = await loadAssets(view, [...loadedIds, ...inputIds]);
  const outerIds = inputIds.filter((id) => !loadedIds.has(id));
  const inputs = listReached(assets, outerIds.length ? outerIds : inputIds);
  const causeIds = uniq(periods.flatMap(({ occurrenceIds }) => occurrenceIds)).filter((id) => !own.has(id));
  const causes = await loadFirstCauses(view, causeIds);
  const because = causes[0] ? `, because ${describeCause(causes[0])}` : '';
  return {
    text: `This run read ${listSome(inputs.map(nameAssetInText), 3) || ELSEWHERE.data} while that data was incomplete${because}.`,
    /** Each with its state now. */
    inputs,
    incidents: listIncidentsOf(causes),
    isStillStale: periods.some(({ until }) => until >= FOREVER),
    /** What it loaded that no later load has replaced. */
    stillStale: listReached(
      assets,
      periods.flatMap(({ assetId, until }) => (until >= FOREVER ? assetId : [])),
    ),
  };
}
type StaleInput = NonNullable<Awaited<ReturnType<typeof loadStaleInput>>>;

/** "No rerun needed" would be a wrong reassurance, unless its reason is a rerun that recovered the run. */
export function adviseOnStaleRun(
  rerun: { advice: Advice; reasons: Reason[] },
  staleInput: StaleInput | null,
) {
  if (!staleInput || rerun.advice !== 'none' || rerun.reasons.some(({ runId }) => runId)) return null;
  const text = staleInput.isStillStale
    ? 'Once its input is complete, run it again in full.'
    : 'A later run has loaded the same data since. Check that it includes what this run missed.';
  return {
    advice: 'check-first' as const,
    reasons: [{ text: 'This run worked on stale input.' }, { text }] as Reason[],
  };
}
