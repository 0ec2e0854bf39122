import { countBy, uniq } from 'es-toolkit';
import { DAY, HOUR, startOfDay } from '@/lib/base/days';
import { formatClock } from '@/lib/base/times';
import { WEEKDAYS, formatCount, pluralise } from '@/lib/base/words';
import { loadAllRows } from '@/lib/db/query';
import { loadOccurrences } from '@/lib/features/runs/causes';
import { type ReadyDay, type ReadyReason, judgeReadiness } from '@/lib/rules/assets/readiness';
import { listFiringTimes } from '@/lib/rules/schedules/due-times';
import { convertDeadlineToSchedule } from '@/lib/rules/schedules/overdue';
import type { Scope } from '@/lib/view/scope';
import { type View, perView } from '@/lib/view/view';
import { describeCause } from './explain';
import { loadSupply } from './load-supply';
import { type ReadyTime, describeReadyTime } from './ready-time';
import { type Asset, loadAssets } from './states';
import { createReadingFinder, findSupplies } from './supplies';

const RECORD_DAYS = 30;

const REASONS: Record<ReadyReason, (name: string, hours: string) => string> = {
  spoiled: (name) => `${name} was incomplete`,
  'not-loaded': (name, hours) => `No load of ${name} had finished in the ${hours} before`,
  'not-read': (name) => `The runs that load ${name} have not been read up to that time`,
  'not-seen': (name) => `No load of ${name} is known, but the run history of that day may be incomplete`,
  unchecked: (name) => `The run that loaded ${name} could not be checked`,
  untraced: () => 'Failpath does not see the loads of all its inputs',
};

async function explainDays(view: View, days: ReadyDay[], withinHours: number) {
  const assets = await loadAssets(
    view,
    days.flatMap(({ obstacle }) => obstacle?.assetId ?? []),
  );
  const causes = await loadOccurrences(
    view,
    days.flatMap(({ obstacle }) => obstacle?.period?.occurrenceIds[0] ?? []),
  );
  return days.map(({ obstacle, ...day }) => {
    const [input, cause] = [
      assets.get(obstacle?.assetId ?? ''),
      causes.get(obstacle?.period?.occurrenceIds[0] ?? ''),
    ];
    const name = input?.kind === 'pipeline' ? `the data of ${input.name}` : (input?.name ?? '');
    const reason = obstacle && REASONS[obstacle.reason](name, pluralise(withinHours, 'hour'));
    return {
      ...day,
      reason:
        reason && `${reason.replace(/^the /, 'The ')}${cause ? `, because ${describeCause(cause)}` : ''}.`,
      incidentId: cause?.incidentId ?? null,
      /** The pipeline to look at. */
      pipelineId: cause?.pipelineId ?? input?.pipelineId ?? null,
    };
  });
}

function summarise(time: number, met: number, missed: number, unproved: number): string {
  const days = pluralise(unproved, 'day');
  if (!met && !missed)
    return unproved ? `Not known: ${days} could not be proved.` : 'No day has been due yet.';
  const record = `Ready by ${formatClock(time)} on ${formatCount(met)} of ${pluralise(met + missed, 'day')}.`;
  return unproved ? `${record} Another ${unproved > 1 ? days : 'day'} could not be proved.` : record;
}

async function loadRecord(view: View, asset: Asset, promise: ReadyTime, scope: Scope) {
  const { supplies, isTraced } = await findSupplies(view, asset);
  const pipelineIds = uniq(supplies.flatMap(({ writerIds }) => writerIds));
  if (scope.pipelineIds && !scope.pipelineIds.some((id) => pipelineIds.includes(id))) return [];

  const { time, zone, weekdays, withinHours, declaredBy, declaredAt } = promise;
  const [now, window] = [view.now.getTime(), withinHours * HOUR];
  const first = startOfDay(scope.from, view.settings.timeZone).getTime();
  const last = Math.min(now, startOfDay(scope.to + 1, view.settings.timeZone).getTime() - 1);
  // The record is of the data, so it also covers the days before anyone promised it.
  const schedule = convertDeadlineToSchedule({ ...promise, id: 0, declaredAt: new Date(0) });
  const period = { from: new Date(first - window), to: new Date(Math.min(now, last + RECORD_DAYS * DAY)) };
  const findReading = createReadingFinder(view);
  const promised = {
    isTraced,
    supplies: await Promise.all(supplies.map((one) => loadSupply(view, one, period, findReading))),
  };
  const days = [...listFiringTimes(schedule, first, last)].flatMap(
    (dueAt) => judgeReadiness(promised, dueAt - window, dueAt, period.to.getTime()) ?? [],
  );
  const { met = 0, missed = 0, unproved = 0 } = countBy(days, ({ outcome }) => outcome);
  return [
    {
      ...{ assetId: asset.id, name: asset.name, store: asset.store, pipelineIds },
      ...{ time: formatClock(time), zone, withinHours, declaredBy, declaredAt, met, missed, unproved },
      weekdays: WEEKDAYS.filter((_, index) => weekdays.includes(index + 1)),
      due: describeReadyTime(promise),
      summary: summarise(time, met, missed, unproved),
      days: await explainDays(view, days, withinHours),
    },
  ];
}
export type ReadyRecord = Awaited<ReturnType<typeof loadRecord>>[number];

/** How each ready-by time was kept in a period, the most often missed first. */
export const listReadyRecords = perView(async (view: View, scope: Scope, assetId?: string) => {
  const records: ReadyRecord[] = [];
  const promises = ((await loadAllRows(view, 'ReadyTime')) as ReadyTime[]).filter(
    (one) => one.assetId === (assetId ?? one.assetId),
  );
  const assets = await loadAssets(
    view,
    promises.map((one) => one.assetId),
  );
  for (const promise of promises) {
    const asset = assets.get(promise.assetId);
    if (asset) records.push(...(await loadRecord(view, asset, promise, scope)));
  }
  return records.sort((a, b) => b.missed - a.missed || a.name.localeCompare(b.name, 'en'));
});

/** The last 30 days of one asset. Null if it has no ready-by time. */
export async function getReadyRecord(view: View, assetId: string): Promise<ReadyRecord | null> {
  const scope = { from: view.today - RECORD_DAYS + 1, to: view.today, pipelineIds: null };
  return (await listReadyRecords(view, scope, assetId))[0] ?? null;
}
