import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import Sqlite from 'better-sqlite3';
import type { Db } from '.';
import { getAdapterConnection } from './adapter-connection';
import { compactPostgres, compactSqlite } from './compact';
import { errorFormat } from './drivers';
import { PrismaClient } from './generated/sqlite/client';
import { UNICODE_LOWER } from './limit-statement';
import { type Valve, addLimits, fitValve } from './limited-db';
import { openPostgresReader, openPostgresWriter } from './postgres-client';
import { createSqliteDriver } from './sqlite-driver';
import { createLimitedReads } from './sqlite-limits';
import { emptyCachesWhenIdle } from './sqlite-memory';
import { WORKSPACE_WRITES, type Writer, createWriter, makeEndedError } from './write';

// Prisma plans each shape of query once, in WebAssembly. Optimising that code would cost every process
// a second and tens of megabytes, which it never wins back.
setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');

export interface Location {
  dataDir: string;
  databaseUrl?: string;
}

export const getSqliteFile = (dataDir: string) => join(dataDir, 'failpath.db');

/** SQLite's own LOWER knows only ASCII. */
const addUnicodeLower = (database: Sqlite.Database) =>
  database.function(
    UNICODE_LOWER,
    { deterministic: true },
    (text: string | null) => text?.toLowerCase() ?? null,
  );

function sqliteClient(file: string, timeout: number, pragmas: string) {
  let database: Sqlite.Database | undefined;
  class Adapter extends PrismaBetterSqlite3 {
    override async connect() {
      const connection = await super.connect();
      await connection.executeScript(pragmas);
      database = addUnicodeLower(getAdapterConnection(connection));
      return connection;
    }
  }
  const valve: Valve = {};
  const adapter = fitValve(new Adapter({ url: `file:${file}`, timeout }), valve);
  return { client: new PrismaClient({ adapter, errorFormat }), valve, database: () => database };
}

function connectSqlite(file: string): Db {
  const readers: ReturnType<typeof sqliteClient>[] = [];
  function openReader() {
    const opened = sqliteClient(file, 5000, 'PRAGMA query_only=ON');
    readers.push(opened);
    return opened;
  }
  const reader = openReader();
  // Apart from Prisma's, so that a process with only raw reads, such as a short command, never loads its engine.
  let rawReader: Sqlite.Database | undefined;
  const openRawReader = () =>
    (rawReader ??= addUnicodeLower(new Sqlite(file, { timeout: 5000 })).exec('PRAGMA query_only=ON'));
  // SQLite's own wait for the lock would block the event loop, so the writer retries in JavaScript.
  // An import changes the same index pages again and again, so rarer checkpoints copy far fewer.
  const writer = sqliteClient(
    file,
    0,
    `PRAGMA busy_timeout=5000; PRAGMA synchronous=FULL; PRAGMA wal_autocheckpoint=16000;
     PRAGMA journal_size_limit=100000000; PRAGMA busy_timeout=0`,
  );
  const joinTransaction: Writer['joinTransaction'] = async (_, isOver) =>
    createSqliteDriver(() => {
      const database = writer.database();
      if (isOver() || !database?.inTransaction) throw makeEndedError();
      return database;
    });
  const stopEmptying = emptyCachesWhenIdle(() => [
    rawReader,
    ...[writer, ...readers].map((one) => one.database()),
  ]);
  return addLimits(
    openReader,
    writer.valve,
    {
      dialect: 'sqlite',
      client: reader.client,
      driver: createSqliteDriver(openRawReader),
      write: createWriter({ client: writer.client, joinTransaction }, 'sqlite'),
      compact: () => compactSqlite(file),
      async close() {
        stopEmptying();
        rawReader?.close();
        rawReader = undefined;
        await Promise.all([reader.client.$disconnect(), writer.client.$disconnect()]);
      },
    },
    createLimitedReads(openRawReader),
  );
}

function connectPostgres(connectionString: string): Db {
  // Ten connections in all.
  const reader = openPostgresReader(connectionString, 9 - WORKSPACE_WRITES);
  const writer = openPostgresWriter(connectionString, 1 + WORKSPACE_WRITES);
  const { client, driver } = reader;
  return addLimits(reader.openAnother, writer.valve, {
    dialect: 'postgres',
    client,
    driver,
    write: createWriter(writer, 'postgres'),
    compact: () => compactPostgres(connectionString),
    close: async () => void (await Promise.all([reader.close(), writer.close()])),
  });
}

/** Connects to a database that has been migrated. */
export const connect = ({ dataDir, databaseUrl }: Location): Db =>
  databaseUrl ? connectPostgres(databaseUrl) : connectSqlite(getSqliteFile(dataDir));
