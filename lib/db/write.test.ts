import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { readValue, storeValue } from '@/lib/store/loaders/settings';
import { start } from '@/test/command';
import { onBothDatabases } from '@/test/databases';
import { program } from '@/test/programs/build';
import { until } from '@/test/wait';
import { sql } from '.';
import { contains, query } from './query';
import { upsert } from './upsert';

const writer = program('writer');

onBothDatabases('writes', (db, location) => {
  test('three processes, each killed once, lose no acknowledged write and read nothing uncommitted', async () => {
    async function killedThenWhole(acknowledgements) {
      const killed = start(location, [...writer, 'Infinity']);
      await until(() => killed.output.stderr || killed.output.stdout.split('\n').length > acknowledgements);
      killed.child.kill('SIGKILL');
      return [await killed.ended, await start(location, [...writer, '5']).ended];
    }
    const runs = (await Promise.all([7, 23, 41].map(killedThenWhole))).flat();
    expect(runs.map(({ stderr }) => stderr).join('')).toBe('');

    const acknowledged = runs.flatMap(({ stdout }) => stdout.split('\n').slice(0, -1));
    const stored = (await db.client.setting.findMany()).map(({ key }) => key);
    const starting = (prefix) => stored.filter((key) => key.startsWith(prefix));
    expect(acknowledged.length).toBeGreaterThan(100);
    expect(acknowledged.filter((key) => !stored.includes(key))).toEqual([]);
    expect(starting('undone-')).toEqual([]);
    expect(await readValue(db, 'counter')).toEqual({ count: starting('counted-').length });
    if (db.dialect === 'sqlite')
      expect(await query(db, sql`PRAGMA integrity_check`)).toEqual([{ integrity_check: 'ok' }]);
  });

  test('a write inside a write is refused, and later writes go on', async () => {
    await expect(db.write(() => db.write(async () => {}))).rejects.toThrow('wait for itself');
    await db.write((tx) => storeValue(tx, 'after', {}));
    expect(await db.client.setting.count()).toBe(1);
  });

  test('a bulk upsert keeps the greatest version, and its times are those that Prisma reads and compares', async () => {
    const name = (seenAt) => ({ itemId: 'a', name: `O'Neil "100%"`, seenAt: new Date(seenAt) });
    const store = (...rows) =>
      db.write((tx) => upsert(tx, 'LoggedName', rows, { key: ['itemId', 'name'], greatest: 'seenAt' }));
    expect([await store(name(5120), name(1000)), await store(name(2000))]).toEqual([1, 0]);
    expect(await db.client.loggedName.findMany({ where: { seenAt: new Date(5120) } })).toEqual([name(5120)]);
  });

  test('a large upsert stores any text and JSON as given, and merges with the rows that are there', async () => {
    const texts = ['a\tb', 'a\r\nb', '\\N', '\n\\.\n', 'C:\\new', '"é😀"', ''];
    const rows = range(300).map((n) => ({
      ...{ runId: `run-${n % 100}`, id: `${n}`, type: '', status: '', iteration: '', errorCode: '' },
      ...{ failureType: '', retry: n, startedAt: new Date(1e12 + n), endedAt: null, childRunId: null },
      step: texts[n % 7],
      message: texts[n % 6],
      durationMs: n % 2 ? n / 8 : null,
      details: [null, texts[n % 7], { item: texts[n % 7], waits: true }][n % 3],
      version: '5',
    }));
    const store = (some) =>
      db.write((tx) => upsert(tx, 'Attempt', some, { key: ['runId', 'id'], greatest: 'version' }));
    const [older, newer] = [
      { ...rows[0], version: '4', step: 'older' },
      { ...rows[1], version: '6', step: 'newer' },
    ];
    expect([await store([older, newer]), await store(rows), await store(rows)]).toEqual([2, 299, 0]);
    expect(await db.client.attempt.findMany({ orderBy: { retry: 'asc' } })).toEqual(rows.with(1, newer));
    const refused = rows.map((row) => ({ ...row, runId: 'other', step: row.retry === 250 ? null : '' }));
    await expect(store(refused)).rejects.toThrow(/not.null/i);
    expect(await db.client.attempt.count()).toBe(300);
  });

  describe.runIf(location.dialect === 'postgres')('for single workspaces', () => {
    const list = (tx, runIds) =>
      upsert(
        tx,
        'FullListing',
        runIds.map((runId) => ({ runId })),
        { key: ['runId'] },
      );
    const countWaiting = async () =>
      (
        await query(
          db,
          sql`SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
        )
      ).length;

    test('run side by side, and a deadlock between them loses nothing', async () => {
      let arrived = 0;
      const crossing = (first, second) => async (tx) => {
        await list(tx, [first, `only-${first}`]);
        arrived++;
        await until(() => arrived >= 2);
        await list(tx, [second]);
      };
      await Promise.all([db.write(crossing('a', 'b'), 'sales'), db.write(crossing('b', 'a'), 'stock')]);
      expect([arrived, await db.client.fullListing.count()]).toEqual([3, 4]);
    });

    test('count a row once when both copy it in', async () => {
      const runIds = range(300).map(String);
      let start;
      const started = new Promise((resolve) => (start = resolve));
      const second = started.then(() => db.write((tx) => list(tx, [...runIds, 'more']), 'stock'));
      const first = await db.write(async (tx) => {
        const written = await list(tx, runIds);
        start();
        await until(countWaiting);
        return written;
      }, 'sales');
      expect([first, await second]).toEqual([300, 1]);
    });

    test.each(['sales', undefined])('keep out a write for %s', async (workspace) => {
      let start;
      const started = new Promise((resolve) => (start = resolve));
      const later = started.then(() => db.write((tx) => tx.client.fullListing.count(), workspace));
      await db.write(async (tx) => {
        start();
        await until(countWaiting);
        await list(tx, ['a']);
      }, 'sales');
      expect(await later).toBe(1);
    });
  });

  test('searched text stays text', async () => {
    await db.write(
      async (tx) => void (await Promise.all(['100%', '1000', '1_0'].map((key) => storeValue(tx, key, {})))),
    );
    const search = (text) => query(db, sql`SELECT "key" FROM "Setting" WHERE ${contains(sql`"key"`, text)}`);
    expect([await search('0%'), await search('1_')]).toEqual([[{ key: '100%' }], [{ key: '1_0' }]]);
  });
});
