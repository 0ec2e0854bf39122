// What an import would cost if it only had to insert the rows that it leaves, with no reading, redacting or judging.
import type Sqlite from 'better-sqlite3';
import type pg from 'pg';
import { type Location, getSqliteFile } from '@/lib/db/connect';
import { withPostgres, withSqlite } from '@/lib/db/drivers';
import { Prisma } from '@/lib/db/generated/sqlite/client';
import { type Install, withScratchInstall } from './install';

/** As many as an import stores in a transaction. */
const BATCH_ROWS = 2000;
/** A new database has some of these already. */
const TABLES = Object.values(Prisma.ModelName).filter((table) => table !== 'Setting');

async function timeMs(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

async function insertIntoSqlite(from: Sqlite.Database, to: Sqlite.Database, table: string) {
  const select = from.prepare<[], unknown[]>(`SELECT * FROM "${table}" ORDER BY rowid`).raw();
  const insert = to.prepare(
    `INSERT INTO "${table}" VALUES (${select
      .columns()
      .map(() => '?')
      .join()})`,
  );
  const insertAll = to.transaction((rows: unknown[][]) => rows.forEach((row) => insert.run(...row)));
  const batch: unknown[][] = [];
  let ms = 0;
  for (const row of select.iterate())
    if (batch.push(row) === BATCH_ROWS) ms += await timeMs(() => insertAll(batch.splice(0)));
  return ms + (await timeMs(() => insertAll(batch)));
}

async function insertIntoPostgres(from: pg.Client, to: pg.Client, table: string) {
  await from.query(`BEGIN; DECLARE copied CURSOR FOR SELECT to_json(t)::text AS json FROM "${table}" t`);
  let ms = 0;
  for (let more = true; more;) {
    const { rows } = await from.query<{ json: string }>(`FETCH ${BATCH_ROWS} FROM copied`);
    const batch = `[${rows.map(({ json }) => json).join()}]`;
    ms += await timeMs(() =>
      to.query(`INSERT INTO "${table}" SELECT * FROM jsonb_populate_recordset(NULL::"${table}", $1)`, [
        batch,
      ]),
    );
    more = rows.length === BATCH_ROWS;
  }
  await from.query('COMMIT');
  return ms;
}

async function timeTables(insertTable: (table: string) => Promise<number>) {
  const seconds = { history: 0, all: 0 };
  for (const table of TABLES) {
    const taken = (await insertTable(table)) / 1000;
    seconds.all += taken;
    if (table === 'Run' || table === 'Attempt') seconds.history += taken;
  }
  return seconds;
}

const timeSqlite = (source: Location, target: Location) =>
  withSqlite(getSqliteFile(source.dataDir), { readonly: true }, (from) =>
    withSqlite(getSqliteFile(target.dataDir), {}, (to) => {
      to.exec('PRAGMA synchronous=FULL; PRAGMA wal_autocheckpoint=16000');
      return timeTables((table) => insertIntoSqlite(from, to, table));
    }),
  );

const timePostgres = (source: string, target: string) =>
  withPostgres(source, (from) =>
    withPostgres(target, (to) => timeTables((table) => insertIntoPostgres(from, to, table))),
  );

/** The seconds that the inserts alone take: those of the runs and activity runs, and those of every table. */
export const timeBareInserts = (source: Install) =>
  withScratchInstall(source, (target) =>
    source.databaseUrl && target.databaseUrl
      ? timePostgres(source.databaseUrl, target.databaseUrl)
      : timeSqlite(source, target),
  );
