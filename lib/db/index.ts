import type { Sql } from '@prisma/client/runtime/client';
import type { Prisma } from './generated/sqlite/client';

export type * as Row from './generated/sqlite/client';
export { DbNull, Sql, empty, join, raw, sqltag as sql } from '@prisma/client/runtime/client';

export type Dialect = 'sqlite' | 'postgres';

/** Both clients have the SQLite client's shape, so one body of queries serves both. */
export type Client = Prisma.TransactionClient;

/** Raw statements, straight to the database: Prisma's handling of them costs more than most take to run. */
export interface Driver {
  dialect: Dialect;
  all(statement: Sql): Promise<object[]>;
  run(statement: Sql): Promise<number>;
  /** `keyStart` is the first column of the conflict's key. Give it only if no two rows share a key. */
  insert(
    table: string,
    columns: string[],
    rows: Record<string, unknown>[],
    onConflict: string,
    keyStart?: string,
  ): Promise<number>;
}

/** An open write transaction. */
export interface Tx {
  client: Client;
  driver: Driver;
  dialect: Dialect;
  /** Set when every query sees only some workspaces. `whole` is the database without that limit. */
  limit?: { workspaces: readonly string[]; whole: Db };
  /** Set in a limited write: see `liftLimit`. */
  lift?<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
}

/** Anything that can be read from: the database, or a transaction on it. */
export type Reader = Pick<Tx, 'client' | 'driver' | 'limit'>;

export interface Db extends Reader {
  dialect: Dialect;
  /**
   * The only way to write. Keep the work short, and make no network call in it.
   * On PostgreSQL, work that names a workspace runs beside that for other workspaces. It must only merge rows, with
   * `upsert` or `execute`, and never decide by what it reads. If it clashes with another, it is run again, alone.
   */
  write<T>(work: (tx: Tx) => Promise<T>, workspace?: string): Promise<T>;
  /** The same database as someone sees it who is limited to some workspaces. */
  limitTo(workspaces: readonly string[] | undefined): Db;
  /** Writes the tables anew, so that nothing deleted or replaced stays in their files, and gives their size in bytes. */
  compact(): Promise<number>;
  close(): Promise<void>;
}
