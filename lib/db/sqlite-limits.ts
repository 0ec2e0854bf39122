// SQLite would list a limit's pipelines anew for each statement, which costs more than most statements do.
import type Sqlite from 'better-sqlite3';
import { memoize } from 'es-toolkit';
import { type Driver, Sql } from '.';
import { IS_OWN_PIPELINE, createStatementLimiter } from './limit-statement';
import { createSqliteDriver } from './sqlite-driver';

const NONE = new Set<unknown>();

/** Gives limited drivers for a read-only connection, which keep their pipelines' ids until anyone writes. */
function fitConnection(database: Sqlite.Database) {
  // Set only while one statement runs, and nothing else can run meanwhile.
  let current = NONE;
  database.function(IS_OWN_PIPELINE, { deterministic: true }, (id) => Number(current.has(id)));
  const driver = createSqliteDriver(() => database);
  const readVersion = database.prepare('PRAGMA data_version').pluck();
  // So that the ids and the statement are of one moment.
  const inSnapshot = database.transaction((work: () => { rows: Promise<object[]> }) => work());

  return (workspaces: readonly string[]): Driver['all'] => {
    const limit = createStatementLimiter('sqlite', workspaces, true);
    const selectIds = createStatementLimiter('sqlite', workspaces)(['SELECT "id" FROM "Pipeline"']).join('');
    const readIds = database.prepare(selectIds).pluck();
    let known: { version: unknown; ids: Set<unknown> } | undefined;
    return async ({ strings, values }) =>
      inSnapshot(() => {
        const version = readVersion.get();
        if (!known || known.version !== version) known = { version, ids: new Set(readIds.all()) };
        current = known.ids;
        try {
          return { rows: driver.all(new Sql(limit(strings), values)) };
        } finally {
          current = NONE;
        }
      }).rows;
  };
}

/** Gives each limit its raw reads. `connection` is asked for at each statement, and may give a new one. */
export function createLimitedReads(connection: () => Sqlite.Database) {
  const fit = memoize(fitConnection);
  return (workspaces: readonly string[]): Driver['all'] => {
    const limitReads = memoize((database: Sqlite.Database) => fit(database)(workspaces));
    return async (statement) => limitReads(connection())(statement);
  };
}
