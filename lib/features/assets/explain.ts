import { uniq, uniqBy } from 'es-toolkit';
import { ELSEWHERE } from '@/lib/base/elsewhere';
import { formatTime } from '@/lib/base/times';
import { type Occurrence, loadOccurrences } from '@/lib/features/runs/causes';
import { isRunId } from '@/lib/rules/assets/loads';
import type { AssetDoubt } from '@/lib/rules/assets/status';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import { type View, getPipelineFields } from '@/lib/view/view';
import { type Asset, loadAssets } from './states';

/** Enough to name the first cause and the incidents. A report may have thousands behind it. */
const CAUSES_READ = 50;

const compareTimes = (a: Occurrence, b: Occurrence) => a.failedAt.getTime() - b.failedAt.getTime();

/** Earliest first. */
export const loadFirstCauses = async (view: View, occurrenceIds: string[]) =>
  [...(await loadOccurrences(view, occurrenceIds.slice(0, CAUSES_READ))).values()].sort(compareTimes);

export const listIncidentsOf = (causes: Occurrence[]) =>
  uniqBy(
    causes.filter(({ isElsewhere }) => !isElsewhere),
    ({ incidentId }) => incidentId,
  ).map(({ incidentId, pipeline, step, summary, runId }) => ({
    id: incidentId,
    ...{ pipeline, step, summary },
    runId: runId || null,
  }));

export function describeCause({
  kind,
  step,
  pipeline,
  isElsewhere,
}: Pick<Occurrence, 'kind' | 'step' | 'pipeline'> & { isElsewhere?: boolean }): string {
  if (isElsewhere) return `${pipeline} failed`;
  if (kind === 'overdue') return `${pipeline} did not run in time`;
  if (kind === 'cancelled') return `a run of ${pipeline} was cancelled`;
  if (kind === 'empty-load') return `${step} in ${pipeline} loaded far fewer rows than usual`;
  if (kind === 'written-twice') return `${step} in ${pipeline} wrote its rows twice`;
  return step === NO_STEP ? `${pipeline} failed` : `${step} failed in ${pipeline}`;
}

const nameSome = ([first = '', ...others]: string[]) =>
  others.length ? `${first} and ${others.length > 1 ? `${others.length} others` : others[0]}` : first;

/** Names keep their own spelling. */
const startSentence = (text: string) => text.replace(/^a(?= \w+ in another workspace)/, 'A');

/** For a miss that is no incident. */
function describeMiss({ outcome, state }: Asset, pipeline: string): string {
  if (state === 'stale-input') return 'a load upstream was missed';
  return outcome === 'failed'
    ? `${pipeline} reported that its write failed`
    : `a run of ${pipeline} was stopped part-way`;
}

function writeHeadline(view: View, asset: Asset, causes: Occurrence[], inputs: string[]): string {
  const format = (time: Date | null) => (time ? formatTime(time, view.settings.timeZone, view.now) : '');
  const { pipeline: named, workspace } = getPipelineFields(view, asset.pipelineId);
  // A job that only OpenLineage tells of has no pipeline.
  const pipeline = named || asset.step;
  const [since, loaded, input] = [format(asset.since), format(asset.loadedAt), nameSome(inputs)];
  const [cause] = causes;
  const isElsewhere = !!view.limit && asset.occurrenceIds.length > 0;
  const because = cause
    ? describeCause(cause)
    : isElsewhere
      ? `something went wrong in another workspace`
      : describeMiss(asset, pipeline);
  const doubts: Record<AssetDoubt, string> = {
    'never-loaded': 'Failpath has seen no load of it.',
    loading: `${pipeline} is loading it now.`,
    emptied: `${pipeline} emptied it, and no load has been seen since.`,
    unchecked: `The latest run of ${pipeline} could not be checked.`,
    'source-stale': named
      ? `It was loaded on ${loaded}, but the run history of ${workspace || 'another workspace'} is out of date.`
      : `It was loaded on ${loaded}, and ${pipeline} has reported nothing since.`,
    old: `It was last loaded on ${loaded}, which is longer ago than usual.`,
    'not-judged':
      'Failpath hit an error while judging it, or something that it hangs on, and will try again.',
    'input-unknown': `The state of ${input || ELSEWHERE.data} is not known.`,
  };
  // A stretch may be of several nights, and only the causes of the latest are at hand.
  const isLater = !!cause && !!asset.since && cause.runStartedAt > asset.since;
  const sinceWhy = isLater
    ? `since ${since}. Most recently, ${because}.`
    : `since ${since}, because ${because}.`;
  switch (asset.state) {
    case 'behind':
      return `Behind ${sinceWhy}`;
    case 'stale-input':
      return asset.follows || !input || isLater
        ? `Stale ${sinceWhy}`
        : `Stale since ${since}: it was loaded from ${input} after ${because}.`;
    case 'suspect':
      return `Suspect ${sinceWhy}`;
    case 'gaps':
      return asset.follows
        ? `An earlier load of ${input || ELSEWHERE.data} is still missing.`
        : `The load of ${since} is still missing, because ${because}. Later loads did not recover it.`;
    case 'unknown':
      return `Not known. ${startSentence(doubts[asset.doubt ?? 'never-loaded'])}`;
    case 'current':
      if (asset.follows) return 'Current, because everything that it is known to read is current.';
      return asset.outcome === 'backfilled'
        ? `Current. A person marked it as backfilled on ${loaded}.`
        : `Current. ${startSentence(pipeline)} loaded it on ${loaded}.`;
  }
}

/** Assets as every page, command and route gives them: the state, and why, with the incidents behind it. */
export async function explainAssets(view: View, assets: Asset[]) {
  const all = await loadAssets(
    view,
    assets.flatMap(({ inputIds }) => inputIds),
  );
  const occurrences = await loadOccurrences(
    view,
    assets.flatMap(({ occurrenceIds }) => occurrenceIds.slice(0, CAUSES_READ)),
  );
  return assets.map((asset) => {
    const { id, kind, name, store, state, doubt, since, loadedAt, rows, runId } = asset;
    const causes = asset.occurrenceIds
      .flatMap((occurrenceId) => occurrences.get(occurrenceId) ?? [])
      .sort(compareTimes);
    const inputs = uniq(asset.inputIds.flatMap((inputId) => all.get(inputId)?.name ?? [])).sort();
    return {
      ...{ id, kind, name, store, state, doubt, since, loadedAt, rows },
      headline: writeHeadline(view, asset, causes, asset.kind === 'pipeline' && !asset.follows ? [] : inputs),
      /** The run whose load decides its state. */
      runId: isRunId(runId) && (!view.limit || view.pipelines.has(asset.pipelineId)) ? runId : null,
      incidents: listIncidentsOf(causes),
    };
  });
}
