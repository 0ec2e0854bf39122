import { uniq } from 'es-toolkit';
import { toDay } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { loadReach } from '@/lib/features/assets/reach';
import { findOutageIds } from '@/lib/features/outages/holders';
import { loadMembersById } from '@/lib/features/outages/members';
import { buildPlan } from '@/lib/features/outages/plan';
import { type Occurrence, loadOccurrences } from '@/lib/features/runs/causes';
import { type Period, listPeriods } from '@/lib/rules/schedules/maintenance';
import type { View } from '@/lib/view/view';
import { type MaintenanceWindow, coversFailure, requireWindow } from './maintenance-windows';

/** An occurrence is filed under the day on which its run began, and no service lets a run go on for longer. */
const LONGEST_RUN_DAYS = 45;

/** The failures that a window covered in some of its periods, which must be in order. */
export async function loadCoveredFailures(view: View, window: MaintenanceWindow, periods: Period[]) {
  const [first, last] = [periods[0], periods.at(-1)];
  if (!first || !last) return [];
  const getDay = (time: Date) => toDay(time, view.settings.timeZone);
  const near = await query<{ id: string; failedAt: Date }>(
    view,
    sql`SELECT "id", "failedAt" FROM "Occurrence" WHERE "day" BETWEEN ${getDay(first.from) - LONGEST_RUN_DAYS} AND ${getDay(last.until) + 1}
          AND "failedAt" >= ${first.from} AND "failedAt" < ${last.until}`,
  );
  const during = near.filter(({ failedAt }) =>
    periods.some(({ from, until }) => from <= failedAt && failedAt < until),
  );
  const failures = await loadOccurrences(
    view,
    during.map(({ id }) => id),
  );
  return [...failures.values()].filter(
    (failure) => !failure.isElsewhere && coversFailure(view, window, failure),
  );
}

/** What some failures leave broken or missing now, and the plan that makes it good. */
export async function getAftermath(view: View, failures: Occurrence[]) {
  const occurrenceIds = failures.map(({ id }) => id);
  const members = await loadMembersById(view, occurrenceIds);
  const stateOf = new Map(members.map(({ id, isOpen, state }) => [id, isOpen ? 'open' : state]));
  const select = (state: string) =>
    failures.filter(({ id }) => stateOf.get(id) === state).sort((a, b) => +a.failedAt - +b.failedAt);
  return {
    failures: failures.length,
    broken: select('open'),
    /** A later run passed, but nothing has loaded what these missed. */
    missing: select('passed-later'),
    reach: await loadReach(view, { occurrenceIds }),
    outageIds: uniq((await findOutageIds(view, occurrenceIds)).map(({ id }) => id)),
    plan: await buildPlan(view, members),
  };
}
export type Aftermath = Awaited<ReturnType<typeof getAftermath>>;

/** A window's latest period that had begun by a time, with what is left of its failures. */
export async function getWindowReport(view: View, id: number, at = view.now) {
  const window = await requireWindow(view, id);
  const periods = listPeriods(window, new Date(0), at < view.now ? at : view.now).slice(-1);
  return {
    window,
    period: periods[0] ?? null,
    ...(await getAftermath(view, await loadCoveredFailures(view, window, periods))),
  };
}
