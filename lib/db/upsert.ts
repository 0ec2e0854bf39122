import type { Row, Tx } from '.';
import type { Columns } from './query';

type Table = Row.Prisma.ModelName;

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

/** PostgreSQL refuses a statement that has one key twice. */
function winners<T extends Table>(rows: NewRow<T>[], { key, greatest }: Conflict<T>) {
  const byKey = new Map<unknown, NewRow<T>>();
  for (const row of rows) {
    // No stored text holds a NUL, and a time's own text would lose its milliseconds.
    const parts = key.map((column) => row[column]?.valueOf());
    const id = parts.length === 1 ? parts[0] : parts.join('\0');
    const other = byKey.get(id);
    if (!other || !greatest || row[greatest] > other[greatest]) byKey.set(id, row);
  }
  return [...byKey.values()];
}

/** Writes many rows at once. Returns how many were written. */
export async function upsert<T extends Table>(
  tx: Tx,
  table: T,
  rows: NewRow<T>[],
  conflict: Conflict<T>,
): Promise<number> {
  if (!rows[0]) return 0;
  const columns = Object.keys(rows[0]) as (keyof Columns<T> & string)[];
  const { key, greatest } = conflict;
  const updates = columns
    .filter((column) => !key.includes(column))
    .map((column) => `"${column}" = excluded."${column}"`);
  const guard = greatest ? `WHERE excluded."${greatest}" > "${table}"."${greatest}"` : '';
  const action = updates.length ? `UPDATE SET ${updates.join(', ')} ${guard}` : 'NOTHING';
  return tx.driver.insert(
    table,
    columns,
    winners(rows, conflict),
    `ON CONFLICT (${key.map(quoted).join(', ')}) DO ${action}`,
    key[0],
  );
}

/** Adds many rows to a table that numbers them itself. */
export async function insertNumbered<T extends Table>(
  tx: Tx,
  table: T,
  rows: Omit<NewRow<T>, 'id'>[],
): Promise<void> {
  if (rows[0]) await tx.driver.insert(table, Object.keys(rows[0]), rows, '');
}
