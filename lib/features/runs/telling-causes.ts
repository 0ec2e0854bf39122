// A loop can fail for thousands of different reasons, too many to read for a page.
import { type Paging, slicePage } from '@/lib/base/paging';
import { type Row, empty, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { isAccepted } from '@/lib/store/loaders/later-runs';
import type { View } from '@/lib/view/view';
import { type SeenCause, describeCauses } from './causes';
import { loadJudgedRuns, loadWaitingChains } from './judged-runs';

const FIRST_CAUSES = 100;

const causesOf = (runId: string) =>
  sql`FROM "RunCause" c CROSS JOIN "Occurrence" o WHERE c."runId" = ${runId} AND o."id" = c."occurrenceId"`;

const inOrder = (view: View, runId: string) =>
  sql`SELECT o."id" ${causesOf(runId)} ORDER BY CASE WHEN ${isAccepted(sql`o."incidentId"`, view.runDecisions)} THEN 1 ELSE 0 END, o."failedAt", o."id"`;

/** One cause of each sort that advice or safety can tell apart. One whose runbook is not yet stored is a sort of its own. */
const oneOfEachSort = (view: View, runId: string, byIncident: boolean) => sql`
  SELECT MIN(o."id") AS "id" ${causesOf(runId)}
  GROUP BY o."runId", o."step", o."kind", o."errorClass", CAST(o."evidence" AS TEXT), c."waited", CAST(c."path" AS TEXT),
    CASE WHEN ${isAccepted(sql`o."incidentId"`, view.runDecisions)} THEN 1 ELSE 0 END,
    COALESCE((SELECT CAST(COALESCE(m."runbookId", 0) AS TEXT) FROM "RunbookMatch" m WHERE m."occurrenceId" = o."id"
      AND NOT EXISTS (SELECT 1 FROM "Pending" WHERE "kind" = 'match' UNION ALL SELECT 1 FROM "SetAsideWork" WHERE "kind" = 'match')), o."id")
    ${byIncident ? sql`, o."incidentId"` : empty}`;

/** Advice counts the tries in which each incident occurred, of the run and of the parents that waited for it. */
async function isRetried(view: View, runId: string): Promise<boolean> {
  const chain = (await loadWaitingChains(view, await loadJudgedRuns(view, [runId]))).get(runId) ?? [];
  return (
    (
      await loadJudgedRuns(
        view,
        chain.map(({ groupId }) => groupId),
        'groupId',
      )
    ).length > chain.length
  );
}

const loadLinks = (view: View, runId: string, causes: { id: string }[]) =>
  inChunks(
    causes.map(({ id }) => id),
    (ids) =>
      query<Row.RunCause>(
        view,
        sql`SELECT * FROM "RunCause" WHERE "runId" = ${runId} AND ${isIn(sql`"occurrenceId"`, ids)}`,
      ),
  );

/** As `loadCauses`, but after a run's first hundred it gives just enough for the same advice and safety. */
export async function loadTellingCauses(view: View, runIds: string[]): Promise<SeenCause[]> {
  const large = await inChunks(runIds, (ids) =>
    query<{ runId: string }>(
      view,
      sql`SELECT "runId" FROM "RunCause" WHERE ${isIn(sql`"runId"`, ids)} GROUP BY "runId" HAVING COUNT(*) > ${FIRST_CAUSES}`,
    ),
  );
  const largeIds = new Set(large.map(({ runId }) => runId));
  const links = [
    await loadRowsWith(
      view,
      'RunCause',
      'runId',
      runIds.filter((id) => !largeIds.has(id)),
    ),
  ];
  for (const runId of largeIds) {
    const first = await query<{ id: string }>(view, sql`${inOrder(view, runId)} LIMIT ${FIRST_CAUSES}`);
    const others = await query<{ id: string }>(
      view,
      oneOfEachSort(view, runId, await isRetried(view, runId)),
    );
    links.push(await loadLinks(view, runId, [...first, ...others]));
  }
  return describeCauses(view, links.flat());
}

export const loadCauseIds = async (view: View, runId: string) =>
  (
    await query<{ id: string }>(
      view,
      sql`SELECT "occurrenceId" AS "id" FROM "RunCause" WHERE "runId" = ${runId}`,
    )
  ).map(({ id }) => id);

/** All of a run's causes, a page at a time. */
export async function listCauses(view: View, runId: string, paging: Omit<Paging, 'sort'>) {
  const page = slicePage(await query<{ id: string }>(view, inOrder(view, runId)), paging, ({ id }) => id);
  return { ...page, rows: await describeCauses(view, await loadLinks(view, runId, page.rows)) };
}
