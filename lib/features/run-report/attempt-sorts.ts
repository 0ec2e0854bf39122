import { sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { query } from '@/lib/db/query';
import { fromAttemptsOf } from '@/lib/db/run-attempts';
import { type View, perView } from '@/lib/view/view';

/** 1 if the export that gave the attempt `a` numbers neither retries nor items, or else 0. */
export const UNNUMBERED = sql`CASE WHEN CAST(a."details" AS TEXT) LIKE '%"unnumbered":%' THEN 1 ELSE 0 END`;

/** The sorts of attempt that a run has, each with the number of all of them. Finding these reads every one, so a page does it once. */
export const loadAttemptSorts = perView((view: View, runId: string) =>
  query<{ status: string; unnumbered: number; total: number }>(
    view,
    sql`SELECT DISTINCT a."status", ${UNNUMBERED} AS "unnumbered",
          (SELECT COUNT(*) FROM ${whole('Attempt')} WHERE "runId" = ${runId}) AS "total" ${fromAttemptsOf(view, runId)}`,
  ),
);
