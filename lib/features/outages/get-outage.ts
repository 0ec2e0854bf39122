import { uniq } from 'es-toolkit';
import { loadRowsWith } from '@/lib/db/query';
import { describeDoubts, getFreshness } from '@/lib/features/freshness/freshness';
import { asLinks } from '@/lib/store/loaders/asset-links';
import type { View } from '@/lib/view/view';
import { type Outage, requireOutage } from './list-outages';
import { buildPlan } from './plan';
import { listSpoiledAssets } from './spoiled-periods';
import { GOES_ELSEWHERE, summariseOutage } from './summarise';
import { buildOutageTimeline } from './timeline';

/** The failed pipelines of which no table, folder or model is known, so that their harm cannot be followed. */
async function listUnlinked(view: View, { members, pipelineIds }: Outage): Promise<string[]> {
  const links = asLinks(await loadRowsWith(view, 'AssetLink', 'pipelineId', pipelineIds));
  const linked = new Set(
    links.flatMap(({ pipelineId, target }) => (target && target.kind !== 'pipeline' ? pipelineId : [])),
  );
  return uniq(members.flatMap(({ pipelineId, pipeline }) => (linked.has(pipelineId) ? [] : pipeline))).sort();
}

/** All that its page shows but the plan, which is dearer. */
export async function reportOutage(view: View, id: number) {
  const outage = await requireOutage(view, id);
  const { cause, owners, progress, advice } = await summariseOutage(view, outage);
  const assets = (await listSpoiledAssets(view, outage.members)).filter(({ kind }) => kind !== 'pipeline');
  return {
    ...outage,
    ...{ cause, owners, progress, advice, assets },
    unlinked: await listUnlinked(view, outage),
    /** A later run passed, but nothing has loaded what these missed. */
    missingLoads: outage.members.filter(({ state }) => state === 'passed-later').length,
    doubt:
      [outage.goesElsewhere && GOES_ELSEWHERE, describeDoubts(await getFreshness(view))]
        .filter(Boolean)
        .join(' ') || null,
    timeline: await buildOutageTimeline(view, outage, assets),
  };
}
export type OutageReport = Awaited<ReturnType<typeof reportOutage>>;

export async function getOutage(view: View, id: number) {
  const outage = await reportOutage(view, id);
  return { ...outage, plan: outage.state === 'open' ? await buildPlan(view, outage.members) : [] };
}
