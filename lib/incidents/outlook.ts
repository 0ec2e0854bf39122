import { groupInto } from '@/lib/collections';
import { type Day, daysBetween } from '@/lib/days';
import { sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { adviseRuns } from '@/lib/runs/advise';
import { loadCauses } from '@/lib/runs/causes';
import { loadJudgedRuns } from '@/lib/runs/judged-runs';
import { type View, perView } from '@/lib/view';
import type { Incident } from './list';

/** For each incident, its occurrences on each day from `from` to today. */
export const loadTrends = perView(async (view: View, incidentIds: number[], from: Day) => {
  const rows = await inChunks(incidentIds, (ids) =>
    query<{ incidentId: number; day: Day; times: number }>(
      view,
      sql`SELECT "incidentId", "day", COUNT(*) AS "times" FROM "Occurrence"
          WHERE "day" >= ${from} AND ${isIn(sql`"incidentId"`, ids)} GROUP BY "incidentId", "day"`,
    ),
  );
  const daysOf = groupInto(rows, ({ incidentId }) => incidentId);
  return (id: number) =>
    daysBetween(from, view.today).map((day) => daysOf.get(id)?.find((row) => row.day === day)?.times ?? 0);
});

const adviceIn = perView(async (view: View, runIds: string[]) => {
  const runs = await loadJudgedRuns(view, runIds);
  const causes = await loadCauses(
    view,
    runs.map(({ id }) => id),
  );
  const advised = await adviseRuns(view, runs, causes);
  const causeIds = new Set(causes.map(({ id }) => id));
  return ({ latest }: Incident) => (causeIds.has(latest.id) && advised.get(latest.runId)?.advice) || null;
});

/** For each incident, the advice for the run that it shows. Null where that run has no failure to rerun. */
export const loadAdvice = (view: View, incidents: Incident[]) =>
  adviceIn(
    view,
    incidents.map(({ latest }) => latest.runId),
  );
