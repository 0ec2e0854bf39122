import { groupInto } from '@/lib/base/collections';
import { type Row, sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { getQuantile } from '@/lib/rules/diagnosis/durations';
import { addOutcomes } from '@/lib/store/loaders/occurrence-outcomes';
import type { View } from '@/lib/view/view';
import type { CountedIncident } from '@/lib/features/incidents/incidents-in-period';

/** Those still waiting are counted beside the median, which would otherwise flatter. */
function summarise(times: (number | null)[]) {
  const sorted = times.filter((time) => time !== null).sort((a, b) => a - b);
  return {
    medianMs: getQuantile(sorted, 0.5),
    p90Ms: getQuantile(sorted, 0.9),
    measured: sorted.length,
    waiting: times.length - sorted.length,
  };
}
export type ResponseTime = ReturnType<typeof summarise>;

function timeToFirst(from: Date, times: (Date | null | undefined)[]): number | null {
  const waits = times.flatMap((at) => (at && at >= from ? at.getTime() - from.getTime() : []));
  return waits.length ? Math.min(...waits) : null;
}

type Answer = Pick<
  Row.IncidentDecision,
  'incidentId' | 'state' | 'coversUntil' | 'decidedAt' | 'withdrawnAt' | 'expiresAt'
>;

const heldAt = ({ state, decidedAt, withdrawnAt, expiresAt }: Answer, at: Date) =>
  state !== 'resolved' && decidedAt < at && [withdrawnAt, expiresAt].every((end) => !end || end > at);

/** One sample for each incident, from its first failure in the period, so a frequent job counts once. */
export async function getResponseTimes(view: View, incidents: CountedIncident[]) {
  const firsts = await addOutcomes(view, incidents, view.runDecisions);
  // The view leaves out withdrawn decisions, but each still shows when someone first answered.
  const decisions = groupInto(
    await inChunks(
      firsts.map(({ incidentId }) => incidentId),
      (ids) =>
        query<Answer>(
          view,
          sql`SELECT "incidentId", "state", "coversUntil", "decidedAt", "withdrawnAt", "expiresAt" FROM "IncidentDecision"
              WHERE ${isIn(sql`"incidentId"`, ids)}`,
        ),
    ),
    ({ incidentId }) => incidentId,
  );

  const samples = firsts.map(({ incidentId, failedAt, recoveredBy, passedBy }) => {
    const made = decisions.get(incidentId) ?? [];
    const resolutions = made.filter(
      ({ state, coversUntil, withdrawnAt }) =>
        state === 'resolved' && coversUntil >= failedAt && !withdrawnAt,
    );
    const acknowledge = timeToFirst(
      failedAt,
      made.map(({ decidedAt }) => decidedAt),
    );
    const recover = timeToFirst(failedAt, [
      recoveredBy?.at,
      passedBy?.at,
      ...resolutions.map(({ decidedAt }) => decidedAt),
    ]);
    // What someone already had in hand, or what closed by itself unanswered, was waiting for nobody.
    const needsAnswer =
      !made.some((decision) => heldAt(decision, failedAt)) && (acknowledge !== null || recover === null);
    return { acknowledge, recover, needsAnswer };
  });
  return {
    acknowledge: summarise(
      samples.filter(({ needsAnswer }) => needsAnswer).map(({ acknowledge }) => acknowledge),
    ),
    recover: summarise(samples.map(({ recover }) => recover)),
  };
}
