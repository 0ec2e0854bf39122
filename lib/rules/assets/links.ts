import { compareText } from '@/lib/base/collections';
import { hashOf } from '@/lib/base/hash';
import { type AssetName, getAssetId } from './names';

/** How Failpath knows of a link. */
export const EVIDENCE = {
  row: 'The activity run names it',
  definition: 'The definition names it',
  property: 'A user property of the activity names it',
  log: 'The failure log or its control table names it',
  refresh: 'The model is refreshed there',
  relation: 'Fabric says that they are related',
  openlineage: 'An OpenLineage event names it',
  person: 'A person declared it',
  run: 'The pipeline’s runs',
  'owner-rule': 'An owner rule names the report',
  contains: 'One lies inside the other',
  'same-name': 'The names are the same, and one store is not known',
} as const;
export type Evidence = keyof typeof EVIDENCE;

export interface LinkEnd extends AssetName {
  id: string;
  evidence: Evidence;
}

export const makeEnd = ({ kind, host, database, name }: AssetName, evidence: Evidence): LinkEnd => ({
  id: getAssetId({ kind, host, database, name }),
  kind,
  host,
  database,
  name,
  evidence,
});

/** One way in which an asset is made from others. With no pipeline and no step, it only follows its inputs. */
export interface Link {
  id: string;
  /** Empty, with no target, for a step that only reads. */
  assetId: string;
  pipelineId: string;
  /** Empty for the whole pipeline. With no pipeline, the name of a job that only OpenLineage tells of. */
  step: string;
  target: LinkEnd | null;
  inputs: LinkEnd[];
}

export function makeLink(pipelineId: string, step: string, target: LinkEnd | null, given: LinkEnd[]): Link {
  const inputs = given
    .filter(({ id }) => id !== target?.id)
    .sort(
      (a, b) => compareText(a.id, b.id) || compareText(a.evidence, b.evidence) || compareText(a.name, b.name),
    )
    .filter(({ id }, at, sorted) => id !== sorted[at - 1]?.id);
  const ends = [target, ...inputs].map((end) => end && [end.id, end.name, end.evidence]);
  return { id: hashOf(pipelineId, step, ends), assetId: target?.id ?? '', pipelineId, step, target, inputs };
}

export const isStanding = ({ pipelineId, step }: Link) => !pipelineId && !step;

export const LINK_ROLES = ['reads', 'writes', 'catches-up'] as const;

/** A person's word about a step, or about a whole pipeline if the step is empty. */
export interface DeclaredLink {
  pipelineId: string;
  step: string;
  role: (typeof LINK_ROLES)[number];
  /** Null for `catches-up`. */
  asset: AssetName | null;
}

export const listDeclaredEnds = (declared: DeclaredLink[], step: string, role: DeclaredLink['role']) =>
  declared.flatMap((one) =>
    one.step === step && one.role === role && one.asset ? makeEnd(one.asset, 'person') : [],
  );

export const catchesUp = (declared: DeclaredLink[], step: string) =>
  declared.some((one) => one.role === 'catches-up' && [step, ''].includes(one.step));
