import { groupInto } from '@/lib/base/collections';
import type { Reader, Row } from '@/lib/db';
import { loadAllRows, loadRowsWith } from '@/lib/db/query';
import { type Deadline, type Period, findFirstMetAlone, joinPeriods } from '@/lib/rules/schedules/overdue';
import {
  type ScheduleInForce,
  type Sighting,
  listSchedulesInForce,
  createSightingFinder,
} from '@/lib/rules/schedules/schedules-in-force';

/** When one pipeline is expected to run. */
export interface Expected {
  pipeline: Row.Pipeline;
  /** Its own, and those of the pipelines that turned out to be it. */
  ids: string[];
  /** All that it goes by: those ids, its reference keys and its scopes. */
  names: string[];
  schedules: ScheduleInForce[];
  /** When a list that bears on it was last found to have changed. */
  changedAt: number;
  deadlines: (Deadline & { declaredBy: string })[];
}

/** The names under which a pipeline's periods seen in full are kept. */
export const getScheduleScopes = ({ itemId, workspace }: Pick<Row.Pipeline, 'itemId' | 'workspace'>) =>
  [itemId, workspace.toLowerCase()].filter(Boolean);

export async function loadSeenPeriods(
  db: Reader,
  pipeline: Pick<Row.Pipeline, 'itemId' | 'workspace'>,
): Promise<Period[]> {
  const rows = await loadRowsWith(db, 'SeenPeriod', 'scope', getScheduleScopes(pipeline));
  return joinPeriods(rows.map(({ from, to }) => ({ from: from.getTime(), to: to.getTime() })));
}

/** The runs that a schedule started. */
export const loadScheduledRuns = (pipelineId: string) => ({
  pipelineId,
  manual: false,
  parentRunId: null,
  state: { notIn: ['skipped', 'unknown'] },
});

/** For each schedule that a variable switches, when a run first showed it to be on. */
export async function findVariableProof(db: Reader, { pipeline, schedules }: Expected) {
  const bound = schedules.filter(({ byVariable }) => byVariable);
  const started = bound.length
    ? await db.client.judgedRun.findMany({
        where: loadScheduledRuns(pipeline.id),
        select: { startedAt: true },
        orderBy: { startedAt: 'asc' },
      })
    : [];
  const runs = started.map(({ startedAt }) => ({ startedAt: startedAt.getTime() }));
  return new Map(
    bound.flatMap((schedule) => {
      const at = findFirstMetAlone(schedule, schedules, runs);
      return at === undefined ? [] : [[schedule, at] as const];
    }),
  );
}

/** Pipelines with their schedules and deadlines. `known` spares reading the pipelines again. */
export async function loadExpected(
  db: Reader,
  wanted: (names: string[]) => boolean,
  known?: Iterable<Row.Pipeline>,
): Promise<Expected[]> {
  const sightings = (await loadAllRows(db, 'ScheduleSighting')) as unknown as Sighting[];
  const deadlines = (await loadAllRows(db, 'Deadline')).sort((a, b) => a.time - b.time || a.id - b.id);
  if (!sightings.length && !deadlines.length) return [];
  const aliases = groupInto(await loadAllRows(db, 'PipelineAlias'), ({ pipelineId }) => pipelineId);
  const families = groupInto(
    known ?? (await loadAllRows(db, 'Pipeline')),
    ({ id, mergedIntoId }) => mergedIntoId ?? id,
  );
  const sightingsOf = createSightingFinder(sightings);

  return [...families].flatMap(([id, family]) => {
    const pipeline = family.find((one) => one.id === id);
    const ids = family.map((one) => one.id);
    const keys = aliases.get(id)?.map(({ mentionKey }) => mentionKey) ?? [];
    if (!pipeline) return [];
    const names = [...ids, ...keys, ...getScheduleScopes(pipeline)];
    if (!wanted(names)) return [];
    const bearing = sightingsOf(keys, pipeline.workspace);
    return {
      pipeline,
      ids,
      names,
      schedules: listSchedulesInForce(bearing, keys),
      changedAt: Math.max(0, ...bearing.map(({ firstSeenAt }) => firstSeenAt.getTime())),
      deadlines: deadlines
        .filter(({ pipelineId }) => ids.includes(pipelineId))
        .map((deadline) => ({ ...deadline, weekdays: deadline.weekdays as number[] })),
    };
  });
}
