import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import type { Client } from '.';
import { getAdapterConnection } from './adapter-connection';
import { CONNECT_TIMEOUT_MS, errorFormat } from './drivers';
import { PrismaClient as PostgresClient } from './generated/postgres/client';
import type { PrismaClient } from './generated/sqlite/client';
import { type Valve, fitValve } from './limited-db';
import { createPostgresDriver } from './postgres-driver';
import { type Writer, makeEndedError } from './write';

// In any other session zone the adapter shifts every instant. JIT costs more than these queries take.
// A process that hangs or vanishes in a write must not keep the lock from all the others.
const OPTIONS = '-c TimeZone=UTC -c jit=off -c idle_in_transaction_session_timeout=60s';

const JOIN = 'JOIN THIS TRANSACTION';

function openPool(connectionString: string, max: number, options: string) {
  const pool = new pg.Pool({
    connectionString,
    options,
    max,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  });
  // A lost connection also fails its next query, which is where it is reported.
  return pool.on('error', () => {}).on('connect', (connection) => connection.on('error', () => {}));
}

function openClient(pool: pg.Pool, adapter: PrismaPg) {
  const valve: Valve = {};
  const client = new PostgresClient({
    adapter: fitValve(adapter, valve),
    errorFormat,
  }) as unknown as PrismaClient;
  return {
    client,
    valve,
    close: () => client.$disconnect().then(() => (pool.ending ? undefined : pool.end())),
  };
}

export function openPostgresReader(connectionString: string, connections: number) {
  const pool = openPool(connectionString, connections, `${OPTIONS} -c default_transaction_read_only=on`);
  return {
    ...openClient(pool, new PrismaPg(pool)),
    openAnother: () => openClient(pool, new PrismaPg(pool)),
    driver: createPostgresDriver((use) => use(pool)),
  };
}

interface Transaction {
  connection: pg.PoolClient;
  ended: boolean;
}

/**
 * Only Prisma knows which connection a transaction's client uses. So that client is handed a numbered statement,
 * and the adapter's transaction that receives it names itself and sends nothing. Any number can be open at once.
 */
export function openPostgresWriter(connectionString: string, connections: number) {
  const pool = openPool(connectionString, connections, OPTIONS);
  const joined = new Map<string, Transaction>();
  let joins = 0;

  class Adapter extends PrismaPg {
    override async connect() {
      const adapter = await super.connect();
      const start = adapter.startTransaction.bind(adapter);
      adapter.startTransaction = async (level) => {
        const started = await start(level);
        const transaction: Transaction = { connection: getAdapterConnection(started), ended: false };
        const execute = started.executeRaw.bind(started);
        started.executeRaw = async (query) => {
          // A raw statement that was sent after these would commit by itself.
          if (/^(COMMIT|ROLLBACK)$/.test(query.sql)) transaction.ended = true;
          if (!query.sql.startsWith(JOIN)) return execute(query);
          joined.set(query.sql, transaction);
          return 0;
        };
        return started;
      };
      return adapter;
    }
  }

  async function findTransaction(client: Client) {
    const statement = `${JOIN} ${++joins}`;
    // eslint-disable-next-line no-restricted-properties -- It never reaches the database.
    await client.$executeRawUnsafe(statement);
    const transaction = joined.get(statement);
    joined.delete(statement);
    if (!transaction) throw makeEndedError();
    return transaction;
  }

  const joinTransaction: Writer['joinTransaction'] = async (client, isOver) => {
    const transaction = await findTransaction(client);
    // One connection takes one query at a time.
    let previous: Promise<unknown> = Promise.resolve();
    return createPostgresDriver((use) => {
      const result = previous.then(() => {
        if (transaction.ended || isOver()) throw makeEndedError();
        return use(transaction.connection);
      });
      previous = result.catch(() => {});
      return result;
    });
  };

  return { ...openClient(pool, new Adapter(pool)), joinTransaction };
}
