import { listSome, pluralise } from '@/lib/base/words';
import type { Reach, ReachSize } from './reach';
import type { ReachedAsset } from './states';

export const REACH_LABELS = {
  spoiled: 'Incomplete now',
  missing: 'Still missing a load',
  atRisk: 'At risk downstream',
} as const;

/** People are told of tables and reports. The asset of a whole pipeline only leads to those. */
export const dropPipelines = (assets: ReachedAsset[]) => assets.filter(({ kind }) => kind !== 'pipeline');

export const nameAssetInText = ({ kind, name }: Pick<ReachedAsset, 'kind' | 'name'>) =>
  kind === 'pipeline' ? `what ${name} loads` : name;

const GOES_ELSEWHERE = 'This affects data in a workspace that you cannot see.';

/** What a reach cannot show. Null when it names some data, and every step that was stopped is linked. */
export function describeReachDoubt(reach: Reach): string | null {
  const { spoiled, missing, atRisk, unlinked, goesElsewhere } = reach;
  if (goesElsewhere)
    return `${GOES_ELSEWHERE} ${unlinked.length ? describeReachDoubt({ ...reach, goesElsewhere: false }) : ''}`.trim();
  const steps = unlinked.map(({ step }) => step);
  const isShared = (step: string) => steps.indexOf(step) !== steps.lastIndexOf(step);
  const names = listSome(
    unlinked.map(({ step, pipeline }) =>
      step && isShared(step) ? `${step} in ${pipeline}` : step || pipeline,
    ),
  );
  const isEmpty = !dropPipelines([...spoiled, ...missing, ...atRisk]).length;
  if (!names)
    return isEmpty ? 'No linked data is stale because of this now. Data that is not linked may be.' : null;
  return `${names} ${unlinked.length > 1 ? 'are' : 'is'} not linked to any data, so what ${isEmpty ? '' : 'else '}this leaves stale is not known.`;
}

/** Null when it reaches nothing that is linked, which is not to say nothing. */
export function describeReachSize({ reports, others }: ReachSize): string | null {
  const parts = [reports && pluralise(reports, 'report'), others && pluralise(others, 'data asset')];
  return reports || others ? `Affects ${parts.filter(Boolean).join(' and ')}` : null;
}

/** A reach as labelled lines, for alerts and the command line. */
export function listReachLines(reach: Reach): { label: string; text: string }[] {
  const lists = (['spoiled', 'missing', 'atRisk'] as const).map((part) => ({
    label: REACH_LABELS[part],
    text: listSome(dropPipelines(reach[part]).map(({ name }) => name)),
  }));
  return [...lists, { label: 'Data', text: describeReachDoubt(reach) ?? '' }].filter(({ text }) => text);
}
