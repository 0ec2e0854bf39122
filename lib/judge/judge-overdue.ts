import { partition } from 'es-toolkit';
import { DAY, HOUR, MINUTE } from '@/lib/base/days';
import { type Row, type Tx, sql } from '@/lib/db';
import { loadRowsWith, query } from '@/lib/db/query';
import { GRACE, listFiringTimes } from '@/lib/rules/schedules/due-times';
import {
  MISSED_DEADLINE,
  NEVER_STARTED,
  type RunTimes,
  type Watched,
  convertDeadlineToSchedule,
  findMissedDeadlines,
  findMissedStarts,
} from '@/lib/rules/schedules/overdue';
import { SWITCHED_OFF, findStoppedSchedules, getFailuresToStop } from '@/lib/rules/schedules/switched-off';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import {
  type Expected,
  loadExpected,
  loadScheduledRuns,
  loadSeenPeriods,
  findVariableProof,
} from '@/lib/store/loaders/watchlist';
import { readSettings } from '@/lib/store/loaders/settings';
import { type Origin, findEarliestDays } from '@/lib/store/queues/pending';
import { toLapse, getLapseIncidentKey, storeLapses } from './store-lapses';

// As long as Data Factory keeps its runs. What was found before that stays as it is.
const LOOK_BACK = 45 * DAY;

const TIMES = { startedAt: true, endedAt: true, state: true };

const timesOf = ({ startedAt, endedAt, state }: Pick<Row.JudgedRun, keyof typeof TIMES>): RunTimes => ({
  startedAt: startedAt.getTime(),
  finishedAt: state === 'succeeded' || state === 'failed' ? (endedAt ?? startedAt).getTime() : null,
  failed: state === 'failed',
});

async function runTimes(tx: Tx, { pipeline, schedules, deadlines }: Expected, from: number) {
  const windows = [
    ...deadlines.map(({ withinHours }) => withinHours * HOUR),
    ...schedules.map(({ rule }) => (rule?.unit === 'minute' && rule.floats ? rule.every * MINUTE : 0)),
  ];
  // A run that began days before a deadline's window can still finish inside it.
  const since = from - Math.max(0, ...windows) - (deadlines.length ? 7 * DAY : 2 * HOUR);
  const runs = await query<Pick<Row.JudgedRun, keyof typeof TIMES>>(
    tx,
    sql`SELECT "startedAt", "endedAt", "state" FROM "JudgedRun"
        WHERE "pipelineId" = ${pipeline.id} AND "startedAt" >= ${new Date(Math.max(0, since))} ORDER BY "startedAt"`,
  );
  const [passedOver, started] = partition(runs, ({ state }) => state === 'skipped');
  return { runs: started.map(timesOf), passedOver: passedOver.map(timesOf) };
}

async function switchedOff(tx: Tx, { pipeline, schedules }: Expected, watched: Watched) {
  if (pipeline.service !== 'fabric' || schedules.every(({ enabled }) => enabled)) return [];
  const failuresToStop = getFailuresToStop(pipeline.kind);
  const last = await tx.client.judgedRun.findMany({
    where: loadScheduledRuns(pipeline.id),
    select: TIMES,
    orderBy: { startedAt: 'desc' },
    take: failuresToStop,
  });
  return findStoppedSchedules(schedules, last.map(timesOf), watched, failuresToStop);
}

async function storedMisses(tx: Tx, { ids }: Expected, from: number): Promise<Row.Occurrence[]> {
  const keys = ids.flatMap((id) =>
    [NEVER_STARTED, MISSED_DEADLINE, SWITCHED_OFF].map((signature) =>
      getLapseIncidentKey(id, NO_STEP, signature),
    ),
  );
  const incidents = await loadRowsWith(tx, 'Incident', 'key', keys);
  if (!incidents.length) return [];
  return tx.client.occurrence.findMany({
    where: { incidentId: { in: incidents.map(({ id }) => id) }, failedAt: { gte: new Date(from) } },
  });
}

/** A miss stays on record when its schedule is changed or its deadline removed, unless its run turns up after all. */
function isJudgedAgain(
  { signature, failedAt }: Row.Occurrence,
  { schedules, deadlines, changedAt }: Expected,
  { runs }: Watched,
) {
  const at = failedAt.getTime();
  if (signature === MISSED_DEADLINE)
    return deadlines.some((one) => [...listFiringTimes(convertDeadlineToSchedule(one), at, at)].length);
  const stillHolds =
    signature === SWITCHED_OFF
      ? schedules.length > 0 && !schedules.some(({ enabled }) => enabled)
      : at >= changedAt;
  return stillHolds || runs.some(({ startedAt }) => startedAt >= at && startedAt <= at + GRACE);
}

async function judgePipeline(tx: Tx, expected: Expected, day: number, teamZone: string, origin: Origin) {
  const { pipeline, schedules, deadlines } = expected;
  const seen = await loadSeenPeriods(tx, pipeline);
  const to = seen.at(-1)?.to;
  if (!to) return;
  // A day early, as the day may have been cut in any zone.
  const from = Math.max((day - 1) * DAY, to - LOOK_BACK);
  const replaced = await storedMisses(tx, expected, from);
  if (!replaced.length && !schedules.length && !deadlines.length) return;

  const provedAt = await findVariableProof(tx, expected);
  const watched = { from, to, seen, teamZone, provedAt, ...(await runTimes(tx, expected, from)) };
  const lapses = [
    ...schedules.flatMap((schedule) => findMissedStarts(schedule, watched)),
    ...(await switchedOff(tx, expected, watched)),
    ...deadlines.flatMap((deadline) => findMissedDeadlines(deadline, watched)),
    ...replaced.filter((old) => !isJudgedAgain(old, expected, watched)).map(toLapse),
  ];
  await storeLapses(tx, { pipelineId: pipeline.id, replaced, lapses }, teamZone, origin);
}

/**
 * Finds the runs that were due and never came. It goes only as far as a pipeline has been seen in full,
 * and never by the clock, so a source that has gone quiet raises nothing.
 */
export async function judgeOverdue(tx: Tx, keys: string[], origin: Origin): Promise<void> {
  const days = findEarliestDays(keys);
  const dayFor = (names: string[]) => Math.min(...['', ...names].map((name) => days.get(name) ?? Infinity));
  const { timeZone } = await readSettings(tx);
  for (const expected of await loadExpected(tx, (names) => dayFor(names) < Infinity))
    await judgePipeline(tx, expected, dayFor(expected.names), timeZone, origin);
}
