import { uniq } from 'es-toolkit';
import { type Row, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { type JudgedRun, loadJudgedRuns } from '@/lib/features/runs/judged-runs';
import { asLinks, joinLinks } from '@/lib/store/loaders/asset-links';
import type { View } from '@/lib/view/view';
import { loadTries } from './tries';

/** What a rerun of a run would write and read: the loads of all its tries and their descendants, made or missed. */
export async function loadRunAssets(view: View, run: JudgedRun) {
  const runIds = new Set((await loadTries(view, [run]))(run).map(({ id }) => id));
  for (let frontier = [...runIds]; frontier.length;) {
    frontier = (await loadJudgedRuns(view, frontier, 'parentRunId'))
      .map(({ id }) => id)
      .filter((id) => !runIds.has(id));
    frontier.forEach((id) => runIds.add(id));
  }
  const links = (await joinLinks(view, await loadRowsWith(view, 'Load', 'runId', runIds))).map(
    ({ link }) => link,
  );
  // A child that many pipelines share does other work for each, so it ties none of them together.
  const own = links.filter(
    ({ target, pipelineId }) => target?.kind !== 'pipeline' || pipelineId === run.pipelineId,
  );
  const writes = new Set(own.map(({ assetId }) => assetId));
  const followed = await inChunks(writes, (ids) =>
    query<Row.AssetLink>(
      view,
      sql`SELECT * FROM "AssetLink" WHERE ${isIn(sql`"assetId"`, ids)} AND "pipelineId" || '' = ''`,
    ),
  );
  const inputIds = uniq(
    [...links, ...asLinks(followed)].flatMap(({ inputs }) => inputs.map(({ id }) => id)),
  ).filter((id) => !writes.has(id));
  return { runIds, links: own, writes: [...writes], inputIds };
}

/** These assets, and all that feeds them however far. */
export async function loadUpstream(view: View, assetIds: string[]): Promise<Set<string>> {
  const upstream = new Set(assetIds);
  for (let frontier = assetIds; frontier.length;) {
    const edges = await loadRowsWith(view, 'AssetEdge', 'toId', frontier);
    frontier = edges.flatMap(({ fromId }) => (upstream.has(fromId) ? [] : fromId));
    for (const id of frontier) upstream.add(id);
  }
  return upstream;
}

/** Whether another run has since loaded what this one would load, in the same step or in full. */
export async function isOvertaken(
  view: View,
  run: JudgedRun,
  { runIds, links }: Awaited<ReturnType<typeof loadRunAssets>>,
  ignoredRunIds: string[],
) {
  const ofSteps = links.filter(({ step }) => step);
  const writers = new Set(
    ofSteps.map(({ assetId, pipelineId, step }) => [assetId, pipelineId, step].join('/')),
  );
  const later = await inChunks(
    ofSteps.map(({ assetId }) => assetId),
    (ids) =>
      query<{ runId: string; assetId: string; pipelineId: string; step: string; mends: string }>(
        view,
        sql`SELECT MAX(l."runId") AS "runId", l."assetId", k."pipelineId", k."step", l."mends" FROM "Load" l CROSS JOIN "AssetLink" k
          WHERE ${isIn(sql`l."assetId"`, ids)} AND l."at" > ${run.endedAt ?? view.now} AND l."outcome" = 'succeeded'
            AND l."topGroupId" <> ${run.groupId} AND NOT (${isIn(sql`l."topRunId"`, ignoredRunIds)}) AND k."id" = l."linkId" GROUP BY l."assetId", k."pipelineId", k."step", l."mends"`,
      ),
  );
  return later.some(
    ({ runId, assetId, pipelineId, step, mends }) =>
      !runIds.has(runId) && (mends === 'all' || writers.has([assetId, pipelineId, step].join('/'))),
  );
}
