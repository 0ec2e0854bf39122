import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Db, Dialect, Tx } from '.';
import type { PrismaClient } from './generated/sqlite/client';

// The adapter's BEGIN is deferred, so the first statement has to take the write lock.
export const TAKE_LOCK: Record<Dialect, string> = {
  sqlite: 'DELETE FROM _migrations WHERE 0',
  postgres: 'SELECT pg_advisory_xact_lock(1)',
};

const PATIENCE_MS = 60_000;

const isBusy = (error: unknown) =>
  error instanceof Error && 'meta' in error && JSON.stringify(error.meta).includes('SQLITE_BUSY');

/**
 * Runs writes one at a time, each in its own transaction. Prisma's SQLite adapter shares one connection,
 * so a plain write would join another task's transaction and be rolled back with it after being acknowledged.
 */
export function serialWriter(writer: PrismaClient, dialect: Dialect): Db['write'] {
  const inside = new AsyncLocalStorage<true>();
  let queue: Promise<unknown> = Promise.resolve();

  async function transact<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      let locked = false;
      try {
        return await writer.$transaction(
          async (client) => {
            await client.$executeRawUnsafe(TAKE_LOCK[dialect]);
            locked = true;
            return inside.run(true, async () => await work({ client, dialect }));
          },
          { timeout: 2 * PATIENCE_MS, maxWait: PATIENCE_MS },
        );
      } catch (error) {
        if (locked || Date.now() > deadline || !isBusy(error)) throw error;
        await sleep(1 + Math.random() * 4);
      }
    }
  }

  return (work) => {
    if (inside.getStore()) throw new Error('A write inside a write would wait for itself.');
    const result = queue.then(() => transact(work));
    queue = result.catch(() => {});
    return result;
  };
}
