import { maxBy } from 'es-toolkit';
import { groupInto } from '@/lib/collections';
import { HOUR } from '@/lib/days';
import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { hasPending } from '@/lib/ingest/pending';
import { listSources } from '@/lib/sources/status';
import { type View, perView, pipelineOf } from '@/lib/view';
import { duration } from '@/lib/words';

const newest = (times: (Date | null)[]) =>
  maxBy(
    times.filter((time) => time !== null),
    (time) => time.getTime(),
  ) ?? null;

const staleWarning = (workspace: string, newestAt: Date | null, now: Date) =>
  `${newestAt ? `The newest run in ${workspace} is ${duration(Math.floor((now.getTime() - newestAt.getTime()) / HOUR) * HOUR)} old` : `No run history is known for ${workspace}`}.`;

/** How new the data is. Unless `state` is `fresh`, nothing may read as all clear. `warnings` say why it is `stale`. */
export const freshness = perView(async (view: View) => {
  const pipelines = await query<{ pipelineId: string; newestAt: Date | string | null }>(
    view,
    sql`SELECT p."id" AS "pipelineId",
          (SELECT d."newestAt" FROM "PipelineDay" d WHERE d."pipelineId" = p."id" AND d."newestAt" IS NOT NULL ORDER BY d."day" DESC LIMIT 1) AS "newestAt"
        FROM "Pipeline" p WHERE EXISTS (SELECT 1 FROM "PipelineDay" d WHERE d."pipelineId" = p."id")`,
  );
  const { staleAfterHours, retiredWorkspaces } = view.settings;
  const sources = await listSources(view, view.now);
  const sourcesOf = (workspace: string) =>
    sources.filter((source) =>
      source.workspaces.some(({ name }) => name.toLowerCase() === workspace.toLowerCase()),
    );
  const workspaces = [...groupInto(pipelines, ({ pipelineId }) => pipelineOf(view, pipelineId).workspace)]
    .map(([workspace, own]) => {
      const newestAt = newest(
        own.map((pipeline) => (pipeline.newestAt ? new Date(pipeline.newestAt) : null)),
      );
      const retired = retiredWorkspaces.includes(workspace);
      const service =
        own.map(({ pipelineId }) => view.pipelines.get(pipelineId)?.service).find(Boolean) ?? null;
      // With a source, a quiet workspace is known to be quiet. With only imports, silence may be a missed export.
      const suppliers = sourcesOf(workspace);
      const behind = suppliers.length
        ? !suppliers.some(({ state }) => state === 'current' || state === 'filling')
        : !newestAt || view.now.getTime() - newestAt.getTime() > staleAfterHours * HOUR;
      const stale = !retired && behind;
      return { workspace, service, pipelines: own.length, newestAt, retired, stale };
    })
    .sort((a, b) => a.workspace.localeCompare(b.workspace, 'en'));

  const watched = workspaces.filter(({ retired }) => !retired);
  const judging = await hasPending(view);
  const warnings = [
    ...sources.flatMap(({ warning }) => warning ?? []),
    ...watched
      .filter(({ workspace, stale }) => stale && !sourcesOf(workspace).length)
      .map(({ workspace, newestAt }) => staleWarning(workspace, newestAt, view.now)),
  ];
  const state = warnings.length ? 'stale' : judging ? 'judging' : watched.length ? 'fresh' : 'empty';
  return {
    state,
    warnings,
    newestAt: newest(workspaces.map(({ newestAt }) => newestAt)),
    workspaces,
    sources: sources.map(({ id, name, state, lastGoodAt }) => ({ id, name, state, lastGoodAt })),
  } as const;
});
export type Freshness = Awaited<ReturnType<typeof freshness>>;
