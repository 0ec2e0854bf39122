// Migrations and backups work on whole databases, below Prisma.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import type pg from 'pg';
import { badInput, getErrorMessage } from '@/lib/base/errors';

export const CONNECT_TIMEOUT_MS = 15_000;

// Any fuller format of Prisma's quotes a failed query's values, which would then reach the log.
export const errorFormat = 'minimal';

export async function openPostgres(connectionString: string): Promise<pg.Client> {
  // Not at the top, since the launcher of an install on SQLite has no use for it.
  const { Client } = (await import('pg')).default;
  const db = new Client({
    connectionString,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  });
  // A lost connection also fails the query in progress, which is where it is reported.
  db.on('error', () => {});
  await db.connect().catch((error: unknown) => {
    throw badInput(
      `Cannot reach the PostgreSQL database in DATABASE_URL: ${getErrorMessage(error) || 'connection refused'}`,
    );
  });
  return db;
}

export async function withPostgres<T>(
  connectionString: string,
  work: (db: pg.Client) => Promise<T>,
): Promise<T> {
  const db = await openPostgres(connectionString);
  try {
    return await work(db);
  } finally {
    await db.end();
  }
}

export async function withSqlite<T>(
  file: string,
  options: Sqlite.Options,
  work: (db: Sqlite.Database) => T | Promise<T>,
): Promise<T> {
  const db = new Sqlite(file, { timeout: 60_000, ...options });
  try {
    return await work(db);
  } finally {
    db.close();
  }
}

/** A consistent copy, even while others write. */
export const copySqlite = (file: string, target: string) =>
  withSqlite(file, { readonly: true }, (db) => void db.prepare('VACUUM INTO ?').run(target));

/** Makes a private file that appears only once it is complete and on the disk. */
export async function writeWhole(path: string, fill: (partial: string) => Promise<void>): Promise<void> {
  const partial = `${path}.partial`;
  const discard = () =>
    ['', '-journal', '-wal', '-shm'].forEach((suffix) => rmSync(partial + suffix, { force: true }));
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  discard();
  try {
    writeFileSync(partial, '', { mode: 0o600 });
    await fill(partial);
    writeFileSync(partial, '', { flag: 'a', flush: true });
    renameSync(partial, path);
  } finally {
    discard();
  }
}
