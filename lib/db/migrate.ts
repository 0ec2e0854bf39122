import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import pg from 'pg';
import { badInput, messageOf } from '@/lib/errors';
import { type Location, sqliteFile } from './connect';
import { TAKE_LOCK } from './write';

interface Applied {
  name: string;
  checksum: string;
}

const CREATE = 'CREATE TABLE IF NOT EXISTS _migrations (name TEXT PRIMARY KEY, checksum TEXT NOT NULL)';
const LIST = 'SELECT name, checksum FROM _migrations';

function stillToApply(folder: string, applied: Applied[]) {
  const known = readdirSync(folder)
    .sort()
    .map((name) => {
      const script = readFileSync(join(folder, name), 'utf8');
      return { name, script, checksum: createHash('sha256').update(script).digest('hex') };
    });
  for (const { name, checksum } of applied) {
    const file = known.find((migration) => migration.name === name);
    if (!file)
      throw badInput(`This database was written by a newer Failpath (it has ${name}). Upgrade Failpath.`);
    if (file.checksum !== checksum)
      throw badInput(`Migration ${name} differs from the one that this database applied.`);
  }
  return known.filter(({ name }) => !applied.some((done) => done.name === name));
}

function migrateSqlite(dataDir: string, folder: string) {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const db = new Sqlite(sqliteFile(dataDir), { timeout: 60_000 });
  try {
    db.pragma('journal_mode=WAL');
    // Prisma alters a table by rebuilding it, which must not cascade.
    db.pragma('foreign_keys=OFF');
    db.transaction(() => {
      db.exec(CREATE);
      for (const { name, script, checksum } of stillToApply(folder, db.prepare<[], Applied>(LIST).all())) {
        db.exec(script);
        db.prepare('INSERT INTO _migrations VALUES (?, ?)').run(name, checksum);
      }
    }).immediate();
  } finally {
    db.close();
  }
}

async function migratePostgres(connectionString: string, folder: string) {
  const db = new pg.Client({ connectionString, connectionTimeoutMillis: 15_000 });
  await db.connect().catch((error: unknown) => {
    throw badInput(
      `Cannot reach the PostgreSQL database in DATABASE_URL: ${messageOf(error) || 'connection refused'}`,
    );
  });
  try {
    await db.query(`BEGIN; ${TAKE_LOCK.postgres}; ${CREATE}`);
    for (const { name, script, checksum } of stillToApply(folder, (await db.query<Applied>(LIST)).rows)) {
      await db.query(script);
      await db.query('INSERT INTO _migrations VALUES ($1, $2)', [name, checksum]);
    }
    await db.query('COMMIT');
  } finally {
    await db.end();
  }
}

/** Applies every new migration or none. Several processes may call it at once. */
export async function migrate({ dataDir, databaseUrl }: Location, migrations: string): Promise<void> {
  if (databaseUrl) await migratePostgres(databaseUrl, join(migrations, 'postgres'));
  else migrateSqlite(dataDir, join(migrations, 'sqlite'));
}
