import type { Layout } from './layout';
import { listStepRows } from './step-rows';
import { buildTimeline } from './timeline';

/** All that a run's graph and timeline need of its rows. Its size does not grow with a loop's items. */
export const drawRun = (
  layout: Layout,
  { startedAt, endedAt }: { startedAt: Date; endedAt: Date | null },
) => ({
  steps: listStepRows(layout),
  timeline: buildTimeline(layout, startedAt.getTime() ? startedAt : null, endedAt),
});
export type Drawing = ReturnType<typeof drawRun>;
