import { randomUUID } from 'node:crypto';
import { range } from 'es-toolkit';
import { expect, it } from 'vitest';
import { markLineage } from '@/lib/store/queues/asset-marks';
import { setMarkAside } from '@/lib/store/queues/set-aside';
import { onBothDatabases, onSqlite } from '@/test/databases';
import { loadInto } from '@/test/estate';
import { MARK, THEIRS, addTheirDecisions, loadTwoTeams } from '@/test/two-teams';
import { run } from '@/test/wire';
import { sql } from '.';
import { JSON_SQL } from './json-sql';
import { whole } from './limit-statement';
import { loadAllRows, query } from './query';
import { SHARED, listTableRules } from './table-rules';
import { upsert } from './upsert';

const FILTERED = Object.entries(listTableRules(JSON_SQL.sqlite)).flatMap(([table, rule]) =>
  rule === SHARED ? [] : table,
);

const sortRows = (rows) =>
  rows
    .map((row) =>
      JSON.stringify(row, (_, value) =>
        value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
      ),
    )
    .sort();

/** Every filtered table, which Prisma and a raw query must read alike. */
async function readTables(reader) {
  const tables = {};
  for (const table of FILTERED) {
    tables[table] = sortRows(await loadAllRows(reader, table));
    const model = reader.client[table[0].toLowerCase() + table.slice(1)];
    expect(sortRows(await model.findMany()), table).toEqual(tables[table]);
  }
  return tables;
}

const listMarked = (tables) => FILTERED.filter((table) => MARK.test(tables[table].join()));
const listNames = async (reader) => (await reader.client.pipeline.findMany()).map(({ name }) => name).sort();

onBothDatabases('a database limited to workspaces', (db) => {
  it('shows nothing of another workspace in any table, in a write too', async () => {
    await addTheirDecisions(db, await loadTwoTeams(db));
    const all = await readTables(db);
    expect(listMarked(all).length).toBeGreaterThan(25);

    const limited = db.limitTo(['SALES']);
    const seen = await readTables(limited);
    expect(listMarked(seen)).toEqual([]);
    expect(await limited.write(readTables)).toEqual(seen);
    expect(await listNames(limited)).toEqual(['margins', 'orders', 'our_child', 'our_parent', 'prices']);

    // With every workspace, nothing is held back of the tables that pages read.
    const both = await readTables(db.limitTo(['sales', THEIRS]));
    for (const table of FILTERED.filter((one) => seen[one].length && !['Source', 'AssetLink'].includes(one)))
      expect(both[table], table).toEqual(all[table]);
  });

  it('shows the tables that their steps read, and no others, while the edges are out of date', async () => {
    await loadTwoTeams(db);
    const listAssets = async () => sortRows(await loadAllRows(db.limitTo(['sales']), 'Asset'));
    const seen = await listAssets();
    expect(seen.join()).toContain('erp.orders');

    const ids = (await loadAllRows(db, 'Asset')).map(({ id }) => id);
    const everyEdge = ids.flatMap((fromId) => ids.map((toId) => ({ fromId, toId })));
    await db.write((tx) => upsert(tx, 'AssetEdge', everyEdge, { key: ['fromId', 'toId'] }));
    expect(await listAssets()).toEqual(seen);

    // As in a loop over many tables.
    await db.write(async ({ client }) => {
      const padding = range(100).map(() => ({ id: randomUUID() }));
      for (const { id, inputs } of await client.assetLink.findMany())
        await client.assetLink.update({ where: { id }, data: { inputs: [...padding, ...inputs] } });
    });
    expect(await listAssets()).toEqual(seen);

    await db.write(async (tx) => {
      await tx.client.assetEdge.deleteMany();
      await markLineage(tx, 'live');
    });
    expect(await listAssets()).toEqual(seen);

    await db.write((tx) => setMarkAside(tx, { kind: 'lineage', key: '', pipelineId: '', reason: '' }));
    expect(await db.client.pending.count()).toBe(0);
    expect(await listAssets()).toEqual(seen);
  });

  it('follows a pipeline that moves to another workspace at once', async () => {
    await loadTwoTeams(db);
    const countRuns = () =>
      Promise.all(
        ['sales', THEIRS].map(async (name) => (await loadAllRows(db.limitTo([name]), 'JudgedRun')).length),
      );
    expect(await countRuns()).toEqual([5, 5]);
    await db.write(({ client }) =>
      client.pipeline.updateMany({ where: { name: 'orders' }, data: { workspace: THEIRS } }),
    );
    expect(await countRuns()).toEqual([4, 6]);
  });

  it('keeps limits apart when they read at once, and leaves the whole database whole', async () => {
    await loadTwoTeams(db);
    const readers = [
      db.limitTo(['sales']),
      db,
      db.limitTo([THEIRS]),
      db.limitTo([]),
      db.limitTo(["x') OR 1=1 --?$1"]),
    ];
    const { id } = await db.client.pipeline.findFirst({ where: { name: 'orders' } });
    const found = await Promise.all(
      readers.map(({ client }) => client.pipeline.findUnique({ where: { id } })),
    );
    expect(found.map(Boolean)).toEqual([true, true, false, false, false]);
    const written = await Promise.all(readers.map((reader) => reader.write(listNames)));
    expect(written.map(({ length }) => length)).toEqual([5, 10, 5, 0, 0]);

    const counts = sql`WITH RECURSIVE mine AS (SELECT "id" FROM "JudgedRun" WHERE "id" <> ${''})
      SELECT (SELECT COUNT(*) FROM mine) AS "own", (SELECT COUNT(*) FROM ${whole('JudgedRun')}) AS "all"`;
    expect(await query(readers[0], counts)).toEqual([{ own: 5, all: 10 }]);
    expect(await query(db, counts)).toEqual([{ own: 10, all: 10 }]);
  });
});

onSqlite('a limit to a workspace whose name goes beyond ASCII', (db) => {
  it('takes the name in any case', async () => {
    await loadInto(db, 'Ökonomie Süd', [run('r1', 'Failed')]);
    for (const name of ['Ökonomie Süd', 'ökonomie süd', 'ÖKONOMIE SÜD']) {
      const limited = db.limitTo([name]);
      const seen = [
        await loadAllRows(limited, 'Run'),
        await listNames(limited),
        await limited.write(listNames),
      ];
      expect(
        seen.map(({ length }) => length),
        name,
      ).toEqual([1, 1, 1]);
    }
    expect(await listNames(db.limitTo(['Okonomie Süd']))).toEqual([]);
  });
});
