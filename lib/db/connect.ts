import { join } from 'node:path';
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import { PrismaPg } from '@prisma/adapter-pg';
import type { Db } from '.';
import { CONNECT_TIMEOUT_MS } from './drivers';
import { PrismaClient as PostgresClient } from './generated/postgres/client';
import { PrismaClient } from './generated/sqlite/client';
import { serialWriter } from './write';

export interface Location {
  dataDir: string;
  databaseUrl?: string;
}

export const sqliteFile = (dataDir: string) => join(dataDir, 'failpath.db');

// Any fuller format quotes a failed query's values, which would then reach the log.
const errorFormat = 'minimal';

function sqliteClient(file: string, timeout: number, pragmas: string) {
  class Adapter extends PrismaBetterSqlite3 {
    override async connect() {
      const connection = await super.connect();
      await connection.executeScript(pragmas);
      return connection;
    }
  }
  return new PrismaClient({ adapter: new Adapter({ url: `file:${file}`, timeout }), errorFormat });
}

function connectSqlite(file: string): Db {
  const reader = sqliteClient(file, 5000, 'PRAGMA query_only=ON');
  // SQLite's own wait for the lock would block the event loop, so the writer retries in JavaScript.
  const writer = sqliteClient(
    file,
    0,
    'PRAGMA busy_timeout=5000; PRAGMA synchronous=FULL; PRAGMA busy_timeout=0',
  );
  return {
    dialect: 'sqlite',
    client: reader,
    write: serialWriter(writer, 'sqlite'),
    close: async () => void (await Promise.all([reader.$disconnect(), writer.$disconnect()])),
  };
}

function connectPostgres(connectionString: string): Db {
  // In any other session zone the adapter shifts every instant. JIT costs more than these queries take.
  // A process that hangs or vanishes in a write must not keep the lock from all the others.
  const options = '-c TimeZone=UTC -c jit=off -c idle_in_transaction_session_timeout=60s';
  const adapter = new PrismaPg({
    connectionString,
    options,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  });
  const client = new PostgresClient({ adapter, errorFormat }) as unknown as PrismaClient;
  return {
    dialect: 'postgres',
    client,
    write: serialWriter(client, 'postgres'),
    close: () => client.$disconnect(),
  };
}

/** Connects to a database that has been migrated. */
export const connect = ({ dataDir, databaseUrl }: Location): Db =>
  databaseUrl ? connectPostgres(databaseUrl) : connectSqlite(sqliteFile(dataDir));
