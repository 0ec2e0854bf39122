// Every process holds its database together with the others, and a restore holds it alone.
// The locks are the operating system's and PostgreSQL's, so a killed process leaves none behind.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import type pg from 'pg';
import { UserError } from '@/lib/base/errors';
import type { Location } from './connect';
import { openPostgres } from './drivers';

export type Holding = 'together' | 'alone';
type Release = () => unknown;

const RETAKE_MS = 1000;

const REFUSALS: Record<Holding, string> = {
  together: 'A restore is replacing this database. Try again when it has ended.',
  alone:
    'A Failpath server, worker or command is using this database. Stop it on every machine, and then restore. Nothing was changed.',
};

// Lock 1 is the writers'. The probes free the lock of a machine that vanished, within a minute or so.
const TAKE: Record<Holding, string> = {
  together: 'SELECT pg_try_advisory_lock_shared(2) AS taken',
  alone: 'SELECT pg_try_advisory_lock(2) AS taken',
};
const PROBES = 'SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3';

/** A file of its own, because a reader of the database itself would keep its log from being emptied. */
function holdSqlite(dataDir: string, holding: Holding): Release {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const lock = new Sqlite(join(dataDir, 'in-use.lock'), { timeout: 0 });
  try {
    lock.exec(holding === 'alone' ? 'BEGIN EXCLUSIVE' : 'BEGIN; SELECT 1 FROM sqlite_schema');
  } catch (error) {
    lock.close();
    const isBusy = error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY';
    throw isBusy ? new UserError('conflict', REFUSALS[holding]) : error;
  }
  return () => lock.close();
}

async function holdPostgres(url: string, holding: Holding): Promise<Release> {
  let session: pg.Client | undefined;
  let retake: NodeJS.Timeout | undefined;
  let isReleased = false;

  async function take() {
    const db = await openPostgres(url);
    try {
      await db.query(PROBES);
      const { rows } = await db.query<{ taken: boolean }>(TAKE[holding]);
      if (!rows[0]?.taken || isReleased) throw new UserError('conflict', REFUSALS[holding]);
    } catch (error) {
      await db.end();
      throw error;
    }
    session = db.once('end', takeLater);
  }
  // A server carries on when PostgreSQL comes back, and so must its lock.
  function takeLater() {
    session = undefined;
    if (!isReleased) retake = setTimeout(() => void take().catch(takeLater), RETAKE_MS);
  }

  await take();
  return async () => {
    isReleased = true;
    clearTimeout(retake);
    await session?.end();
  };
}

export async function whileHolding<T>(
  { dataDir, databaseUrl }: Location,
  holding: Holding,
  work: () => Promise<T>,
): Promise<T> {
  const release = databaseUrl ? await holdPostgres(databaseUrl, holding) : holdSqlite(dataDir, holding);
  try {
    return await work();
  } finally {
    await release();
  }
}
