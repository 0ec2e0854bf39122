import { uniqBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Occurrence, loadOccurrences } from '@/lib/features/runs/causes';
import type { View } from '@/lib/view/view';

/** A draft is tried on this many of the latest failures, and on the latest of every incident. */
const RECENT_FAILURES = 2000;

interface PastIncident {
  /** Its occurrences in all. */
  times: number;
  latest: Occurrence;
  /** Newest first. Occurrences of one incident can differ in their code or their words, and so in their runbook. */
  tried: Occurrence[];
}

/** Every incident, commonest first, with the runbooks that its occurrences have today. */
export async function loadPastIncidents(view: View): Promise<PastIncident[]> {
  const [incidents, recent] = await Promise.all([
    view.client.incident.findMany({
      where: { occurrences: { gt: 0 } },
      select: { id: true, latestId: true, occurrences: true },
      orderBy: [{ occurrences: 'desc' }, { id: 'desc' }],
    }),
    view.client.occurrence.findMany({
      select: { id: true },
      orderBy: [{ day: 'desc' }, { id: 'asc' }],
      take: RECENT_FAILURES,
    }),
  ]);
  const ids = [...incidents.flatMap(({ latestId }) => latestId ?? []), ...recent.map(({ id }) => id)];
  const newestFirst = [...(await loadOccurrences(view, ids)).values()].sort(
    (a, b) => b.failedAt.getTime() - a.failedAt.getTime() || (a.id < b.id ? 1 : -1),
  );
  const byIncident = groupInto(newestFirst, ({ incidentId }) => incidentId);
  return incidents.flatMap(({ id, occurrences: times }) => {
    const tried = uniqBy(byIncident.get(id) ?? [], (one) =>
      [one.serviceCode, one.teamCodes, one.message].join(),
    );
    return tried[0] ? [{ times, latest: tried[0], tried }] : [];
  });
}

/** An incident as the runbook pages list it. */
export const toErrorRow = ({ times, latest }: PastIncident, shown = latest) => ({
  incidentId: shown.incidentId,
  pipelineId: shown.pipelineId,
  pipeline: shown.pipeline,
  workspace: shown.workspace,
  step: shown.step,
  summary: shown.summary,
  occurrences: times,
  lastAt: latest.failedAt,
});
export type ErrorRow = ReturnType<typeof toErrorRow>;
