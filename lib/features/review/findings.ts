import { countBy, sumBy, uniq } from 'es-toolkit';
import { getLogCoverage } from '@/lib/features/reports/log-coverage';
import { selectUnloggedCauses } from '@/lib/features/reports/log-findings';
import { type Heading, loadHeadings } from '@/lib/features/outages/headings';
import { findStoredOutages } from '@/lib/features/outages/list-outages';
import { groupInto, indexBy } from '@/lib/base/collections';
import { DAY, toDay, listDays, formatDay, startOfDay } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { inChunks, query } from '@/lib/db/query';
import { NEAR_LIMIT } from '@/lib/rules/diagnosis/durations';
import { addPeriodDurations } from '@/lib/features/reports/durations';
import { makeStepKey } from '@/lib/features/reports/failing-steps';
import { getRetryReport } from '@/lib/features/reports/retries';
import { type Scope, isInScope } from '@/lib/view/scope';
import { listStepLimits } from '@/lib/features/reports/timeouts';
import { type View, getPipelineFields } from '@/lib/view/view';
import { formatCount, formatDuration, formatMoney, pluralise } from '@/lib/base/words';
import type { Cell } from './figures';
import {
  type PeriodIncident,
  findErrorsWithoutRunbook,
  findNewSwallowingSteps,
} from '@/lib/features/incidents/incidents-in-period';

const EXPIRY_NOTICE_DAYS = 14;

/** One thing for the lead to look into. */
export interface Finding {
  workspace: string;
  pipeline: string;
  step: string;
  detail: string;
  figure: string;
  /** The page with the rows behind it. */
  path: string;
}

export const FINDING_TITLES = {
  outages: 'Outages',
  repeatOffenders: 'Repeat offenders',
  newSwallowingSteps: 'New swallowing steps',
  expiringAcceptances: 'Expiring acceptances',
  nearingTimeout: 'Steps nearing their timeout',
  futileRetries: 'Retries that never rescue',
  noRunbook: 'Errors with no runbook',
  neverLogged: 'Failures that were never logged',
  dataGaps: 'Gaps in the data',
} as const;
export type FindingKind = keyof typeof FINDING_TITLES;

const finding = (
  { workspace, pipeline = '', step = '' }: Pick<Finding, 'workspace'> & Partial<Finding>,
  detail: string,
  figure: string,
  path: string,
): Finding => ({ workspace, pipeline, step, detail, figure, path });

const ofIncident = ({ first }: PeriodIncident, figure: string) =>
  finding(first, first.summary, figure, `/incidents/${first.incidentId}`);

const linkTo = (page: string, { from, to }: Scope, filter: Record<string, string>) =>
  `${page}?${new URLSearchParams({ from: formatDay(from), to: formatDay(to), ...filter })}`;

async function expiringAcceptances(view: View, scope: Scope): Promise<Finding[]> {
  const { timeZone } = view.settings;
  const start = startOfDay(scope.from, timeZone);
  const end = new Date(startOfDay(scope.to + 1, timeZone).getTime() + EXPIRY_NOTICE_DAYS * DAY);
  const expiring = await query<{ incidentId: number; expiresAt: Date; reason: string; decidedBy: string }>(
    view,
    sql`SELECT "incidentId", "expiresAt", "reason", "decidedBy" FROM "IncidentDecision"
        WHERE "state" = 'accepted' AND "withdrawnAt" IS NULL AND "expiresAt" >= ${start} AND "expiresAt" < ${end}
        ORDER BY "expiresAt", "id" DESC`,
  );
  const incidents = indexBy(
    await inChunks(
      expiring.map(({ incidentId }) => incidentId),
      (ids) => view.client.incident.findMany({ where: { id: { in: ids } } }),
    ),
    ({ id }) => id,
  );
  return expiring.flatMap(({ incidentId, expiresAt, reason, decidedBy }) => {
    const incident = incidents.get(incidentId);
    if (!incident || scope.pipelineIds?.includes(incident.pipelineId) === false) return [];
    return finding(
      { ...getPipelineFields(view, incident.pipelineId), step: incident.step },
      `${decidedBy}: ${reason}`,
      `${expiresAt > view.now ? 'expires' : 'expired'} ${formatDay(toDay(expiresAt, timeZone))}`,
      `/incidents/${incidentId}`,
    );
  });
}

/** Steps that timed out or are creeping up, then those that are steady but have little room. */
async function nearingTimeout(view: View, scope: Scope): Promise<Finding[]> {
  const link = (row: { pipelineId: string; step: string }) =>
    linkTo('/timeouts', scope, { pipeline: row.pipelineId, steps: 'all', show: makeStepKey(row) });
  const known = (await listStepLimits(view, scope, 'urgent')).filter(
    ({ concern }) => concern === 'timed-out' || concern === 'creeping',
  );
  const tight = await query<{ pipelineId: string; step: string; share: number }>(
    view,
    sql`SELECT d."pipelineId", d."step", MAX(d."longestMs" / d."limitMs") AS "share" FROM "StepDay" d
        WHERE ${isInScope('d', scope)} AND d."limitMs" > 0 AND d."longestMs" >= d."limitMs" * ${NEAR_LIMIT}
        GROUP BY d."pipelineId", d."step" ORDER BY "share" DESC, d."pipelineId", d."step"`,
  );
  return [
    ...(await addPeriodDurations(view, scope, known)).map((row) =>
      finding(
        row,
        `Usually takes ${formatDuration(row.medianMs)}; the limit is ${formatDuration(row.limitMs)}`,
        row.timedOut
          ? pluralise(row.timedOut, 'timeout')
          : `${pluralise(row.daysToBreach ?? 0, 'day')} to the limit`,
        link(row),
      ),
    ),
    ...tight
      .filter(
        (row) => !known.some(({ pipelineId, step }) => pipelineId === row.pipelineId && step === row.step),
      )
      .map(({ pipelineId, step, share }) =>
        finding(
          { ...getPipelineFields(view, pipelineId), step },
          'Its longest attempt came close to the limit',
          `${Math.round(share * 100)}% of the limit`,
          link({ pipelineId, step }),
        ),
      ),
  ];
}

async function futileRetries(view: View, scope: Scope): Promise<Finding[]> {
  const { steps } = await getRetryReport(view, scope);
  return steps
    .filter(({ rescued }) => !rescued)
    .map((row) =>
      finding(
        row,
        `${pluralise(row.extraAttempts, 'retry', 'retries')}, none rescued; estimated cost ${formatMoney(row.cost)}`,
        `${formatDuration(row.wastedMs)} wasted`,
        linkTo('/retries', scope, { pipeline: row.pipelineId }),
      ),
    );
}

/** Where the figures rest on less than the whole: days with no run at all, and runs with no activity rows. */
function dataGaps(view: View, scope: Scope, cells: Cell[]): Finding[] {
  const byWorkspace = groupInto(cells, ({ pipelineId }) => getPipelineFields(view, pipelineId).workspace);
  const workspaces = (scope.pipelineIds ?? [...view.pipelines.keys()]).map(
    (id) => getPipelineFields(view, id).workspace,
  );
  // Today is not over, so a nightly job may be yet to run.
  const days = listDays(scope.from, Math.min(scope.to, view.today - 1));
  return [...new Set(workspaces)]
    .filter((workspace) => !view.settings.retiredWorkspaces.includes(workspace))
    .sort()
    .flatMap((workspace) => {
      const own = byWorkspace.get(workspace) ?? [];
      const seen = new Set(own.map(({ day }) => day));
      const silent = days.filter((day) => !seen.has(day)).map(formatDay);
      const unchecked = sumBy(own, (cell) => cell.unchecked);
      const named = `${silent.slice(0, 5).join(', ')}${silent.length > 5 ? ' and more' : ''}`;
      return [
        ...(silent.length
          ? [
              finding(
                { workspace },
                `No run is known on ${named}`,
                pluralise(silent.length, 'day'),
                '/sources',
              ),
            ]
          : []),
        ...(unchecked
          ? [
              finding(
                { workspace },
                'These runs succeeded, but could not be checked for a swallowed failure',
                `${formatCount(unchecked)} unchecked`,
                linkTo('/runs', scope, { workspace, verdict: 'unchecked' }),
              ),
            ]
          : []),
      ];
    });
}

/** As in the log check, only a workspace that has a log can miss a failure. */
async function findNeverLogged(view: View, scope: Scope, incidents: PeriodIncident[]): Promise<Finding[]> {
  const counts = await query<{ incidentId: number; unlogged: number }>(
    view,
    sql`SELECT o."incidentId", COUNT(*) AS "unlogged" ${selectUnloggedCauses(scope, await getLogCoverage(view))} GROUP BY o."incidentId"`,
  );
  const byIncident = indexBy(counts, ({ incidentId }) => incidentId);
  return incidents.flatMap((one) => {
    const { unlogged } = byIncident.get(one.first.incidentId) ?? {};
    return unlogged
      ? ofIncident(one, `${formatCount(unlogged)} of ${formatCount(one.occurrences)} not logged`)
      : [];
  });
}

export async function findOutages(view: View, { from, to, pipelineIds }: Scope) {
  const { timeZone } = view.settings;
  const stored = await findStoredOutages(view, {
    from: startOfDay(from, timeZone),
    to: startOfDay(to + 1, timeZone),
  });
  return (await loadHeadings(view, stored)).filter(
    (outage) => !pipelineIds || outage.pipelineIds.some((id) => pipelineIds.includes(id)),
  );
}

export async function getReviewFindings(
  view: View,
  scope: Scope,
  cells: Cell[],
  all: PeriodIncident[],
  outages: Heading[],
): Promise<Record<FindingKind, Finding[]>> {
  // What failed only as part of an outage is told once, as that outage.
  const inOutages = countBy(
    outages.flatMap(({ memberIncidentIds }) => memberIncidentIds),
    (incidentId) => incidentId,
  );
  const isOwn = (incidentId: number, occurrences: number) => occurrences > (inOutages[incidentId] ?? 0);
  const incidents = all.filter(({ first, occurrences }) => isOwn(first.incidentId, occurrences));
  return {
    outages: outages.map(({ id, title, pipelineIds, lastedMs }) =>
      finding(
        {
          workspace: uniq(pipelineIds.map((one) => getPipelineFields(view, one).workspace))
            .sort()
            .join(', '),
        },
        title,
        lastedMs === null ? 'still open' : `lasted ${formatDuration(lastedMs)}`,
        `/outages/${id}`,
      ),
    ),
    repeatOffenders: incidents
      .filter(({ days }) => days > 1)
      .map((one) => ofIncident(one, `${pluralise(one.days, 'day')}, ${pluralise(one.occurrences, 'run')}`)),
    newSwallowingSteps: (await findNewSwallowingSteps(view, scope))
      .filter(({ incidentId, occurrences }) => isOwn(incidentId, occurrences))
      .map((row) =>
        finding(
          row,
          'Failed in a green run for the first time',
          pluralise(row.occurrences, 'run'),
          `/incidents/${row.incidentId}`,
        ),
      ),
    expiringAcceptances: await expiringAcceptances(view, scope),
    nearingTimeout: await nearingTimeout(view, scope),
    futileRetries: await futileRetries(view, scope),
    noRunbook: findErrorsWithoutRunbook(all).map((one) =>
      ofIncident(one, pluralise(one.incidents, 'incident')),
    ),
    neverLogged: await findNeverLogged(view, scope, incidents),
    dataGaps: dataGaps(view, scope, cells),
  };
}
