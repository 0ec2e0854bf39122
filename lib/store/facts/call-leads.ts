import { groupInto } from '@/lib/base/collections';
import { type Reader, type Tx, sql } from '@/lib/db';
import { inChunks, isIn, query, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { LONGEST_WINDOW_MS, lacksChildId, getChildStartWindow } from '@/lib/rules/diagnosis/unnamed-children';
import type { Attempt } from '@/lib/rules/facts/facts';
import { JOBS, JOB_KINDS, getStartedKind } from '@/lib/rules/facts/item-kinds';
import { getJobWindow, startsJob } from '@/lib/rules/diagnosis/started-jobs';
import { isGuid } from '@/lib/rules/values/fields';

// Leads only bring a call and its possible children into one family, whichever came first. The rules then choose.

const timeKey = (itemId: string, time: number) => `${itemId}@${Math.floor(time / LONGEST_WINDOW_MS)}`;

/** A lead that lacks an item's id stands for any pipeline if it is empty, and else for any item of the kind that it names. */
const ANY_OF_ITS_KIND = sql`CASE WHEN p."kind" = 'pipeline' THEN '' ELSE p."kind" END`;

export function storeCallLeads(tx: Tx, attempts: Attempt[]) {
  const rows = attempts.flatMap((attempt) => {
    if (!lacksChildId(attempt) && !startsJob(attempt)) return [];
    const { callee = '', outputIds = [] } = attempt.details ?? {};
    const itemId = isGuid(callee) ? callee : (getStartedKind(attempt.type) ?? '');
    const { from, until } = startsJob(attempt) ? getJobWindow(attempt) : getChildStartWindow(attempt);
    const lead = { runId: attempt.runId, itemId, from: new Date(from), until: new Date(until) };
    return [timeKey(itemId, from), ...outputIds].map((key) => ({ ...lead, key }));
  });
  return upsert(tx, 'CallLead', rows, { key: ['runId', 'key', 'from', 'until'] });
}

/** For rows that were stored before their jobs were read. */
export async function restoreJobLeads(tx: Tx, runIds: string[]): Promise<void> {
  const types = JOB_KINDS.flatMap((kind) => JOBS[kind].activityTypes.map((type) => type.toLowerCase()));
  const attempts = await inChunks(runIds, (ids) =>
    query<Attempt>(
      tx,
      sql`SELECT * FROM "Attempt" WHERE ${isIn(sql`"runId"`, ids)} AND ${isIn(sql`LOWER("type")`, types)}`,
    ),
  );
  await storeCallLeads(tx, attempts);
}

/** A child that is still to be judged finds its caller in its own turn. */
const possibleChildren = (db: Reader, runIds: string[]) =>
  inChunks(runIds, (ids) =>
    query<{ id: string }>(
      db,
      sql`SELECT m."runId" AS "id" FROM "CallLead" c CROSS JOIN "RunMention" m
          WHERE ${isIn(sql`c."runId"`, ids)} AND m."runId" = c."key"
          UNION SELECT j."id" FROM "CallLead" c CROSS JOIN "JudgedRun" j CROSS JOIN "Pipeline" p
          WHERE ${isIn(sql`c."runId"`, ids)} AND j."startedAt" >= c."from" AND j."startedAt" <= c."until"
            AND p."id" = j."pipelineId" AND p."service" = 'fabric' AND c."itemId" IN (p."itemId", ${ANY_OF_ITS_KIND})
            AND (p."kind" = 'pipeline' OR j."manual")`,
    ),
  );

async function possibleCallers(db: Reader, runIds: string[]) {
  const runs = await inChunks(runIds, (ids) =>
    query<{ startedAt: Date; itemId: string; anyOfKind: string }>(
      db,
      sql`SELECT r."startedAt", p."itemId", ${ANY_OF_ITS_KIND} AS "anyOfKind"
          FROM "Run" r CROSS JOIN "RunMention" m CROSS JOIN "PipelineAlias" a CROSS JOIN "Pipeline" p
          WHERE ${isIn(sql`r."id"`, ids)} AND m."runId" = r."id" AND a."mentionKey" = m."mentionKey" AND p."id" = a."pipelineId"
            AND CASE WHEN p."kind" = 'pipeline' THEN p."itemId" <> '' ELSE r."manual" END`,
    ),
  );
  const starts = groupInto(
    runs.flatMap(({ startedAt, itemId, anyOfKind }) =>
      [itemId || anyOfKind, anyOfKind].flatMap((callee) =>
        [0, LONGEST_WINDOW_MS].map((ago) => ({ startedAt, key: timeKey(callee, startedAt.getTime() - ago) })),
      ),
    ),
    ({ key }) => key,
  );
  const leads = await loadRowsWith(db, 'CallLead', 'key', [...runIds, ...starts.keys()]);
  return leads.filter(
    ({ key, from, until }) =>
      starts.get(key)?.some(({ startedAt }) => from <= startedAt && startedAt <= until) ?? true,
  );
}

/** The runs that may have called these, or been called by them, although no row says so. */
export async function findPossibleRelatives(db: Reader, runIds: string[]): Promise<string[]> {
  if (!(await query(db, sql`SELECT "runId" FROM "CallLead" WHERE "runId" > '' LIMIT 1`)).length) return [];
  return [
    ...(await possibleChildren(db, runIds)).map(({ id }) => id),
    ...(await possibleCallers(db, runIds)).map(({ runId }) => runId),
  ];
}
