import { uniq, uniqBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import type { Reader } from '@/lib/db';
import { loadRowsWith } from '@/lib/db/query';
import { EVIDENCE } from '@/lib/rules/assets/links';
import { type StoredLink, asLinks } from '@/lib/store/loaders/asset-links';
import { type View, getPipelineFields } from '@/lib/view/view';
import { type Direction, type Lineage, loadLineage, walkLineage } from './lineage';
import { type Asset, compareAssets, loadAssets } from './states';

const [DEEPEST, WIDEST] = [5, 6];

/** The nearest assets in one direction, a level at a time. Those that spoiled another come first, and then the worst. */
function pickLevels(
  assets: Map<string, Asset>,
  neighbours: Lineage,
  start: Asset,
  shown: Set<string>,
): Asset[][] {
  const levels: Asset[][] = [];
  for (let level = [start]; levels.length < DEEPEST; levels.push(level)) {
    const blamed = new Set(level.flatMap(({ inputIds }) => inputIds));
    level = uniq(level.flatMap(({ id }) => neighbours.get(id) ?? []))
      .flatMap((id) => (shown.has(id) ? [] : (assets.get(id) ?? [])))
      .sort((a, b) => Number(blamed.has(b.id)) - Number(blamed.has(a.id)) || compareAssets(a, b))
      .slice(0, WIDEST);
    if (!level.length) break;
    level.forEach(({ id }) => shown.add(id));
  }
  return levels;
}

/** Why Failpath believes that one asset feeds another. */
function listEvidence(view: View, from: Asset, to: Asset, linksInto: Map<string, StoredLink[]>) {
  const reading = (linksInto.get(to.id) ?? []).flatMap((link) =>
    link.inputs.flatMap((input) => (input.id === from.id ? { link, ends: [input, link.target] } : [])),
  );
  const writing = (to.kind === 'pipeline' ? (linksInto.get(from.id) ?? []) : [])
    .filter(({ pipelineId }) => pipelineId === to.host)
    .map((link) => ({ link, ends: [link.target] }));
  const found = [...reading, ...writing]
    .sort((a, b) => (b.link.lastAt?.getTime() ?? 0) - (a.link.lastAt?.getTime() ?? 0))
    .map(({ link: { pipelineId, step, lastAt }, ends }) => ({
      ...getPipelineFields(view, pipelineId),
      ...{ step, lastAt },
      grounds: uniq(ends.flatMap((end) => (end && end.evidence !== 'run' ? EVIDENCE[end.evidence] : []))),
    }));
  const ofRuns = {
    ...getPipelineFields(view, ''),
    step: '',
    lastAt: null,
    grounds: [
      from.kind === 'pipeline' ? 'It runs as a child of that pipeline' : 'A run of that pipeline read it',
    ],
  };
  return found.length ? uniqBy(found, ({ pipelineId, step }) => `${pipelineId}/${step}`) : [ofRuns];
}

/** Whether a lineage goes on outside the view's limit to workspaces. */
async function leadsElsewhere(view: View, direction: Direction, lineage: Lineage): Promise<boolean> {
  if (!view.limit) return false;
  const count = async (db: Reader) =>
    (await loadRowsWith(db, 'AssetEdge', direction === 'upstream' ? 'toId' : 'fromId', lineage.keys()))
      .length;
  return (await count(view)) < (await count(view.limit.whole));
}

/** The assets around one. `level` is below 0 upstream. A wide or deep lineage is cut, and `total` counts all of it. */
export async function getAssetGraph(view: View, asset: Asset) {
  const lineage = {
    upstream: await loadLineage(view, 'upstream', [asset.id]),
    downstream: await loadLineage(view, 'downstream', [asset.id]),
  };
  const assets = await loadAssets(view, [...lineage.upstream.keys(), ...lineage.downstream.keys()]);
  const shown = new Set([asset.id]);
  const pick = (direction: Direction, sign: number) =>
    pickLevels(assets, lineage[direction], asset, shown).flatMap((level, depth) =>
      level.map((one) => ({ asset: one, level: sign * (depth + 1) })),
    );
  const placed = [...pick('upstream', -1), { asset, level: 0 }, ...pick('downstream', 1)];
  const linksInto = groupInto(
    asLinks(await loadRowsWith(view, 'AssetLink', 'assetId', shown)),
    ({ assetId }) => assetId,
  );
  const pairs = placed.flatMap(({ asset: one }) => [
    ...(lineage.upstream.get(one.id) ?? []).map((fromId) => ({ fromId, toId: one.id })),
    ...(lineage.downstream.get(one.id) ?? []).map((toId) => ({ fromId: one.id, toId })),
  ]);
  const edges = uniqBy(pairs, ({ fromId, toId }) => fromId + toId).flatMap((edge) => {
    const [from, to] = [edge.fromId, edge.toId].map((id) => shown.has(id) && assets.get(id));
    return from && to ? { ...edge, evidence: listEvidence(view, from, to, linksInto) } : [];
  });
  const count = async (direction: Direction) => {
    const all = walkLineage(lineage[direction], [asset.id]).filter(
      (id) => assets.get(id)?.kind !== 'pipeline',
    );
    return {
      total: all.length,
      hidden: all.filter((id) => !shown.has(id)).length,
      goesElsewhere: await leadsElsewhere(view, direction, lineage[direction]),
    };
  };
  return {
    nodes: placed.map(({ asset: { id, name, kind, store, state }, level }) => ({
      ...{ id, name, kind, store, state, level },
    })),
    edges,
    upstream: await count('upstream'),
    downstream: await count('downstream'),
  };
}
export type AssetGraph = Awaited<ReturnType<typeof getAssetGraph>>;
