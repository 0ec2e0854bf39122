// Moves every table between a database and a SQLite file of the same format. It names no table, so none can be forgotten.
import type Sqlite from 'better-sqlite3';
import type pg from 'pg';
import { type Location, getSqliteFile } from './connect';
import { copySqlite, withPostgres, withSqlite } from './drivers';
import { migrateSqlite } from './migration-scripts';
import { toSqliteValue } from './sqlite-driver';
import { TAKE_LOCK } from './write';

interface Table {
  name: string;
  columns: { name: string; type: string }[];
}

const BATCH_ROWS = 2000;
const BATCH_CHARACTERS = 4_000_000;

const quoted = (name: string) => `"${name}"`;
const columnList = ({ columns }: Table) => columns.map(({ name }) => quoted(name)).join(', ');

const tablesOf = (file: Sqlite.Database): Table[] =>
  file
    .prepare<[], string>(
      `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' ORDER BY name`,
    )
    .pluck()
    .all()
    .map((name) => ({ name, columns: file.pragma(`table_info(${quoted(name)})`) as Table['columns'] }));

export const countRows = (path: string) =>
  withSqlite(path, { readonly: true }, (file) =>
    Object.fromEntries(
      tablesOf(file).map(({ name }) => [
        name,
        file
          .prepare<[], number>(`SELECT COUNT(*) FROM ${quoted(name)}`)
          .pluck()
          .get() ?? 0,
      ]),
    ),
  );

async function readPostgres(db: pg.Client, file: Sqlite.Database) {
  await db.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
  file.exec('BEGIN');
  for (const table of tablesOf(file)) {
    // A migration may have put rows there.
    file.exec(`DELETE FROM ${quoted(table.name)}`);
    const insert = file.prepare(
      `INSERT INTO ${quoted(table.name)} (${columnList(table)}) VALUES (${table.columns.map(() => '?').join(', ')})`,
    );
    const selected = table.columns.map(
      ({ name, type }) => quoted(name) + (/json/i.test(type) ? '::text' : ''),
    );
    await db.query(
      `DECLARE copied NO SCROLL CURSOR FOR SELECT ${selected.join(', ')} FROM ${quoted(table.name)}`,
    );
    for (let more = true; more;) {
      const { rows } = await db.query<unknown[]>({
        text: `FETCH ${BATCH_ROWS} FROM copied`,
        rowMode: 'array',
      });
      for (const row of rows) insert.run(row.map(toSqliteValue));
      more = rows.length === BATCH_ROWS;
    }
    await db.query('CLOSE copied');
  }
  file.exec('COMMIT');
}

/**
 * Writes the database as it is at one moment into an empty file. Others may go on writing.
 * `firstDue` names the first migration that the database has yet to apply.
 */
export async function exportTables(
  { dataDir, databaseUrl }: Location,
  path: string,
  migrations: string,
  firstDue?: string,
): Promise<void> {
  if (!databaseUrl) return copySqlite(getSqliteFile(dataDir), path);
  await migrateSqlite(path, migrations, { stopBefore: firstDue });
  await withSqlite(path, {}, async (file) => {
    file.pragma('journal_mode=DELETE');
    await withPostgres(databaseUrl, (db) => readPostgres(db, file));
  });
}

function forPostgres(value: unknown) {
  if (Buffer.isBuffer(value)) return `\\x${value.toString('hex')}`;
  return value === null ? null : String(value).replaceAll('\0', '');
}

function* batchesOf(file: Sqlite.Database, table: Table) {
  let [batch, size] = [[] as string[], 0];
  for (const row of file
    .prepare<[], unknown[]>(`SELECT ${columnList(table)} FROM ${quoted(table.name)}`)
    .raw()
    .safeIntegers()
    .iterate()) {
    const text = JSON.stringify(row.map(forPostgres));
    size += text.length;
    if (batch.push(text) < BATCH_ROWS && size < BATCH_CHARACTERS) continue;
    yield `[${batch.join()}]`;
    [batch, size] = [[], 0];
  }
  if (batch.length) yield `[${batch.join()}]`;
}

async function fillPostgres(db: pg.Client, file: Sqlite.Database) {
  const tables = tablesOf(file);
  await db.query(
    `BEGIN; ${TAKE_LOCK.postgres}; TRUNCATE ${tables.map(({ name }) => quoted(name)).join(', ')}`,
  );
  for (const table of tables) {
    const name = quoted(table.name);
    const { rows: columns } = await db.query<{ name: string; type: string; sequence: string | null }>(
      `SELECT attname AS name, format_type(atttypid, atttypmod) AS type, pg_get_serial_sequence($1, attname) AS sequence
       FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`,
      [name],
    );
    const values = table.columns.map(
      (column, i) => `(value->>${i})::${columns.find((other) => other.name === column.name)?.type}`,
    );
    for (const batch of batchesOf(file, table))
      await db.query(
        `INSERT INTO ${name} (${columnList(table)}) SELECT ${values.join(', ')} FROM jsonb_array_elements($1::jsonb)`,
        [batch],
      );
    // Never lowered: a sequence is not rolled back with a restore that fails.
    for (const column of columns.filter(({ sequence }) => sequence))
      await db.query(
        `SELECT setval($1, GREATEST(MAX(${quoted(column.name)}), nextval($1) - 1, 1)) FROM ${name}`,
        [column.sequence],
      );
    await db.query(`ANALYZE ${name}`);
  }
  await db.query('COMMIT');
}

function fillSqlite(db: Sqlite.Database, path: string) {
  const tables = tablesOf(db);
  db.pragma('synchronous=FULL');
  db.prepare('ATTACH ? AS copied').run(path);
  db.transaction(() => {
    for (const table of tables) {
      const [name, columns] = [quoted(table.name), columnList(table)];
      db.exec(
        `DELETE FROM main.${name}; INSERT INTO main.${name} (${columns}) SELECT ${columns} FROM copied.${name}`,
      );
    }
  }).immediate();
}

/** Replaces every row of the database with those of the file, or changes nothing. */
export const importTables = ({ dataDir, databaseUrl }: Location, path: string): Promise<void> =>
  databaseUrl
    ? withSqlite(path, { readonly: true }, (file) =>
        withPostgres(databaseUrl, (db) => fillPostgres(db, file)),
      )
    : withSqlite(getSqliteFile(dataDir), {}, (db) => fillSqlite(db, path));
