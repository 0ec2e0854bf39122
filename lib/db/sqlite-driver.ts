import type Sqlite from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import type { Driver, Sql } from '.';
import { formatStoredTime } from './time-text';

const CACHED_STATEMENTS = 300;
// A longer text has a list of keys in it, and seldom comes twice.
const LONGEST_CACHED = 6000;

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

type RowMaker = (cells: unknown[]) => object;
const rowMakers = new WeakMap<Sqlite.Statement, RowMaker>();

function getRowMaker(statement: Sqlite.Statement): RowMaker {
  const known = rowMakers.get(statement);
  if (known) return known;
  const columns = statement.columns().map(({ name, type }) => ({ name, convert: FROM_SQLITE[type ?? ''] }));
  const blank = Object.fromEntries<unknown>(columns.map(({ name }) => [name, null]));
  const makeRow: RowMaker = (cells) => {
    const row = { ...blank };
    columns.forEach(({ name, convert }, index) => {
      const cell = cells[index];
      row[name] = convert && cell !== null ? convert(cell) : cell;
    });
    return row;
  };
  rowMakers.set(statement, makeRow);
  return makeRow;
}

const prepared = new WeakMap<Sqlite.Database, LRUCache<string, Sqlite.Statement>>();

/** `connection` is asked for at each statement, and throws if it may no longer be used. */
export function createSqliteDriver(connection: () => Sqlite.Database): Driver {
  function prepare(text: string) {
    const database = connection();
    let statements = prepared.get(database);
    if (!statements) prepared.set(database, (statements = new LRUCache({ max: CACHED_STATEMENTS })));
    const cached = statements.get(text);
    if (cached) return cached;
    const statement = database.prepare(text).safeIntegers(false);
    if (text.length <= LONGEST_CACHED) statements.set(text, statement);
    return statement;
  }

  return {
    async all({ sql, values }: Sql) {
      const statement = prepare(sql);
      // Node 20 makes objects far faster in JavaScript than the addon can.
      const rows = statement.raw().all(values.map(toSqliteValue)) as unknown[][];
      return rows.length ? rows.map(getRowMaker(statement)) : [];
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
