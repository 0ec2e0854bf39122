import { z } from 'zod';
import { DAY, HOUR } from '@/lib/days';
import { nextFiring } from '@/lib/diagnosis/due-times';
import { deadlineAsSchedule } from '@/lib/diagnosis/overdue';
import type { ScheduleInForce } from '@/lib/diagnosis/schedules-in-force';
import { momentText } from '@/lib/diagnosis/unreported';
import { Paging, pageOf } from '@/lib/paging';
import { freshness } from '@/lib/reports/freshness';
import { pipelinesIn } from '@/lib/reports/scope';
import { type View, pipelineOf } from '@/lib/view';
import { type Expected, loadExpected, seenPeriods } from './watchlist';
import { deadlineText, scheduleText } from './wording';

const NOTICE = 14 * DAY;

export const SCHEDULE_STATES = ['watched', 'not-seen', 'suspended', 'unforeseeable', 'off', 'ended'] as const;
export type ScheduleState = (typeof SCHEDULE_STATES)[number];

export const ScheduleFilter = Paging.extend({
  workspace: z.string().optional(),
  pipeline: z.string().optional().describe('A pipeline’s id.'),
  state: z.enum(SCHEDULE_STATES).optional(),
});
type ScheduleFilter = z.infer<typeof ScheduleFilter>;
type Place = Pick<ScheduleFilter, 'workspace' | 'pipeline'>;

function expectedIn(view: View, { workspace, pipeline }: Place) {
  const ids = pipelinesIn(view, { workspace, pipeline });
  return loadExpected(view, (names) => !ids || ids.some((id) => names.includes(id)));
}

const dateOf = (time: number | null | undefined) => (time ? new Date(time) : null);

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
  if (!enabled) return `${name} has been switched off since about ${momentText(stopsAt, zone)}.`;
  return `${name} ${stopsAt > now ? 'ends' : 'ended'} on ${momentText(stopsAt, zone)}.`;
}

/** Those that are about to end, have just ended or were just switched off, soonest first. */
export async function scheduleWarnings(view: View, place: Place = {}) {
  return (await expectedIn(view, place))
    .filter(({ pipeline }) => !view.settings.retiredWorkspaces.includes(pipeline.workspace))
    .flatMap((expected) =>
      expected.schedules.flatMap((schedule) => {
        const text = warningOf(view, schedule, expected);
        return text ? [{ ...pipelineOf(view, expected.pipeline.id), text, endsAt: schedule.endsAt }] : [];
      }),
    )
    .sort((a, b) => (a.endsAt ?? 0) - (b.endsAt ?? 0));
}

async function rowsOf(view: View, expected: Expected, behind: boolean) {
  const now = view.now.getTime();
  const seenUntil = dateOf((await seenPeriods(view, expected.pipeline)).at(-1)?.to);
  const stale = behind || now - Number(seenUntil) > view.settings.staleAfterHours * HOUR;
  const watching: ScheduleState = !seenUntil ? 'not-seen' : stale ? 'suspended' : 'watched';
  const shared = { ...pipelineOf(view, expected.pipeline.id), seenUntil };
  const stateOf = ({ enabled, endsAt, rule }: ScheduleInForce): ScheduleState =>
    !enabled ? 'off' : endsAt && endsAt < now ? 'ended' : rule ? watching : 'unforeseeable';
  return [
    ...expected.schedules.map((schedule) => ({
      ...shared,
      kind: schedule.trigger ? ('trigger' as const) : ('schedule' as const),
      trigger: schedule.trigger || null,
      deadlineId: null,
      declaredBy: null,
      rule: scheduleText(schedule),
      state: stateOf(schedule),
      nextAt: dateOf(schedule.enabled ? nextFiring(schedule, now) : null),
      endsAt: dateOf(schedule.endsAt),
      warning: warningOf(view, schedule, expected),
    })),
    ...expected.deadlines.map((deadline) => ({
      ...shared,
      kind: 'deadline' as const,
      trigger: null,
      deadlineId: deadline.id,
      declaredBy: deadline.declaredBy,
      rule: deadlineText(deadline),
      state: watching,
      nextAt: dateOf(nextFiring(deadlineAsSchedule(deadline), now)),
      endsAt: null,
      warning: null,
    })),
  ];
}

/** Every schedule, trigger and deadline, and whether a missed run would be noticed. Warnings lead. */
export async function listSchedules(view: View, place: Place = {}) {
  const behind = (await freshness(view)).workspaces
    .filter(({ stale }) => stale)
    .map(({ workspace }) => workspace);
  const rows = [];
  for (const expected of await expectedIn(view, place)) {
    if (!expected.schedules.length && !expected.deadlines.length) continue;
    const own = await rowsOf(view, expected, behind.includes(expected.pipeline.workspace));
    rows.push(...own.map((row, index) => ({ key: `${row.pipelineId}-${index}`, ...row })));
  }
  return rows.sort(
    (a, b) =>
      Number(!a.warning) - Number(!b.warning) ||
      a.workspace.localeCompare(b.workspace, 'en') ||
      a.pipeline.localeCompare(b.pipeline, 'en'),
  );
}
export type ScheduleRow = Awaited<ReturnType<typeof listSchedules>>[number];

export const pageOfSchedules = (rows: ScheduleRow[], filter: ScheduleFilter) =>
  pageOf(
    rows.filter(({ state }) => !filter.state || state === filter.state),
    filter,
    ({ key }) => key,
  );
