import { chunk } from 'es-toolkit';
import { type Reader, type Sql, join, sql } from '.';

/** Runs a raw query. Whole numbers come back as numbers from both databases; read Json through the models. */
export async function query<T extends object>(db: Reader, statement: Sql): Promise<T[]> {
  const rows = await db.client.$queryRaw<Record<string, unknown>[]>(statement);
  for (const row of rows) {
    for (const column in row) if (typeof row[column] === 'bigint') row[column] = Number(row[column]);
  }
  return rows as T[];
}

/** Runs a query for a list of any length, in pieces that Prisma's SQLite `in` can take. */
export async function inChunks<Key, Result>(
  keys: Iterable<Key>,
  load: (keys: Key[]) => Promise<Result[] | Result>,
): Promise<Result[]> {
  const pieces: (Result[] | Result)[] = [];
  for (const piece of chunk([...new Set(keys)], 900)) pieces.push(await load(piece));
  return pieces.flat() as Result[];
}

export const isIn = (column: Sql, values: readonly (string | number)[]) =>
  values.length ? sql`${column} IN (${join([...values])})` : sql`1 = 0`;

export const allOf = (...conditions: (Sql | false | null | undefined | '' | 0)[]) =>
  join([sql`1 = 1`, ...conditions.filter((condition) => !!condition)], ' AND ');

/** The column must be stored in lower case: the two databases disagree on how LIKE treats case. */
export const contains = (column: Sql, text: string) =>
  sql`${column} LIKE ${`%${text.toLowerCase().replace(/[!%_]/g, '!$&')}%`} ESCAPE '!'`;

/** A sum that is a plain number on both databases, and 0 over no rows. */
export const total = (expression: Sql) => sql`CAST(COALESCE(SUM(${expression}), 0) AS DOUBLE PRECISION)`;
