import { toDay } from '@/lib/base/days';
import type { FileReport } from '@/lib/rules/formats/files/file-report';
import { type BlindSpot, findBlindSpots } from '@/lib/features/freshness/blind-spots';
import { CLOCK_SLACK_MS } from '@/lib/features/freshness/freshness';
import { findSetAside } from '@/lib/features/freshness/set-aside';
import { findPipelinesInScope } from '@/lib/view/scope';
import type { View } from '@/lib/view/view';

const IN_THE_FUTURE: BlindSpot = {
  kind: 'future',
  text: 'Some runs are dated in the future, and do not count as new data.',
  remedy: 'Check the time zone and the date order of the export.',
  path: '/runs',
};

/** What is still missing from the days and the workspace that an import's run history covers. */
export async function findImportNeeds(
  view: View,
  { files, workspace }: { files: FileReport[]; workspace: string },
): Promise<BlindSpot[]> {
  const times = files.flatMap(({ period }) => period ?? []).sort((a, b) => a - b);
  const [first, last] = [times[0], times.at(-1)];
  const setAside = await findSetAside(view, { pipelineIds: null });
  if (first === undefined || last === undefined) return setAside;
  const [from, to] = [first, last].map((time) => toDay(new Date(time), view.settings.timeZone));
  const scope = { from: from ?? 0, to: to ?? 0, pipelineIds: findPipelinesInScope(view, { workspace }) };
  const isAhead = last > view.now.getTime() + CLOCK_SLACK_MS;
  return [...setAside, ...(await findBlindSpots(view, scope)), ...(isAhead ? [IN_THE_FUTURE] : [])];
}
