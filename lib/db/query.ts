import { chunk } from 'es-toolkit';
import { type Reader, type Row, type Sql, type Tx, join, raw, sql } from '.';

/** Runs a raw query. Numbers, and plain columns of every type, come back alike from both databases. */
export const query = <T extends object>(db: Reader, statement: Sql) =>
  db.driver.all(statement) as Promise<T[]>;

/** Runs a raw change, and returns how many rows it touched. */
export const execute = (tx: Tx, statement: Sql) => tx.driver.run(statement);

/** Runs a query for a list of any length, in pieces that Prisma's SQLite `in` can take. */
export async function inChunks<Key, Result>(
  keys: Iterable<Key>,
  load: (keys: Key[]) => Promise<Result[] | Result>,
): Promise<Result[]> {
  let results: Result[] = [];
  for (const piece of chunk([...new Set(keys)], 900)) results = results.concat(await load(piece));
  return results;
}

type Models = Row.Prisma.TypeMap['model'];
export type Columns<Table extends keyof Models> = Models[Table]['payload']['scalars'];

/** For a table that grows with pipelines or people, and not with history. */
export const loadAllRows = <Table extends keyof Models>(db: Reader, table: Table) =>
  query<Columns<Table>>(db, sql`SELECT * FROM ${raw(`"${table}"`)}`);

/** The whole rows that have one of these keys in a column. */
export const loadRowsWith = <Table extends keyof Models>(
  db: Reader,
  table: Table,
  column: keyof Columns<Table> & string,
  keys: Iterable<string | number>,
) =>
  inChunks(keys, (some) =>
    query<Columns<Table>>(
      db,
      sql`SELECT * FROM ${raw(`"${table}"`)} WHERE ${isIn(raw(`"${column}"`), some)}`,
    ),
  );

/** Deletes the rows that have one of these keys in a column. */
export const deleteWith = <Table extends keyof Models>(
  tx: Tx,
  table: Table,
  column: keyof Columns<Table> & string,
  keys: Iterable<string | number>,
) =>
  inChunks(keys, (some) =>
    execute(tx, sql`DELETE FROM ${raw(`"${table}"`)} WHERE ${isIn(raw(`"${column}"`), some)}`),
  );

export const isIn = (column: Sql, values: readonly (string | number)[]) =>
  values.length ? sql`${column} IN (${join([...values])})` : sql`1 = 0`;

/** For a list that may be longer than a statement can have values. It goes as one. */
export const isInLongList = ({ driver }: Reader, column: Sql, texts: readonly string[]) =>
  driver.dialect === 'sqlite'
    ? sql`${column} IN (SELECT value FROM json_each(${JSON.stringify(texts)}))`
    : sql`${column} = ANY(CAST(${texts} AS TEXT[]))`;

export const allOf = (...conditions: (Sql | false | null | undefined | '' | 0)[]) =>
  join([sql`1 = 1`, ...conditions.filter((condition) => !!condition)], ' AND ');

/** The column must be stored in lower case: the two databases disagree on how LIKE treats case. */
export const contains = (column: Sql, text: string) =>
  sql`${column} LIKE ${`%${text.toLowerCase().replace(/[!%_]/g, '!$&')}%`} ESCAPE '!'`;

/** A sum that is a plain number on both databases, and 0 over no rows. */
export const total = (expression: Sql) => sql`CAST(COALESCE(SUM(${expression}), 0) AS DOUBLE PRECISION)`;
