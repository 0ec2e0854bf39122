import { pipeline } from 'node:stream/promises';
import { partition, uniq } from 'es-toolkit';
import pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { getErrorMessage } from '@/lib/base/errors';
import type { Driver } from '.';
import { formatCopyRows } from './postgres-copy';
import { formatStoredTime } from './time-text';

const { INT8, NUMERIC, JSONB } = pg.types.builtins;

const types = new pg.TypeOverrides();
for (const id of [INT8, NUMERIC]) types.setTypeParser(id, Number);

/** For fewer rows, finding out which are new costs more than COPY saves. */
const LEAST_COPIED = 200;

type Rows = Record<string, unknown>[];
/** Lends a connection, or a pool of them, for one statement. */
export type Lend = <T>(use: (connection: Pick<pg.ClientBase, 'query'>) => Promise<T>) => Promise<T>;

const listColumns = (columns: string[]) => columns.map((column) => `"${column}"`).join(', ');

function withTimesAsText(row: Record<string, unknown>) {
  const copy = { ...row };
  for (const column in copy) {
    const value = copy[column];
    if (value instanceof Date) copy[column] = formatStoredTime(value);
  }
  return copy;
}

export function createPostgresDriver(lend: Lend): Driver {
  const attempt: Lend = (use) =>
    lend(use).catch((cause: unknown) => {
      // By this name a lost connection is told from a source's or a mail server's.
      throw Object.assign(new Error(getErrorMessage(cause), { cause }), { name: 'DriverAdapterError' });
    });
  const send = (text: string, values: unknown[] = []) =>
    attempt((connection) => connection.query<Rows[number]>({ text, values, types }));

  async function merge(table: string, columns: string[], rows: Rows, onConflict: string) {
    if (!rows.length) return 0;
    const list = listColumns(columns);
    const { rowCount } = await send(
      `INSERT INTO "${table}" (${list}) SELECT ${list} FROM jsonb_populate_recordset(NULL::"${table}", $1::jsonb) ${onConflict}`,
      [JSON.stringify(rows.map(withTimesAsText))],
    );
    return rowCount ?? 0;
  }

  async function copy(table: string, columns: string[], rows: Rows) {
    if (!rows.length) return 0;
    const list = listColumns(columns);
    const { fields } = await send(`SELECT ${list} FROM "${table}" WHERE false`);
    const text = formatCopyRows(
      fields.map(({ name, dataTypeID }) => ({ name, isJson: dataTypeID === Number(JSONB) })),
      rows,
    );
    const stream = copyFrom(`COPY "${table}" (${list}) FROM STDIN`);
    await attempt((connection) => pipeline([text], connection.query(stream)));
    return stream.rowCount;
  }

  return {
    dialect: 'postgres',
    all: async ({ text, values }) => (await send(text, values)).rows,
    run: async ({ text, values }) => (await send(text, values)).rowCount ?? 0,

    // COPY cannot merge, so it takes only the rows whose key starts with a value that the table lacks.
    async insert(table, columns, rows, onConflict, keyStart) {
      if (rows.length < LEAST_COPIED || !keyStart || typeof rows[0]?.[keyStart] !== 'string')
        return merge(table, columns, rows, onConflict);
      const found = await send(
        `SELECT given FROM unnest($1::text[]) given, LATERAL (SELECT 1 FROM "${table}" WHERE "${keyStart}" = given LIMIT 1) stored`,
        [uniq(rows.map((row) => row[keyStart]))],
      );
      const stored = new Set(found.rows.map(({ given }) => given));
      const [known, fresh] = partition(rows, (row) => stored.has(row[keyStart]));
      return (await merge(table, columns, known, onConflict)) + (await copy(table, columns, fresh));
    },
  };
}
