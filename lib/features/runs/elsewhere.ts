// Whether runs involve workspaces outside a view's limit. Nothing here says which, or what is in them.
import { type Sql, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { inChunks, isIn, query } from '@/lib/db/query';
import { lacksRecovery } from '@/lib/store/loaders/later-runs';
import type { View } from '@/lib/view/view';

export const CALLED_FROM_ELSEWHERE =
  'A pipeline in a workspace that you cannot see waited for this run, so a rerun must start from there. Ask its team or an admin.';

export const FAILED_ELSEWHERE =
  'This run called a pipeline in a workspace that you cannot see, and that one failed. Ask its team whether it is fixed.';

export const PLANNED_ELSEWHERE = 'It depends on a workspace that you cannot see.';

/** Those of some runs for which a hidden parent waited. */
export async function findCalledFromElsewhere(view: View, runIds: string[]): Promise<Set<string>> {
  const called = await inChunks(view.limit ? runIds : [], (ids) =>
    query<{ id: string }>(
      view,
      sql`SELECT r."id" FROM "JudgedRun" r WHERE ${isIn(sql`r."id"`, ids)} AND r."waitedFor" AND r."countsInParent"
            AND EXISTS (SELECT 1 FROM ${whole('JudgedRun')} p WHERE p."id" = r."parentRunId")
            AND NOT EXISTS (SELECT 1 FROM "JudgedRun" p WHERE p."id" = r."parentRunId")`,
    ),
  );
  return new Set(called.map(({ id }) => id));
}

/**
 * Counts the runs `r` that meet a condition and have a hidden cause that nothing has settled, whose incident is in nobody's
 * triage but that team's. It starts from the causes that cross workspaces, which are far fewer than the failed runs.
 */
export async function countRunsFailingElsewhere(view: View, condition: Sql): Promise<number> {
  const { now, runDecisions } = view;
  const [row] = await query<{ runs: number }>(
    view,
    sql`SELECT COUNT(DISTINCT r."id") AS "runs"
        FROM ${whole('RunCause')} c CROSS JOIN "JudgedRun" r CROSS JOIN ${whole('Occurrence')} o CROSS JOIN ${whole('Standing')} s
        WHERE c."crosses" AND r."id" = c."runId" AND o."id" = c."occurrenceId" AND o."passStartedAt" IS NULL
          AND s."incidentId" = o."incidentId" AND s."state" IN ('open', 'snoozed') AND s."from" <= ${now} AND s."until" > ${now}
          AND NOT EXISTS (SELECT 1 FROM "Incident" i WHERE i."id" = s."incidentId")
          AND ${condition} AND ${lacksRecovery('o', runDecisions)}`,
  );
  return row?.runs ?? 0;
}
