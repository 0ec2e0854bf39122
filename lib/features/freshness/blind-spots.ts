import { groupInto } from '@/lib/base/collections';
import { MINUTE, formatDay, startOfDay } from '@/lib/base/days';
import { type Sql, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { DOUBT_WORDS } from '@/lib/rules/diagnosis/doubt-words';
import type { Doubt } from '@/lib/rules/diagnosis/types';
import { toState } from '@/lib/rules/facts/status';
import { hasOnlyAcceptedCauses } from '@/lib/store/loaders/later-runs';
import type { View } from '@/lib/view/view';
import { pluralise } from '@/lib/base/words';
import { findCutLists } from './cut-lists';
import { countRunsFailingElsewhere } from '@/lib/features/runs/elsewhere';
import { isRunInScope } from '@/lib/features/runs/rates';
import { type Scope, createWorkspaceFilter } from '@/lib/view/scope';

/** Something that Failpath has not seen, in which a failure could hide. */
export interface BlindSpot {
  kind: string;
  text: string;
  /** How to supply it. */
  remedy: string;
  /** The page that shows it. */
  path: string;
}

/** A source reads a run's activity runs within minutes of its end, and a busy estate always has such a run. */
const SETTLING_MS = 15 * MINUTE;

async function countRuns<Kind extends string = Doubt['kind']>(
  view: View,
  scope: Scope,
  which: Sql,
  by = sql`r."doubtKind"`,
) {
  const rows = await query<{ kind: Kind; runs: number }>(
    view,
    sql`SELECT ${by} AS "kind", COUNT(*) AS "runs" FROM "JudgedRun" r
        WHERE ${which} AND ${isRunInScope(scope)}
          AND NOT (COALESCE(r."endedAt", r."startedAt") > ${new Date(view.now.getTime() - SETTLING_MS)}
            AND EXISTS (SELECT 1 FROM "Source" s CROSS JOIN "FollowedRun" f
              WHERE f."sourceId" = s."id" AND f."runId" IN (r."id", r."topRunId") AND f."failures" = 0))
        GROUP BY ${by}`,
  );
  return rows.sort((a, b) => b.runs - a.runs || (a.kind < b.kind ? -1 : 1));
}

async function cutLists(view: View, scope: Scope): Promise<BlindSpot[]> {
  const dayStart = (day: number) => startOfDay(day, view.settings.timeZone);
  const isInScope = createWorkspaceFilter(view, scope);
  const lists = await findCutLists(view, dayStart(scope.from), dayStart(scope.to + 1));
  const named = ({ workspace, pipeline }: (typeof lists)[number]) =>
    workspace ||
    ([...view.pipelines.values()].find(({ itemId, name }) => pipeline && [itemId, name].includes(pipeline))
      ?.workspace ??
      '');
  return [...groupInto(lists, named).keys()]
    .filter((workspace) => !workspace || isInScope(workspace))
    .filter((workspace) => !view.settings.retiredWorkspaces.includes(workspace))
    .map((workspace) => ({
      kind: 'runs-missing',
      text: `An imported list of runs${workspace && ` in ${workspace}`} is cut short, has a rejected row or stops at a continuation token, so some runs are missing.`,
      remedy: 'Export all its pages again and import them together, or connect a source.',
      path: '/import',
    }));
}

/** Such a run has no incident that this person can see, so an empty triage would not be the whole truth. */
async function findFailuresElsewhere(view: View, scope: Scope): Promise<BlindSpot[]> {
  if (!view.limit) return [];
  const runs = await countRunsFailingElsewhere(
    view,
    sql`r."verdict" IN ('failed', 'swallowed') AND ${isRunInScope(scope)}`,
  );
  const days = { from: formatDay(scope.from), to: formatDay(scope.to) };
  const spot = {
    kind: 'elsewhere',
    text: `${pluralise(runs, 'run')} called a pipeline that failed in a workspace that you cannot see.`,
    remedy: 'Ask the team of that workspace, or an admin.',
    path: `/runs?${new URLSearchParams({ ...days, verdict: 'failed,swallowed', recovered: 'out' })}`,
  };
  return runs ? [spot] : [];
}

/** What stands between a period's figures and an all-clear, apart from the age of the data. */
export async function findBlindSpots(view: View, scope: Scope): Promise<BlindSpot[]> {
  const runsPage = (verdict: string) =>
    `/runs?${new URLSearchParams({ from: formatDay(scope.from), to: formatDay(scope.to), verdict })}`;
  const unchecked = (verdict: string, noun: string) => (row: { kind: Doubt['kind']; runs: number }) => {
    // Older rules gave no reason, until the run is judged again.
    const kind = row.kind || 'no-rows';
    const { why, remedy } = DOUBT_WORDS[kind];
    const text = `${pluralise(row.runs, noun)} could not be checked, because ${why}.`;
    return { kind, text, remedy, path: runsPage(verdict) };
  };
  const onlyAccepted = sql`r."verdict" = 'swallowed' AND r."doubtKind" NOT IN ('', 'set-aside') AND ${hasOnlyAcceptedCauses('r', view.runDecisions)}`;
  const accepted = view.runDecisions.acceptedIncidents.length
    ? await countRuns(view, scope, onlyAccepted)
    : [];
  const rowsAlone = sql`r."verdict" = 'unknown' AND r."status" IS NULL AND r."doubtKind" NOT IN ('no-rows', 'set-aside') AND r."parentRunId" IS NULL`;
  const unseen = (await countRuns(view, scope, rowsAlone)).reduce((sum, { runs }) => sum + runs, 0);
  const runsUnseen = {
    kind: 'runs-unseen',
    text: `Only the activity runs of ${pluralise(unseen, 'run')} have been read, so the result is not known.`,
    remedy: 'Import the list of pipeline runs (job instances in Fabric), or connect a source.',
    path: runsPage('unknown'),
  };
  // Whatever else failed in these runs is not known, even when their incidents have been dealt with.
  const isSetAside = sql`r."id" IN (SELECT "runId" FROM "SetAsideRun") AND r."verdict" <> 'unchecked'`;
  const setAside = (await countRuns<string>(view, scope, isSetAside, sql`r."verdict"`)).map(
    ({ kind: verdict, runs }) =>
      unchecked(verdict, verdict === 'failed' ? 'failed run' : 'run')({ kind: 'set-aside', runs }),
  );
  const withStatus = sql`r."verdict" = 'unknown' AND r."status" IS NOT NULL`;
  const unfamiliar = (await countRuns<string>(view, scope, withStatus, sql`r."status"`))
    .filter(({ kind: status }) => toState(status) === 'unknown')
    .map(({ kind: status, runs }) => ({
      kind: 'status-unknown',
      text: `The result of ${pluralise(runs, 'run')} is not known, because "${status}" is not a status of the service.`,
      remedy: 'Export the list of runs again with its statuses unchanged, and import it.',
      path: runsPage('unknown'),
    }));
  return [
    ...(await findFailuresElsewhere(view, scope)),
    ...(await cutLists(view, scope)),
    ...(await countRuns(view, scope, sql`r."verdict" = 'unchecked'`)).map(
      unchecked('unchecked', 'green run'),
    ),
    ...accepted.map(unchecked('swallowed', 'accepted run')),
    ...setAside,
    ...(unseen ? [runsUnseen] : []),
    ...unfamiliar,
  ];
}
