import { type Day, formatDay } from '@/lib/base/days';
import { badInput } from '@/lib/base/errors';
import { listReadyRecords } from '@/lib/features/assets/ready-record';
import { countGaps } from '@/lib/features/gaps/list-gaps';
import { getTeam } from '@/lib/view/teams';
import { getFreshness } from '@/lib/features/freshness/freshness';
import { ScopeInput, type Scope, resolveScope } from '@/lib/view/scope';
import { type View, perView, getPipelineFields } from '@/lib/view/view';
import { comparePeriodsBy, getReviewFigures, loadCells, getReviewTrend } from './figures';
import { getCountedKinds } from '@/lib/features/runs/rates';
import { findOutages, getReviewFindings } from './findings';
import { chooseFirstFix } from './first-fix';
import { getDataImpact } from './impact';
import { writeReviewSummary } from './summary';
import { getLogCoverage } from '@/lib/features/reports/log-coverage';
import { countIncidentsInPeriod, describeFirstFailures } from '@/lib/features/incidents/incidents-in-period';
import { getMaintenanceFigures } from './maintenance';
import { getResponseTimes } from './response-times';

const MAX_DAYS = 366;

export const ReviewFilter = ScopeInput.extend({ days: ScopeInput.shape.days.unwrap().default(7) });

export function resolveReviewScope(view: View, filter: ScopeInput): Scope {
  const scope = resolveScope(view, filter);
  if (scope.to - scope.from >= MAX_DAYS) throw badInput(`A review covers at most ${MAX_DAYS} days.`);
  return scope;
}

/** The latest Monday to Sunday that is over. Day 0 was a Thursday. */
export function findLastWholeWeek(today: Day) {
  const monday = today - ((today + 3) % 7);
  return { from: monday - 7, to: monday - 1 };
}

async function loadPeriod(view: View, scope: Scope) {
  const cells = await loadCells(view, scope);
  const incidents = await countIncidentsInPeriod(view, scope);
  const summary = {
    from: formatDay(scope.from),
    to: formatDay(scope.to),
    ...getReviewFigures(cells),
    incidents: incidents.length,
    ...(await getResponseTimes(view, incidents)),
  };
  return { cells, incidents, summary };
}

/** A period against the one of the same length before it. */
export const getReview = perView(async (view: View, scope: Scope) => {
  const before = { ...scope, from: 2 * scope.from - scope.to - 1, to: scope.from - 1 };
  const [current, previous] = [await loadPeriod(view, scope), await loadPeriod(view, before)];
  const by = (keyOf: (pipelineId: string) => string) =>
    comparePeriodsBy(current.cells, previous.cells, keyOf);
  const incidents = await describeFirstFailures(view, current.incidents);
  const logged = new Set((await getLogCoverage(view)).map(({ workspace }) => workspace));
  const outages = await findOutages(view, scope);
  const impact = await getDataImpact(view, scope);
  const readyBy = await listReadyRecords(view, scope);
  const findings = await getReviewFindings(view, scope, current.cells, incidents, outages);
  const { state, warnings, doubts, blindSpots } = await getFreshness(view, scope);
  return {
    summary: writeReviewSummary({
      ...{ current: current.summary, previous: previous.summary, impact, readyBy },
      isDataComplete: state === 'fresh',
      outages: outages.length,
      firstFix: await chooseFirstFix(view, scope, incidents, outages, impact),
    }),
    timeZone: view.settings.timeZone,
    asOf: view.now,
    /** Its last day is not over. */
    partial: scope.to >= view.today,
    freshness: { state, warnings, doubts, blindSpots },
    counted: await getCountedKinds(view, scope),
    current: current.summary,
    previous: previous.summary,
    trend: getReviewTrend([...previous.cells, ...current.cells], before.from, scope.to),
    teams: by((id) => getTeam(view, id)).map(({ key, ...row }) => ({ team: key, ...row })),
    workspaces: by((id) => getPipelineFields(view, id).workspace).map(({ key, ...row }) => ({
      workspace: key,
      ...row,
    })),
    pipelines: by((id) => id).map(({ key, ...row }) => ({
      ...getPipelineFields(view, key),
      team: getTeam(view, key),
      ...row,
    })),
    maintenance: await getMaintenanceFigures(view, scope, current.summary),
    neverReloaded: await countGaps(view, scope),
    readyBy,
    affectedData: impact.affected,
    workspacesWithoutLog: [...new Set(incidents.map(({ first }) => first.workspace))]
      .filter((name) => !logged.has(name))
      .sort(),
    findings,
  };
});
export type Review = Awaited<ReturnType<typeof getReview>>;
