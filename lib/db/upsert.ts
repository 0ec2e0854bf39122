import { type Row, type Tx, empty, raw, sql } from '.';

type Table = Row.Prisma.ModelName;
type Columns<T extends Table> = Row.Prisma.TypeMap['model'][T]['payload']['scalars'];

/** A whole row, in which a Json column may hold any of our own shapes. */
export type NewRow<T extends Table> = {
  [Column in keyof Columns<T>]: Row.Prisma.JsonObject extends Columns<T>[Column]
    ? unknown
    : Columns<T>[Column];
};

interface Conflict<T extends Table> {
  key: (keyof Columns<T> & string)[];
  /** Replace the stored row only if this column is greater. Without it the new row always wins. */
  greatest?: keyof Columns<T> & string;
}

const quoted = (name: string) => `"${name}"`;

// Prisma writes SQLite times with this suffix, and they are compared as text.
const forSqlite = (value: unknown) =>
  value instanceof Date ? value.toISOString().replace('Z', '+00:00') : value;

/** PostgreSQL refuses a statement that has one key twice. */
function winners<T extends Table>(rows: NewRow<T>[], { key, greatest }: Conflict<T>) {
  const byKey = new Map<string, NewRow<T>>();
  for (const row of rows) {
    const id = JSON.stringify(key.map((column) => row[column]));
    const other = byKey.get(id);
    if (!other || !greatest || row[greatest] > other[greatest]) byKey.set(id, row);
  }
  return [...byKey.values()];
}

/** Writes many rows in one statement, as one JSON parameter. Returns how many were written. */
export async function upsert<T extends Table>(
  tx: Tx,
  table: T,
  rows: NewRow<T>[],
  conflict: Conflict<T>,
): Promise<number> {
  if (!rows[0]) return 0;
  const columns = Object.keys(rows[0]) as (keyof Columns<T> & string)[];
  const unique = winners(rows, conflict);
  const name = raw(quoted(table));
  const list = raw(columns.map(quoted).join(', '));

  const source =
    tx.dialect === 'postgres'
      ? sql`SELECT ${list} FROM jsonb_populate_recordset(NULL::${name}, ${JSON.stringify(unique)}::jsonb)`
      : sql`SELECT ${raw(columns.map((_, i) => `value->>${i}`).join(', '))}
            FROM jsonb_each(${JSON.stringify(unique.map((row) => columns.map((column) => forSqlite(row[column]))))}) WHERE true`;

  const updates = columns
    .filter((column) => !conflict.key.includes(column))
    .map((column) => `"${column}" = excluded."${column}"`);
  const greatest = conflict.greatest && raw(quoted(conflict.greatest));
  const action = updates.length
    ? sql`UPDATE SET ${raw(updates.join(', '))} ${greatest ? sql`WHERE excluded.${greatest} > ${name}.${greatest}` : empty}`
    : sql`NOTHING`;

  return tx.client.$executeRaw(
    sql`INSERT INTO ${name} (${list}) ${source} ON CONFLICT (${raw(conflict.key.map(quoted).join(', '))}) DO ${action}`,
  );
}
