import Sqlite from 'better-sqlite3';
import { vi } from 'vitest';
import { connect, getSqliteFile } from '@/lib/db/connect';
import { withSqlite } from '@/lib/db/drivers';

/** The steps of SQLite's plans for the statements that some work makes, apart from those that hold `leftOut`. */
export async function listQueryPlans(dataDir, work, leftOut?) {
  // A new connection has prepared nothing yet.
  const db = connect({ dataDir });
  const prepare = vi.spyOn(Sqlite.prototype, 'prepare');
  await work(db).finally(() => db.close());
  const statements = new Set(
    prepare.mock.calls
      .map(([text]) => text)
      .filter((text) => /\b(FROM|UPDATE)\b/.test(text) && !text.endsWith('WHERE 0'))
      .filter((text) => !leftOut || !text.includes(leftOut)),
  );
  prepare.mockRestore();
  return withSqlite(getSqliteFile(dataDir), {}, (file) =>
    [...statements].flatMap((text) =>
      file
        .prepare(`EXPLAIN QUERY PLAN ${text}`)
        .all([...text.matchAll(/\?/g)].map(() => null))
        .map(({ detail }) => detail),
    ),
  );
}
