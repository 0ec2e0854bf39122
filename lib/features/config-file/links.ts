import { z } from 'zod';
import { groupInto, indexBy } from '@/lib/base/collections';
import { badInput } from '@/lib/base/errors';
import type { Reader, Row } from '@/lib/db';
import { LinkDeclaration, dropLink, nameTypedAsset, writeLink } from '@/lib/features/assets/declare-link';
import { ASSET_KINDS, getAssetId, namePipelineAsset } from '@/lib/rules/assets/names';
import { loadDeclaredLinks } from '@/lib/store/loaders/asset-links';
import { AUTHOR, type Section } from './section';

const NamedPipeline = z.strictObject({
  pipeline: z.string().min(1),
  workspace: z.string().min(1),
  pipelineId: z.string().optional().describe('Needed only where two in the workspace share the name.'),
});
type NamedPipeline = z.infer<typeof NamedPipeline>;

const PlacedAsset = z.strictObject({
  kind: z.enum(ASSET_KINDS).exclude(['pipeline']),
  host: z.string(),
  database: z.string(),
  name: z.string(),
});

const FileLink = NamedPipeline.extend({
  step: LinkDeclaration.shape.step,
  role: LinkDeclaration.shape.role,
  asset: z
    .union([z.string(), PlacedAsset])
    .optional()
    .describe('A table as "schema.table", a folder as "container/folder", or either with its store.'),
  fedBy: NamedPipeline.optional(),
})
  .refine(
    ({ role, asset, fedBy }) => [asset, fedBy].filter(Boolean).length === Number(role !== 'catches-up'),
    'Give one of asset and fedBy for a link, and neither for a step that catches up by itself.',
  )
  .refine(({ role, fedBy }) => !fedBy || role === 'reads', 'A pipeline can only be read from.');
type FileLink = z.infer<typeof FileLink>;

const toKey = ({ workspace, pipeline }: NamedPipeline) => JSON.stringify([workspace, pipeline]).toLowerCase();

const isNamesake = (one?: NamedPipeline, other?: NamedPipeline) =>
  !!one?.pipelineId && !!other?.pipelineId && one.pipelineId !== other.pipelineId;

const placeAsset = ({ asset, workspace }: FileLink) =>
  typeof asset === 'string' ? nameTypedAsset(asset, workspace, 'asset') : (asset ?? null);

async function loadPipelines({ client }: Reader) {
  const all = await client.pipeline.findMany({ where: { mergedIntoId: null } });
  const toNamed = ({ name, workspace }: Row.Pipeline) => ({ pipeline: name, workspace });
  const byKey = groupInto(all, (one) => toKey(toNamed(one)));
  const byId = indexBy(all, ({ id }) => id);
  const findAll = (named: NamedPipeline) => byKey.get(toKey(named)) ?? [];
  return {
    name(id: string): NamedPipeline | undefined {
      const found = byId.get(id);
      return found && { ...toNamed(found), ...(findAll(toNamed(found)).length > 1 && { pipelineId: id }) };
    },
    find(named: NamedPipeline): { id: string } | { waits: string } {
      const [found, twin] = findAll(named).filter(({ id }) => id === (named.pipelineId ?? id));
      const what = `${named.pipeline} in ${named.workspace}`;
      if (twin) return { waits: `there is more than one ${what}, so give its pipelineId` };
      return found ?? { waits: `Failpath has not seen ${what} yet` };
    },
  };
}

export const links: Section<FileLink> = {
  name: 'links',
  noun: 'link',
  isFixed: true,
  schema: FileLink,
  getKey(link) {
    const asset = placeAsset(link);
    return JSON.stringify([
      toKey(link),
      link.step,
      link.role,
      asset && getAssetId(asset),
      link.fedBy && toKey(link.fedBy),
    ]);
  },
  isOther: (one, other) => isNamesake(one, other) || isNamesake(one.fedBy, other.fedBy),
  getLabel({ pipeline, step, role, asset, fedBy }) {
    const other = typeof asset === 'string' ? asset : asset?.name;
    const what = fedBy ? `is fed by ${fedBy.pipeline}` : asset ? `${role} ${other}` : 'catches up';
    return `"${step && `${step} in `}${pipeline} ${what}"`;
  },
  async list(db) {
    const pipelines = await loadPipelines(db);
    return (await loadDeclaredLinks(db)).flatMap(({ id, pipelineId, step, role, asset }) => {
      const own = pipelines.name(pipelineId);
      const fedBy = asset?.kind === 'pipeline' ? pipelines.name(asset.host) : null;
      if (!own || fedBy === undefined) return [];
      const other = fedBy ? { fedBy } : asset && { asset: PlacedAsset.parse(asset) };
      return { id: String(id), entry: { ...own, step, role, ...other } };
    });
  },
  async write(tx, entry, _, now) {
    if (entry.fedBy && toKey(entry.fedBy) === toKey(entry) && entry.fedBy.pipelineId === entry.pipelineId)
      throw badInput('fedBy: a pipeline cannot feed itself');
    const pipelines = await loadPipelines(tx);
    const [own, feeder] = [pipelines.find(entry), entry.fedBy && pipelines.find(entry.fedBy)];
    if ('waits' in own) return own;
    if (feeder && 'waits' in feeder) return feeder;
    const asset = feeder ? namePipelineAsset(feeder.id) : placeAsset(entry);
    const link = { pipelineId: own.id, step: entry.step, role: entry.role, asset };
    return { id: String((await writeLink(tx, AUTHOR, link, now)).id) };
  },
  remove: (tx, id, now) => dropLink(tx, AUTHOR, Number(id), now),
};
