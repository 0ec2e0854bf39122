import { maxBy } from 'es-toolkit';
import { groupInto } from '@/lib/collections';
import { HOUR } from '@/lib/days';
import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { hasPending } from '@/lib/ingest/pending';
import { type View, pipelineOf } from '@/lib/view';

const newest = (times: (Date | null)[]) =>
  maxBy(
    times.filter((time) => time !== null),
    (time) => time.getTime(),
  ) ?? null;

/** How new the data is. Unless `state` is `fresh`, nothing may read as all clear. */
export async function freshness(view: View) {
  const pipelines = await query<{ pipelineId: string; newestAt: Date | string | null }>(
    view,
    sql`SELECT p."id" AS "pipelineId",
          (SELECT d."newestAt" FROM "PipelineDay" d WHERE d."pipelineId" = p."id" AND d."newestAt" IS NOT NULL ORDER BY d."day" DESC LIMIT 1) AS "newestAt"
        FROM "Pipeline" p WHERE EXISTS (SELECT 1 FROM "PipelineDay" d WHERE d."pipelineId" = p."id")`,
  );
  const { staleAfterHours, retiredWorkspaces } = view.settings;
  const workspaces = [...groupInto(pipelines, ({ pipelineId }) => pipelineOf(view, pipelineId).workspace)]
    .map(([workspace, own]) => {
      const newestAt = newest(
        own.map((pipeline) => (pipeline.newestAt ? new Date(pipeline.newestAt) : null)),
      );
      const retired = retiredWorkspaces.includes(workspace);
      const service =
        own.map(({ pipelineId }) => view.pipelines.get(pipelineId)?.service).find(Boolean) ?? null;
      const stale =
        !retired && (!newestAt || view.now.getTime() - newestAt.getTime() > staleAfterHours * HOUR);
      return { workspace, service, pipelines: own.length, newestAt, retired, stale };
    })
    .sort((a, b) => a.workspace.localeCompare(b.workspace, 'en'));

  const watched = workspaces.filter(({ retired }) => !retired);
  const judging = await hasPending(view);
  const state = watched.some(({ stale }) => stale)
    ? 'stale'
    : judging
      ? 'judging'
      : watched.length
        ? 'fresh'
        : 'empty';
  return { state, newestAt: newest(workspaces.map(({ newestAt }) => newestAt)), workspaces } as const;
}
export type Freshness = Awaited<ReturnType<typeof freshness>>;
