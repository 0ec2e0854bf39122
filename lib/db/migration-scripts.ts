import { createHash } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { retry } from 'es-toolkit';
import { badInput } from '@/lib/base/errors';
import { withPostgres } from './drivers';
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

/** Runs while no one else can write, before the first change to a database that holds tables. */
type BackUp = (firstDue: string) => Promise<void>;

/** `stopBefore` names the first migration to leave out. */
export async function migrateSqlite(
  file: string,
  migrations: string,
  { backUp, stopBefore }: { backUp?: BackUp; stopBefore?: string } = {},
): Promise<void> {
  const folder = join(migrations, 'sqlite');
  const db = new Sqlite(file, { timeout: 600_000 });
  const applied = () =>
    db.prepare(`SELECT 1 FROM sqlite_schema WHERE name = '_migrations'`).get()
      ? db.prepare<[], Applied>(LIST).all()
      : [];
  try {
    // This one statement fails at once, without waiting, when another process is opening a new file too.
    await retry(async () => db.pragma('journal_mode=WAL'), { retries: 20, delay: 25 });
    // The usual case takes no lock, so it waits for no import.
    if (!stillToApply(folder, applied()).length) return;
    db.pragma('synchronous=FULL');
    // Prisma alters a table by rebuilding it, which must not cascade.
    db.pragma('foreign_keys=OFF');
    db.exec('BEGIN IMMEDIATE');
    const due = stillToApply(folder, applied()).filter(({ name }) => !stopBefore || name < stopBefore);
    if (due[0] && applied().length) await backUp?.(due[0].name);
    db.exec(CREATE);
    for (const { name, script, checksum } of due) {
      db.exec(script);
      db.prepare('INSERT INTO _migrations VALUES (?, ?)').run(name, checksum);
    }
    db.exec('COMMIT');
  } finally {
    db.close();
  }
}

export const migratePostgres = (url: string, migrations: string, backUp: BackUp) =>
  withPostgres(url, async (db) => {
    const folder = join(migrations, 'postgres');
    async function applied() {
      const { rowCount } = await db.query(
        `SELECT 1 FROM pg_tables WHERE tablename = '_migrations' AND schemaname = current_schema()`,
      );
      return rowCount ? (await db.query<Applied>(LIST)).rows : [];
    }
    if (!stillToApply(folder, await applied()).length) return;
    // This transaction idles for as long as the backup takes.
    await db.query(
      `BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0; ${TAKE_LOCK.postgres}; ${CREATE}`,
    );
    const done = await applied();
    const due = stillToApply(folder, done);
    if (due[0] && done.length) await backUp(due[0].name);
    for (const { name, script, checksum } of due) {
      await db.query(script);
      await db.query('INSERT INTO _migrations VALUES ($1, $2)', [name, checksum]);
    }
    await db.query('COMMIT');
  });
