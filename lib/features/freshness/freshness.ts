import { maxBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { HOUR, MINUTE } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { hasPending } from '@/lib/store/queues/pending';
import { listSources } from '@/lib/intake/sources/status';
import { type View, perView, getPipelineFields } from '@/lib/view/view';
import { formatDuration, pluralise } from '@/lib/base/words';
import { type BlindSpot, findBlindSpots } from './blind-spots';
import { findSetAside } from './set-aside';
import { type Scope, resolveScope, createWorkspaceFilter } from '@/lib/view/scope';

/** The service's clock and ours may differ by this much. A later run says nothing of how new the data is. */
export const CLOCK_SLACK_MS = 10 * MINUTE;

const newest = (times: (Date | null)[]) =>
  maxBy(
    times.filter((time) => time !== null),
    (time) => time.getTime(),
  ) ?? null;

const staleWarning = (workspace: string, newestAt: Date | null, now: Date) =>
  `${newestAt ? `The newest run in ${workspace} is ${formatDuration(Math.floor((now.getTime() - newestAt.getTime()) / HOUR) * HOUR)} old` : `No run history is known for ${workspace}`}.`;

/** How new each workspace's history is. */
export const loadAges = perView(async (view: View) => {
  const latest = new Date(view.now.getTime() + CLOCK_SLACK_MS);
  const all = await query<{ pipelineId: string; firstDay: number | null; newestAt: Date | string | null }>(
    view,
    sql`SELECT p."id" AS "pipelineId",
          (SELECT MIN(d."day") FROM "PipelineDay" d WHERE d."pipelineId" = p."id") AS "firstDay",
          (SELECT d."newestAt" FROM "PipelineDay" d WHERE d."pipelineId" = p."id" AND d."newestAt" <= ${latest} ORDER BY d."day" DESC LIMIT 1) AS "newestAt"
        FROM "Pipeline" p`,
  );
  const pipelines = all.filter((one): one is typeof one & { firstDay: number } => one.firstDay !== null);
  const { staleAfterHours, retiredWorkspaces } = view.settings;
  const sources = await listSources(view, view.now);
  const sourcesOf = (workspace: string) =>
    sources.filter((source) =>
      source.workspaces.some(({ name }) => name.toLowerCase() === workspace.toLowerCase()),
    );
  const workspaces = [
    ...groupInto(pipelines, ({ pipelineId }) => getPipelineFields(view, pipelineId).workspace),
  ]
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
  const warnings = [
    ...sources.flatMap(({ warning, workspaces }) =>
      warning ? { text: warning, about: workspaces.map(({ name }) => name) } : [],
    ),
    ...workspaces
      .filter(({ workspace, stale }) => stale && !sourcesOf(workspace).length)
      .map(({ workspace, newestAt }) => ({
        text: staleWarning(workspace, newestAt, view.now),
        about: [workspace],
      })),
  ];
  return { sources, workspaces, pipelines, warnings, judging: await hasPending(view) };
});

const NO_HISTORY: BlindSpot = {
  kind: 'empty',
  text: 'There is no run history yet.',
  remedy: 'Connect a source or import files.',
  path: '/sources',
};

const NONE_IN_SCOPE: BlindSpot = {
  ...NO_HISTORY,
  text: 'No run history is known for these days and pipelines.',
};

const JUDGING: BlindSpot = {
  kind: 'judging',
  text: 'New data is still being checked.',
  remedy: 'Look again in a moment.',
  path: '/',
};

const asStale = (text: string): BlindSpot => ({
  kind: 'stale',
  text,
  remedy: 'Check the sources, or import newer runs.',
  path: '/sources',
});

const judgeData = perView(async (view: View, scope: Scope) => {
  const { sources, workspaces, judging, ...ages } = await loadAges(view);
  const isInScope = createWorkspaceFilter(view, scope);
  const warnings = ages.warnings
    .filter(({ about }) => !about.length || about.some(isInScope))
    .map(({ text }) => text);
  const asked = scope.pipelineIds && new Set(scope.pipelineIds);
  const hasHistory = ages.pipelines.some(
    ({ pipelineId, firstDay }) =>
      firstDay <= scope.to &&
      (asked?.has(pipelineId) ??
        !view.settings.retiredWorkspaces.includes(getPipelineFields(view, pipelineId).workspace)),
  );
  const isEmpty = !warnings.length && !judging && !hasHistory;
  const blindSpots = await findBlindSpots(view, scope);
  const setAside = await findSetAside(view, scope);
  const isIncomplete = blindSpots.length + setAside.length > 0;
  const otherwise = judging ? 'judging' : isEmpty ? 'empty' : isIncomplete ? 'incomplete' : 'fresh';
  const doubts = [
    ...warnings.map(asStale),
    ...(judging ? [JUDGING] : []),
    ...setAside,
    ...(isEmpty ? [workspaces.every(({ retired }) => retired) ? NO_HISTORY : NONE_IN_SCOPE] : []),
    ...blindSpots,
  ];
  return {
    state: warnings.length ? 'stale' : otherwise,
    warnings,
    blindSpots,
    setAside,
    doubts,
    newestAt: newest(
      workspaces.filter(({ workspace }) => isInScope(workspace)).map(({ newestAt }) => newestAt),
    ),
    workspaces,
    sources: sources.map(({ id, name, state, lastGoodAt }) => ({ id, name, state, lastGoodAt })),
  } as const;
});

/**
 * The one answer to "can I believe this?", for a period and place: by default, everything in the last 30 days.
 * Nothing may read as all clear while it has `doubts`, which is whenever `state` is not `fresh`.
 */
export const getFreshness = (view: View, scope = resolveScope(view, {})) => judgeData(view, scope);
export type Freshness = Awaited<ReturnType<typeof getFreshness>>;

const NAMED_DOUBTS = 3;

/** What to say beside a figure or an empty list that may be too good. Null when there is no doubt. */
export function describeDoubts({ doubts }: { doubts: readonly Pick<BlindSpot, 'text'>[] }): string | null {
  const texts = doubts.slice(0, NAMED_DOUBTS).map(({ text }) => text);
  const more =
    doubts.length > NAMED_DOUBTS ? [`And ${pluralise(doubts.length - NAMED_DOUBTS, 'more reason')}.`] : [];
  return doubts.length ? ['Failures may be missing.', ...texts, ...more].join(' ') : null;
}
