import { uniq } from 'es-toolkit';
import { loadIncidents } from '@/lib/features/incidents/list';
import { loadHeadings } from '@/lib/features/outages/headings';
import { findOutagesOf } from '@/lib/features/outages/list-outages';
import { loadMembersById } from '@/lib/features/outages/members';
import { loadCauseIds } from '@/lib/features/runs/telling-causes';
import type { View } from '@/lib/view/view';

/** As many as one decision takes. */
const MOST_INCIDENTS = 500;

/** Where some failures stand once runs and people have had their say, for the pages of runs and incidents alike. */
export async function loadFailureStates(view: View, occurrenceIds: string[]) {
  const failures = await loadMembersById(view, occurrenceIds);
  const ids = uniq(failures.map(({ incidentId }) => incidentId)).slice(0, MOST_INCIDENTS);
  return {
    failures,
    incidents: await loadIncidents(view, { id: { in: ids } }),
    outages: await loadHeadings(view, await findOutagesOf(view, occurrenceIds)),
  };
}
export type FailureStates = Awaited<ReturnType<typeof loadFailureStates>>;

export const findState = ({ failures }: FailureStates, occurrenceId: string) =>
  failures.find(({ id }) => id === occurrenceId)?.state ?? 'open';

export const areAllBackfilled = async (view: View, runId: string) =>
  (await loadMembersById(view, await loadCauseIds(view, runId))).every(({ state }) => state === 'backfilled');
