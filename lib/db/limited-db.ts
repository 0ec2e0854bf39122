import { Semaphore } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { type Client, type Db, type Driver, Sql, type Tx } from '.';
import type { PrismaClient } from './generated/sqlite/client';
import { type LimitStatement, createStatementLimiter } from './limit-statement';

/** The limit under which one Prisma client is working just now. */
export interface Valve {
  limit?: LimitStatement;
}

interface Queryable {
  queryRaw(query: { sql: string }): Promise<unknown>;
}

interface Adapter extends Queryable {
  startTransaction(...options: never[]): Promise<Queryable>;
}

/** Sends every query of a Prisma adapter through a valve, in transactions too. */
export function fitValve<Factory extends { connect(): Promise<Adapter> }>(factory: Factory, valve: Valve) {
  function fit<Target extends Queryable>(target: Target): Target {
    const send = target.queryRaw.bind(target);
    target.queryRaw = (query) =>
      send(valve.limit ? { ...query, sql: valve.limit([query.sql]).join('') } : query);
    return target;
  }
  const connect = factory.connect.bind(factory);
  factory.connect = async () => {
    const adapter = fit(await connect());
    const start = adapter.startTransaction.bind(adapter);
    adapter.startTransaction = async (...options) => fit(await start(...options));
    return adapter;
  };
  return factory;
}

async function withValve<T>(valve: Valve, limit: Valve['limit'], work: () => Promise<T>): Promise<T> {
  const before = valve.limit;
  valve.limit = limit;
  try {
    return await work();
  } finally {
    valve.limit = before;
  }
}

const limitDriver = (driver: Driver, limit: LimitStatement): Driver => ({
  ...driver,
  all: ({ strings, values }) => driver.all(new Sql(limit(strings), values)),
});

/** For the part of a write that judges, or marks for judging, which must see every workspace. Await it before reading on. */
export const liftLimit = <T>(tx: Tx, work: (tx: Tx) => Promise<T>) => tx.lift?.(work) ?? work(tx);

interface ValvedClient {
  client: PrismaClient;
  valve: Valve;
}

const KEPT_LIMITS = 200;

/** Adds `limitTo`. All limits share one more Prisma client, and take turns on it. */
export function addLimits(
  openReader: () => ValvedClient,
  writerValve: Valve,
  base: Omit<Db, 'limitTo'>,
  limitReads?: (workspaces: readonly string[]) => Driver['all'],
): Db {
  let opened: ValvedClient | undefined;
  const turns = new Semaphore(1);
  const known = new LRUCache<string, Db>({ max: KEPT_LIMITS });

  function createLimited(workspaces: readonly string[]): Db {
    const limit = createStatementLimiter(base.dialect, workspaces);
    const reader = (opened ??= openReader());
    const client = reader.client.$extends({
      query: {
        async $allOperations({ args, query }) {
          await turns.acquire();
          return withValve(reader.valve, limit, () => query(args)).finally(() => turns.release());
        },
      },
    });
    const marks = { limit: { workspaces, whole: db } };
    return {
      ...{ ...db, ...marks },
      client: client as unknown as Client,
      driver: limitReads ? { ...db.driver, all: limitReads(workspaces) } : limitDriver(db.driver, limit),
      // This write holds the lock on everything, so no other work is using the writer.
      write: (work) =>
        db.write((tx) =>
          withValve(writerValve, limit, () =>
            work({
              ...tx,
              ...marks,
              driver: limitDriver(tx.driver, limit),
              lift: (part) => withValve(writerValve, undefined, () => part(tx)),
            }),
          ),
        ),
    };
  }

  const db: Db = {
    ...base,
    async close() {
      await opened?.client.$disconnect();
      await base.close();
    },
    limitTo(workspaces) {
      if (!workspaces) return db;
      const key = JSON.stringify(workspaces.toSorted());
      const limited = known.get(key) ?? createLimited(workspaces);
      known.set(key, limited);
      return limited;
    },
  };
  return db;
}
