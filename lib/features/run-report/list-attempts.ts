import {
  type Page,
  type Paging,
  makePage,
  makeTimeCursor,
  readTimeCursor,
  slicePage,
} from '@/lib/base/paging';
import { type Sql, sql } from '@/lib/db';
import { allOf, isIn, query } from '@/lib/db/query';
import { fromAttemptsOf } from '@/lib/db/run-attempts';
import { summariseError } from '@/lib/rules/errors/unwrap';
import type { Attempt } from '@/lib/rules/facts/facts';
import { toState } from '@/lib/rules/facts/status';
import type { View } from '@/lib/view/view';
import { loadAttemptSorts } from './attempt-sorts';

const toRow = ({ details, version, ...attempt }: Attempt & { version: string }) => ({
  ...attempt,
  state: toState(attempt.status),
  item: details?.item ?? null,
  rowsCopied: details?.rowsCopied ?? null,
  exitValue: details?.exitValue ?? null,
});

/** A run's activity rows: failed ones first, then in order of start. Only another order needs them all. */
export async function listAttempts(view: View, runId: string, paging: Paging) {
  const attempts = fromAttemptsOf(view, runId);
  const sorts = await loadAttemptSorts(view, runId);
  const failed = sorts.flatMap(({ status }) => (toState(status) === 'failed' ? status : []));
  const rank = sql`CASE WHEN ${isIn(sql`"status"`, failed)} THEN 0 ELSE 1 END`;
  const select = async (condition: Sql, limit: Sql) =>
    (
      await query<Attempt & { version: string }>(
        view,
        sql`SELECT a.* ${attempts} AND ${condition} ORDER BY ${rank}, "startedAt", "id" ${limit}`,
      )
    ).map(toRow);

  async function loadPage(): Promise<Page<ReturnType<typeof toRow>>> {
    if (paging.sort) return slicePage(await select(allOf(), sql``), paging, ({ id }) => id);
    const { cursor, limit } = paging;
    const after = cursor && readTimeCursor(cursor.slice(1));
    const isLater =
      after && sql`(${rank}, "startedAt", "id") > (${Number(cursor[0] !== 'f')}, ${after.time}, ${after.id})`;
    return makePage(
      await select(allOf(isLater), sql`LIMIT ${limit + 1}`),
      limit,
      ({ state, startedAt, id }) => (state === 'failed' ? 'f' : 'o') + makeTimeCursor(startedAt, id),
    );
  }
  const { rows, next } = await loadPage();
  return {
    rows: rows.map((row) => ({ ...row, error: summariseError(row.message) })),
    next,
    total: sorts[0]?.total ?? 0,
  };
}
