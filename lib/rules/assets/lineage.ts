import { graphlib } from '@dagrejs/dagre';
import { compareText, groupInto } from '@/lib/base/collections';
import { type Evidence, type Link, type LinkEnd, makeEnd, makeLink } from './links';
import {
  type AssetName,
  getOwningWorkspace,
  getPipelineAssetId,
  isStored,
  isUnplaced,
  toPlainName,
} from './names';

const listEnds = ({ target, inputs }: Link) => (target ? [target, ...inputs] : inputs);

/** Every asset that some links name, by the fullest spelling of its name. */
export const listAssets = (links: Link[]): LinkEnd[] =>
  [...groupInto(links.flatMap(listEnds), ({ id }) => id).values()].map((ends) =>
    ends.reduce((best, end) =>
      (best.name.length - end.name.length || compareText(end.name, best.name)) < 0 ? end : best,
    ),
  );

const placeKey = ({ host, database }: AssetName, name: string) => JSON.stringify([host, database, name]);

const listParents = ({ name }: AssetName) =>
  name
    .split('/')
    .map((_, depth, segments) => segments.slice(0, depth).join('/'))
    .slice(1);

/**
 * An asset that nothing writes by its own name follows those that hold the same data: the tables of a lakehouse,
 * a folder above or below it, and a table of that name whose store is not known.
 */
export function findImpliedLinks(links: Link[], getWorkspace: (pipelineId: string) => string): Link[] {
  const assets = listAssets(links);
  const writtenIds = new Set(links.map(({ assetId }) => assetId));
  const written = assets.filter(({ id, kind }) => writtenIds.has(id) && isStored(kind));
  const folders = written.filter(({ kind }) => kind === 'folder');
  const byHost = groupInto(written, ({ host }) => host);
  const byName = groupInto(written, (asset) => asset.kind + toPlainName(asset));
  const byPath = groupInto(folders, (folder) => placeKey(folder, folder.name));
  const byParent = groupInto(
    folders.flatMap((folder) =>
      listParents(folder).map((parent) => ({ folder, key: placeKey(folder, parent) })),
    ),
    ({ key }) => key,
  );
  const uses = new Set(
    links.flatMap((link) => listEnds(link).map(({ id }) => id + getWorkspace(link.pipelineId).toLowerCase())),
  );
  const mayBe = (loose: LinkEnd, other: LinkEnd) =>
    isUnplaced(loose)
      ? uses.has(other.id + getOwningWorkspace(loose))
      : loose.host === other.host && !loose.database;

  function findHolders(asset: LinkEnd): LinkEnd[] {
    if (asset.kind === 'store') return byHost.get(asset.host) ?? [];
    if (asset.kind !== 'folder') return [];
    const above = listParents(asset).flatMap((parent) => byPath.get(placeKey(asset, parent)) ?? []);
    return [
      ...above.slice(-1),
      ...(byParent.get(placeKey(asset, asset.name)) ?? []).map(({ folder }) => folder),
    ];
  }

  return assets
    .filter(({ id, kind }) => !writtenIds.has(id) || kind === 'store')
    .flatMap((asset) => {
      const namesakes = byName.get(asset.kind + toPlainName(asset)) ?? [];
      const found: [Evidence, LinkEnd[]][] = [
        ['contains', findHolders(asset)],
        ['same-name', namesakes.filter((other) => mayBe(asset, other) || mayBe(other, asset))],
      ];
      return found.flatMap(([evidence, inputs]) =>
        inputs.length
          ? makeLink(
              '',
              '',
              makeEnd(asset, evidence),
              inputs.map((one) => makeEnd(one, evidence)),
            )
          : [],
      );
    });
}

export const listEdges = (links: Link[]) =>
  links.flatMap(({ assetId: toId, inputs }) =>
    toId ? inputs.map(({ id: fromId }) => ({ fromId, toId })) : [],
  );

/** Gives assets that feed each other one label. Others have none. */
export function labelCycles(links: Link[]): Map<string, string> {
  const graph = new graphlib.Graph();
  // What is only read is in no cycle, and a loop may read thousands of tables.
  const made = new Set(
    links.flatMap(({ assetId, pipelineId }) =>
      pipelineId ? [assetId, getPipelineAssetId(pipelineId)] : assetId,
    ),
  );
  for (const { fromId, toId } of listEdges(links)) if (made.has(fromId)) graph.setEdge(fromId, toId);
  for (const { assetId, pipelineId } of links)
    if (assetId && pipelineId) graph.setEdge(assetId, getPipelineAssetId(pipelineId));
  return new Map(
    graphlib.alg
      .tarjan(graph)
      .filter((ids) => ids.length > 1)
      .flatMap((ids) => ids.sort().map((id): [string, string] => [id, ids[0] ?? ''])),
  );
}
