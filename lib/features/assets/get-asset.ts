import { uniqBy } from 'es-toolkit';
import { UserError } from '@/lib/base/errors';
import { loadRowsWith } from '@/lib/db/query';
import { catchesUp } from '@/lib/rules/assets/links';
import { type View, getPipelineFields } from '@/lib/view/view';
import { getAssetGraph } from './graph';
import { loadLinksInto } from './links';
import { describeAssets } from './list-assets';
import { listDeclaredLinks } from './list-declared';
import { getReadyRecord } from './ready-record';
import { type Asset, loadAssets } from './states';

export async function requireAsset(view: View, id: string): Promise<Asset> {
  const asset = (await loadAssets(view, [id])).get(id);
  if (!asset)
    throw new UserError('not-found', 'There is no such asset. Its last link may have been removed.');
  return asset;
}

/** One asset with its state, its lineage, the steps that write it, and what people have said of it. */
export async function getAsset(view: View, id: string) {
  const asset = await requireAsset(view, id);
  const [described] = await describeAssets(view, [asset]);
  if (!described) throw new Error('An asset was not described.');
  const links = (await loadLinksInto(view, [id])).filter(({ pipelineId }) => pipelineId);
  const declared = await listDeclaredLinks(view);
  const writingSteps = uniqBy(links, ({ pipelineId, step }) => `${pipelineId}/${step}`).map(
    ({ pipelineId, step }) => ({
      ...getPipelineFields(view, pipelineId),
      step,
      /** False if nothing that it reads is known, so that stale input would go unseen. */
      hasInputs: links.some((one) => one.pipelineId === pipelineId && one.step === step && one.inputs.length),
      catchesUp: catchesUp(
        declared.flatMap((one) => (one.pipelineId === pipelineId ? { ...one, asset: null } : [])),
        step,
      ),
    }),
  );
  const isAboutWriter = (pipelineId: string, step: string) =>
    writingSteps.some((one) => one.pipelineId === pipelineId && [one.step, ''].includes(step));
  const backfills = await loadRowsWith(view, 'AssetBackfill', 'assetId', [id]);
  return {
    ...described,
    /** It has no loads of its own, and is as its inputs are. */
    follows: asset.follows,
    writingSteps,
    readyBy: await getReadyRecord(view, id),
    graph: await getAssetGraph(view, asset),
    declared: declared.filter(
      ({ asset: named, pipelineId, step, role }) =>
        named?.id === id || (isAboutWriter(pipelineId, step) && role !== 'writes'),
    ),
    backfills: backfills
      .sort((a, b) => b.id - a.id)
      .map(({ markedBy, at, note }) => ({ markedBy, at, note })),
  };
}
export type AssetReport = Awaited<ReturnType<typeof getAsset>>;
