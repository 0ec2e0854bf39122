import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Semaphore } from 'es-toolkit';
import { type Client, type Db, type Dialect, type Driver, type Sql, type Tx, raw, sql } from '.';
import type { PrismaClient } from './generated/sqlite/client';
import { raiseRevision } from './revision';

// The adapter's BEGIN is deferred, so the first statement has to take the write lock.
export const TAKE_LOCK: Record<Dialect, string> = {
  sqlite: 'DELETE FROM _migrations WHERE 0',
  postgres: 'SELECT pg_advisory_xact_lock(1)',
};

/** How many writes for single workspaces one process makes at once on PostgreSQL, beside one other. */
export const WORKSPACE_WRITES = 2;

export interface Writer {
  client: PrismaClient;
  /** Gives raw statements a way into the open transaction of this client and no other, until `isOver`. */
  joinTransaction(client: Client, isOver: () => boolean): Promise<Driver>;
}

export const makeEndedError = () => new Error('This transaction has ended.');

const PATIENCE_MS = 60_000;

// A first import outgrows PostgreSQL's statistics, and it would then read whole tables for every batch.
// It would also reorder joins that were written, with CROSS JOIN, to start from a few keys.
const USE_INDEXES = `set_config('enable_seqscan', 'off', true), set_config('join_collapse_limit', '1', true)`;

const LOCK_ALL: Record<Dialect, Sql> = {
  sqlite: raw(TAKE_LOCK.sqlite),
  postgres: raw(`${TAKE_LOCK.postgres}, ${USE_INDEXES}`),
};

const lockWorkspace = (workspace: string) =>
  sql`SELECT pg_advisory_xact_lock_shared(1), pg_advisory_xact_lock(2, hashtext(${workspace})), ${raw(USE_INDEXES)}`;

const getCode = (error: unknown) => (error instanceof Error && 'code' in error ? String(error.code) : '');

/** A deadlock, or a row that another workspace's write added after this one had found it missing. */
const isClash = (error: unknown) =>
  error instanceof Error && ['40P01', '23505'].includes(getCode(error.cause));

async function takeTurn<T>(turns: Semaphore, work: () => Promise<T>): Promise<T> {
  await turns.acquire();
  try {
    return await work();
  } finally {
    turns.release();
  }
}

/**
 * Runs writes in turn, each in its own transaction. Prisma's SQLite adapter shares one connection,
 * so a plain write would join another task's transaction and be rolled back with it after being acknowledged.
 */
export function createWriter(writer: Writer, dialect: Dialect): Db['write'] {
  const inside = new AsyncLocalStorage<true>();
  const [alone, sideBySide] = [new Semaphore(1), new Semaphore(WORKSPACE_WRITES)];
  let open = 0;

  async function transact<T>(lock: Sql, work: (tx: Tx) => Promise<T>): Promise<T> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      let [locked, over] = [false, false];
      open++;
      try {
        return await writer.client.$transaction(
          async (client) => {
            const driver = await writer.joinTransaction(client, () => over);
            await driver.run(lock);
            locked = true;
            const tx = { client, driver, dialect };
            const result = await inside.run(true, async () => await work(tx));
            await raiseRevision(tx);
            return result;
          },
          { timeout: 2 * PATIENCE_MS, maxWait: PATIENCE_MS },
        );
      } catch (error) {
        if (locked || Date.now() > deadline || !getCode(error).startsWith('SQLITE_BUSY')) throw error;
        await sleep(1 + Math.random() * 4);
      } finally {
        over = true;
        // While it is on, every promise in the process is several times dearer.
        if (!--open) inside.disable();
      }
    }
  }

  return (work, workspace) => {
    if (inside.getStore()) throw new Error('A write inside a write would wait for itself.');
    const writeAlone = () => takeTurn(alone, () => transact(LOCK_ALL[dialect], work));
    if (workspace === undefined || dialect === 'sqlite') return writeAlone();
    return takeTurn(sideBySide, () => transact(lockWorkspace(workspace), work)).catch((error: unknown) => {
      if (!isClash(error)) throw error;
      return writeAlone();
    });
  };
}
