import { type Row, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { UserError } from '@/lib/base/errors';
import { listSome } from '@/lib/base/words';
import { matchesGlob } from '@/lib/rules/diagnosis/runbook-match';
import { type Failed, findSharedThing } from '@/lib/rules/outages/shared-thing';
import {
  type COVERS,
  type WindowTimes,
  listPeriods,
  listPeriodsAfter,
} from '@/lib/rules/schedules/maintenance';
import { type View, getOwnership, getPipelineFields, perView } from '@/lib/view/view';

export type MaintenanceWindow = Omit<Row.MaintenanceWindow, 'covers' | 'names' | 'repeats'> &
  WindowTimes & { covers: (typeof COVERS)[number]; names: string[] };

type Reach = Pick<MaintenanceWindow, 'covers' | 'names'>;

/** Newest first. */
export const loadWindows = perView((view: View) =>
  query<MaintenanceWindow>(view, sql`SELECT * FROM "MaintenanceWindow" ORDER BY "id" DESC`),
);

export async function requireWindow(view: View, id: number): Promise<MaintenanceWindow> {
  const window = (await loadWindows(view)).find((one) => one.id === id);
  if (!window) throw new UserError('not-found', 'There is no such maintenance window.');
  return window;
}

const matchesAny = (globs: string[], ...names: (string | null | undefined)[]) =>
  names.some((name) => name && globs.some((glob) => matchesGlob(name, glob)));

/** A gateway's window covers failures, and no pipeline as a whole. */
export function coversPipeline(view: View, { covers, names }: Reach, pipelineId: string): boolean {
  const { pipeline, workspace } = getPipelineFields(view, pipelineId);
  if (covers === 'team') return matchesAny(names, getOwnership(view, pipelineId).team);
  if (covers === 'workspace') return matchesAny(names, workspace);
  return covers === 'pipelines' && matchesAny(names, pipeline, `${workspace}/${pipeline}`);
}

export type PlacedFailure = Failed & { pipelineId: string; failedAt: Date };

export function coversFailure(view: View, window: Reach, failure: PlacedFailure): boolean {
  if (window.covers !== 'gateway') return coversPipeline(view, window, failure.pipelineId);
  const thing = findSharedThing(failure);
  return matchesAny(window.names, failure.connection, thing?.kind === 'gateway' ? thing.name : null);
}

/** Once a period's message has been made, a failure of that period which arrives late must alert by itself. */
export const isHeldForMaintenance = (view: View, windows: MaintenanceWindow[], failure: PlacedFailure) =>
  windows.some(
    (window) =>
      listPeriods(window, failure.failedAt, failure.failedAt).some(
        ({ until }) => until > window.reportedUntil,
      ) && coversFailure(view, window, failure),
  );

const NOUNS = { workspace: 'workspace', pipelines: 'pipeline', team: 'team', gateway: 'gateway' };

/** Such as "the workspaces sales, finance". */
export const describeCover = ({ covers, names }: Reach) =>
  `the ${NOUNS[covers]}${names.length > 1 ? 's' : ''} ${listSome(names)}`;

/** Each with the period that it is in, or else its next. */
export const listWindows = perView(async (view: View) =>
  (await loadWindows(view)).map((window) => {
    const [period = null] = listPeriodsAfter(window, view.now);
    const state = !period
      ? ('over' as const)
      : period.from > view.now
        ? ('planned' as const)
        : ('active' as const);
    return { ...window, state, period };
  }),
);
export type ListedWindow = Awaited<ReturnType<typeof listWindows>>[number];
