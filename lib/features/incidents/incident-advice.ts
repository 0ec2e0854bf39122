import { groupInto } from '@/lib/base/collections';
import { type Day, listDays } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { loadAdviceByRun } from '@/lib/features/reruns/advice-for-lists';
import { isUnreported } from '@/lib/rules/diagnosis/unreported';
import type { View } from '@/lib/view/view';
import type { Incident } from './list';

/** For each incident, its occurrences on each day from `from` to today. */
export async function loadTrends(view: View, incidentIds: number[], from: Day) {
  const rows = await inChunks(incidentIds, (ids) =>
    query<{ incidentId: number; day: Day; times: number }>(
      view,
      sql`SELECT "incidentId", "day", COUNT(*) AS "times" FROM "Occurrence"
          WHERE "day" >= ${from} AND ${isIn(sql`"incidentId"`, ids)} GROUP BY "incidentId", "day"`,
    ),
  );
  const daysOf = groupInto(rows, ({ incidentId }) => incidentId);
  return (id: number) =>
    listDays(from, view.today).map((day) => daysOf.get(id)?.find((row) => row.day === day)?.times ?? 0);
}

/** For each incident, the advice and safety of the run that it shows. Null where that run has no failure to rerun. */
export async function loadAdvice(view: View, incidents: Incident[]) {
  const adviceByRun = await loadAdviceByRun(
    view,
    incidents.map(({ latest }) => latest.runId),
  );
  return ({ latest }: Incident) =>
    isUnreported(latest.kind) ? null : (adviceByRun.get(latest.runId) ?? null);
}
