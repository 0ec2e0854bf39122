import { uniq } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { loadRowsWith } from '@/lib/db/query';
import { getPipelineAssetId } from '@/lib/rules/assets/names';
import { asLinks } from '@/lib/store/loaders/asset-links';
import type { View } from '@/lib/view/view';
import { dropOutdated } from './links';
import { listDeclaredLinks } from './list-declared';
import { listReached, loadAssets } from './states';
import { loadWorkingSteps } from './working-steps';

/** What each working step of a pipeline reads and writes, and what people have said of it. */
export async function getPipelineData(view: View, pipelineId: string) {
  const wholeId = getPipelineAssetId(pipelineId);
  const current = dropOutdated(asLinks(await loadRowsWith(view, 'AssetLink', 'pipelineId', [pipelineId])));
  const assets = await loadAssets(view, [
    wholeId,
    ...current.flatMap(({ assetId, inputs }) => [assetId, ...inputs.map(({ id }) => id)]),
  ]);
  const links = groupInto(current, ({ step }) => step);
  const declared = (await listDeclaredLinks(view)).filter((link) => link.pipelineId === pipelineId);
  const working = (await loadWorkingSteps(view, [pipelineId])).get(pipelineId) ?? [];
  const names = uniq([
    ...working.map(({ step }) => step),
    ...[...links.keys()].filter((step) => step || declared.some((one) => !one.step && one.asset)),
  ]);
  const steps = names.sort().map((step) => {
    const own = links.get(step) ?? [];
    return {
      step,
      isUnlinked: working.some((one) => one.step === step && !one.isLinked),
      reads: listReached(
        assets,
        own.flatMap(({ inputs }) => inputs.map(({ id }) => id)),
      ),
      writes: listReached(
        assets,
        own.flatMap(({ assetId }) => (assetId === wholeId ? [] : assetId)),
      ),
    };
  });
  return { whole: listReached(assets, [wholeId])[0] ?? null, steps, declared };
}
