import { getAssetId } from '@/lib/rules/assets/names';
import { loadDeclaredLinks } from '@/lib/store/loaders/asset-links';
import { loadIsInFile } from '@/lib/store/loaders/file-entries';
import { type View, getPipelineFields } from '@/lib/view/view';
import { getAssetLabel } from './states';

/** What people have said that steps and pipelines read and write, oldest first. */
export async function listDeclaredLinks(view: View) {
  const isInFile = await loadIsInFile(view, 'links');
  return (await loadDeclaredLinks(view)).map(({ pipelineId, asset, ...link }) => ({
    ...link,
    inConfigFile: isInFile(link.id),
    ...getPipelineFields(view, pipelineId),
    asset: asset && { id: getAssetId(asset), kind: asset.kind, ...getAssetLabel(view, asset) },
  }));
}
export type ListedDeclaration = Awaited<ReturnType<typeof listDeclaredLinks>>[number];
