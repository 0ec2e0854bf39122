import type Sqlite from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import type { Driver, Sql } from '.';
import { formatStoredTime } from './time-text';

const CACHED_STATEMENTS = 500;
// A statement's memory grows with its text, which may hold a long list of keys.
const CACHED_CHARACTERS = 400_000;

export function toSqliteValue(value: unknown): unknown {
  if (typeof value === 'boolean') return Number(value);
  return value instanceof Date ? formatStoredTime(value) : (value ?? null);
}

const asJson = (value: unknown) => (value === null || value === undefined ? null : JSON.stringify(value));

const FROM_SQLITE: Record<string, (value: unknown) => unknown> = {
  DATETIME: (value) => new Date(value as string),
  BOOLEAN: Boolean,
  JSONB: (value) => (typeof value === 'string' ? JSON.parse(value) : value),
};

/** The addon names each cell of each row anew, which costs more than the query. So rows come as lists, and are named here. */
function createRowMaker(statement: Sqlite.Statement) {
  const columns = statement.columns().map(({ name, type }) => ({ name, convert: FROM_SQLITE[type ?? ''] }));
  const blank = Object.fromEntries(columns.map(({ name }): [string, unknown] => [name, null]));
  return (cells: unknown[]) => {
    const row = { ...blank };
    let at = 0;
    for (const { name, convert } of columns) {
      const cell = cells[at++];
      if (cell !== null) row[name] = convert ? convert(cell) : cell;
    }
    return row;
  };
}

interface Prepared {
  statement: Sqlite.Statement;
  makeRow?: ReturnType<typeof createRowMaker>;
}

const prepared = new WeakMap<Sqlite.Database, LRUCache<string, Prepared>>();

/** `connection` is asked for at each statement, and throws if it may no longer be used. */
export function createSqliteDriver(connection: () => Sqlite.Database): Driver {
  function findPrepared(text: string): Prepared {
    const database = connection();
    const statements =
      prepared.get(database) ?? new LRUCache({ max: CACHED_STATEMENTS, maxSize: CACHED_CHARACTERS });
    prepared.set(database, statements);
    const cached = statements.get(text);
    if (cached) return cached;
    const fresh = { statement: database.prepare(text).safeIntegers(false) };
    statements.set(text, fresh, { size: text.length });
    return fresh;
  }
  const prepare = (text: string) => findPrepared(text).statement;

  return {
    dialect: 'sqlite',

    async all({ sql, values }: Sql) {
      const found = findPrepared(sql);
      const rows = found.statement.raw().all(values.map(toSqliteValue)) as unknown[][];
      return rows.length ? rows.map((found.makeRow ??= createRowMaker(found.statement))) : [];
    },

    run: async ({ sql, values }) => prepare(sql).run(values.map(toSqliteValue)).changes,

    async insert(table, columns, rows, onConflict) {
      const list = columns.map((column) => `"${column}"`).join(', ');
      const types = prepare(`SELECT ${list} FROM "${table}" WHERE 0`).columns();
      const cells = types.map(({ name, type }) => ({
        name,
        convert: type === 'JSONB' ? asJson : toSqliteValue,
      }));
      const statement = prepare(
        `INSERT INTO "${table}" (${list}) VALUES (${columns.map(() => '?').join(', ')}) ${onConflict}`,
      );
      let written = 0;
      for (const row of rows)
        written += statement.run(...cells.map(({ name, convert }) => convert(row[name]))).changes;
      return written;
    },
  };
}
