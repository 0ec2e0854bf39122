import { maxBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { DAY, HOUR } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import type { ScheduleInForce } from '@/lib/rules/schedules/schedules-in-force';
import { formatMoment } from '@/lib/rules/diagnosis/unreported';
import { getFreshness } from '@/lib/features/freshness/freshness';
import { findPipelinesInScope } from '@/lib/view/scope';
import { listSources } from '@/lib/intake/sources/status';
import { type View, perView, getPipelineFields } from '@/lib/view/view';
import {
  type Expected,
  loadExpected,
  getScheduleScopes,
  findVariableProof,
} from '@/lib/store/loaders/watchlist';

const NOTICE = 14 * DAY;

export const SCHEDULE_STATES = [
  'watched',
  'not-seen',
  'suspended',
  'unproved',
  'unforeseeable',
  'off',
  'ended',
] as const;
export type ScheduleState = (typeof SCHEDULE_STATES)[number];

export interface Place {
  workspace?: string;
  pipeline?: string;
}

/** A schedule that stops is never overdue, so this is the only word of it. */
function warningOf(view: View, schedule: ScheduleInForce, { schedules }: Expected): string | null {
  const { enabled, endsAt, wasEnabled, since, trigger } = schedule;
  const [now, zone] = [view.now.getTime(), view.settings.timeZone];
  const stopsAt = enabled ? endsAt : wasEnabled ? since : null;
  if (stopsAt === null || Math.abs(stopsAt - now) > NOTICE) return null;
  const replaced = schedules.some(
    (other) => other.enabled && other.startsAt > schedule.startsAt && (other.endsAt ?? Infinity) > stopsAt,
  );
  if (replaced) return null;
  const name = trigger ? `The trigger ${trigger}` : 'Its schedule';
  if (!enabled) return `${name} has been switched off since about ${formatMoment(stopsAt, zone)}.`;
  return `${name} ${stopsAt > now ? 'ends' : 'ended'} on ${formatMoment(stopsAt, zone)}.`;
}

/** The pipelines that have a schedule or a deadline, and whether a missed run of each would be noticed now. */
export const loadWatched = perView(async (view: View, workspace?: string, pipeline?: string) => {
  const ids = findPipelinesInScope(view, { workspace, pipeline });
  const wanted = ids && new Set(ids);
  const all = await loadExpected(
    view,
    (names) => !wanted || names.some((name) => wanted.has(name)),
    view.pipelines.values(),
  );
  const ends = await query<{ scope: string; bySource: boolean; until: Date | string }>(
    view,
    sql`SELECT "scope", "bySource", MAX("to") AS "until" FROM "SeenPeriod" GROUP BY "scope", "bySource"`,
  );
  const endsOf = groupInto(
    ends.map((end) => ({ ...end, until: new Date(end.until).getTime() })),
    ({ scope }) => scope,
  );
  const sources = await listSources(view, view.now);
  const suppliersOf = ({ pipeline }: Expected) =>
    sources.filter(({ workspaces }) =>
      workspaces.some(({ name }) => name.toLowerCase() === pipeline.workspace.toLowerCase()),
    );
  const proved = new Set<ScheduleInForce>();
  for (const expected of all.filter(({ schedules }) => schedules.some(({ byVariable }) => byVariable)))
    for (const [one] of await findVariableProof(view, expected)) proved.add(one);
  const behind = (await getFreshness(view)).workspaces
    .filter(({ stale }) => stale)
    .map((one) => one.workspace);
  const now = view.now.getTime();

  return all
    .filter(({ schedules, deadlines }) => schedules.length || deadlines.length)
    .map((expected) => {
      const latest = maxBy(
        getScheduleScopes(expected.pipeline).flatMap((scope) => endsOf.get(scope) ?? []),
        ({ until }) => until,
      );
      const seenUntil = latest?.until ?? 0;
      const suppliers = suppliersOf(expected);
      const abandoned = latest?.bySource && !suppliers.length;
      const stale =
        (latest?.bySource && !suppliers.some(({ state }) => state === 'current' || state === 'filling')) ||
        behind.includes(expected.pipeline.workspace) ||
        now - seenUntil > view.settings.staleAfterHours * HOUR;
      const watching: ScheduleState = !seenUntil || abandoned ? 'not-seen' : stale ? 'suspended' : 'watched';
      const stateOf = (schedule: ScheduleInForce): ScheduleState => {
        const { enabled, endsAt, rule, byVariable } = schedule;
        if (!enabled) return 'off';
        if (endsAt && endsAt < now) return 'ended';
        if (!rule) return 'unforeseeable';
        return watching === 'watched' && byVariable && !proved.has(schedule) ? 'unproved' : watching;
      };
      return {
        name: getPipelineFields(view, expected.pipeline.id),
        seenUntil,
        schedules: expected.schedules.map((one) => ({
          state: stateOf(one),
          warning: warningOf(view, one, expected),
          ...one,
        })),
        deadlines: expected.deadlines.map((one) => ({ ...one, state: watching })),
      };
    });
});

/** What triage needs: how many pipelines could be found overdue, and the schedules that are stopping, soonest first. */
export async function getScheduleStatuses(view: View, { workspace, pipeline }: Place = {}) {
  const pipelines = await loadWatched(view, workspace, pipeline);
  return {
    watched: pipelines.filter(({ schedules, deadlines }) =>
      [...schedules, ...deadlines].some(({ state }) => state === 'watched'),
    ).length,
    warnings: pipelines
      .filter(({ name }) => !view.settings.retiredWorkspaces.includes(name.workspace))
      .flatMap(({ name, schedules }) =>
        schedules.flatMap(({ warning, endsAt }) => (warning ? { ...name, text: warning, endsAt } : [])),
      )
      .sort((a, b) => (a.endsAt ?? 0) - (b.endsAt ?? 0)),
  };
}
export type ScheduleStatuses = Awaited<ReturnType<typeof getScheduleStatuses>>;
