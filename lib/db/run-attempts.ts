import { type Reader, sql } from '.';
import { whole } from './limit-statement';

/**
 * The FROM and WHERE for all of one run's attempts `a`, of which a loop has thousands. A limit is checked once, and not for each.
 * SQLite would fetch them in the order of their random ids, and so read each page many times. PostgreSQL sorts them by itself.
 */
export function fromAttemptsOf({ driver, limit }: Reader, runId: string) {
  const table = whole('Attempt');
  const ofRun =
    driver.dialect === 'sqlite'
      ? sql`a.rowid IN (SELECT rowid FROM ${table} WHERE "runId" = ${runId})`
      : sql`a."runId" = ${runId}`;
  const isVisible = limit ? sql`EXISTS (SELECT 1 FROM "JudgedRun" WHERE "id" = ${runId})` : sql`1 = 1`;
  return sql`FROM ${table} a WHERE ${ofRun} AND ${isVisible}`;
}
