import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { MINUTE } from '@/lib/base/days';
import { passGate } from '@/lib/features/assets/gate';
import { loadAssets } from '@/lib/features/assets/states';
import { getFreshness } from '@/lib/features/freshness/freshness';
import { storeFacts } from '@/lib/store/facts/store-facts';
import { makeDayKey, markAllForRebuild, markPending } from '@/lib/store/queues/pending';
import { hasWorkDue } from '@/lib/store/queues/set-aside';
import { openView } from '@/lib/view/view';
import { addChannel, withMail } from '@/test/alerting';
import { emptyTables, onBothDatabases, onSqlite } from '@/test/databases';
import { decideIncident } from '@/test/decide';
import { load, operator } from '@/test/estate';
import { factsOf } from '@/test/random-estate';
import { knowledge } from '@/test/snapshot';
import { MARK, loadTwoTeams } from '@/test/two-teams';
import { day, nightlyTrigger, nights, seenFact } from '@/test/unreported';
import { failed, hour, loadRuns, pipelineFiles, pipelineIdOf, ran, reload, statesAt } from '@/test/warehouse';
import { at } from '@/test/wire';
import { judgePending, rebuildJudgements } from './judge';

const PIPELINES = {
  bronze: [reload('erp.orders', 'bronze.orders')],
  silver: [reload('bronze.orders', 'silver.orders')],
  other: [reload('erp.staff', 'bronze.staff')],
};
const LATER = hour(1, 5);

const night = (day) =>
  Object.keys(PIPELINES).map((name, index) => ran(name, name + day, hour(day, index + 1)));

async function setUp(db) {
  await load(db, ...pipelineFiles(PIPELINES));
  await loadRuns(db, ...night(0));
}

async function store(db, ...runs) {
  const facts = await factsOf([runs.map(([run]) => run), runs.flatMap(([, ...rows]) => rows)]);
  await db.write((tx) => storeFacts(tx, facts, 'live'));
}

/** The database, but it refuses any batch of a kind that holds a key which `isBad`. */
const refusing = (db, kind, isBad = () => true, error = new Error('No good')) => ({
  ...db,
  write: (work) =>
    db.write((tx) => {
      async function run(statement) {
        const [first, ...keys] = statement.values;
        const isBatch = statement.sql.startsWith('DELETE FROM "Pending"') && first === kind;
        const count = await tx.driver.run(statement);
        if (isBatch && count) tx.isRefused ||= keys.some((key) => typeof key === 'string' && isBad(key));
        return count;
      }
      // Setting a mark aside takes it out of the queue too.
      async function insert(table, ...rest) {
        tx.isAllowed ||= table === 'SetAsideWork';
        return tx.driver.insert(table, ...rest);
      }
      return work({ ...tx, driver: { ...tx.driver, run, insert } }).then((result) =>
        tx.isRefused && !tx.isAllowed ? Promise.reject(error) : result,
      );
    }),
});

const readFreshness = async (db) => getFreshness(await openView(db, at(LATER)));

function passMinutes(minutes) {
  const now = Date.now();
  vi.spyOn(Date, 'now').mockReturnValue(now + minutes * MINUTE);
}

beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => {}));
afterEach(() => vi.restoreAllMocks());

onBothDatabases('a later stage that throws', (db) => {
  test('leaves one asset and its readers unknown, and shuts only their gate', async () => {
    await setUp(db);
    await store(db, ...night(1));
    const { id: assetId } = await db.client.asset.findFirst({ where: { name: 'bronze.orders' } });
    const link = await db.client.assetLink.findFirst({ where: { assetId } });
    const setInputs = (inputs) =>
      db.write(({ client }) => client.assetLink.update({ where: { id: link.id }, data: { inputs } }));
    await setInputs([null]);
    await judgePending(db);
    await setInputs(link.inputs);

    expect(await db.client.setAsideWork.count()).toBe(1);
    expect(await statesAt(db, LATER)).toMatchObject({
      'bronze.orders': 'unknown',
      'silver.orders': 'unknown',
      'bronze.staff': 'current',
    });
    expect(await readFreshness(db)).toMatchObject({
      state: 'incomplete',
      doubts: [{ text: expect.stringMatching(/the state of bronze\.orders\. The error was: .*null/) }],
    });
    const ask = (name) =>
      passGate(db, { assets: [name], loadedSince: at(hour(1, 0)), waitSeconds: 0 }, { now: () => at(LATER) });
    await expect(ask('bronze.staff')).resolves.toMatchObject({ whole: true });
    await expect(ask('silver.orders')).rejects.toThrow('hit an error while judging it');

    expect(await hasWorkDue(db)).toBe(false);
    passMinutes(2);
    expect(await hasWorkDue(db)).toBe(true);
    await judgePending(db);
    expect(await statesAt(db, LATER)).toMatchObject({ 'silver.orders': 'current' });
    expect(await readFreshness(db)).toMatchObject({ state: 'fresh' });
  });

  test('leaves unknown the pipeline that loads such an asset, and its callers', async () => {
    await setUp(db);
    const call = ['Call', { type: 'ExecutePipeline', minutes: 3, output: { pipelineRunId: 'silver1' } }];
    const [, ...others] = night(1);
    await store(db, failed('bronze', 'b', hour(1, 1)), ran('master', 'm', hour(1, 2), [call]), ...others);
    const { id } = await db.client.asset.findFirst({ where: { name: 'silver.orders' } });
    async function readStates() {
      const ids = (await db.client.asset.findMany({ where: { kind: 'pipeline' } })).map((one) => one.id);
      const assets = await loadAssets(await openView(db, at(LATER)), ids);
      return Object.fromEntries([...assets.values()].map(({ name, state }) => [name, state]));
    }
    await judgePending(refusing(db, 'asset', (key) => key.startsWith(id)));
    const { silver, master, other } = await readStates();
    expect([silver, master, other]).toEqual(['unknown', 'unknown', 'current']);
    await rebuildJudgements(db);
    expect(await readStates()).toMatchObject({ silver: 'stale-input', master: 'stale-input' });
  });

  test('is a doubt for the team whose run a hidden incident stopped, and for no other', async () => {
    await loadTwoTeams(db);
    async function listTexts(pipeline) {
      await db.write(({ client }) => client.setAsideWork.deleteMany());
      const { id } = await db.client.incident.findFirst({
        where: { pipelineId: await pipelineIdOf(db, pipeline) },
      });
      await db.write((tx) => markPending(tx, 'incident', [String(id)], 'live'));
      await judgePending(refusing(db, 'incident'));
      return (await getFreshness(await openView(db.limitTo(['sales']), at(120)))).setAside.map(
        ({ text }) => text,
      );
    }
    expect(await listTexts('zqxjkvw_ledger')).toEqual([]);
    const texts = await listTexts('zqxjkvw_child');
    expect(texts).toEqual([
      expect.stringMatching(/update an incident.*another workspace\. An admin can see why/),
    ]);
    expect(texts.join()).not.toMatch(MARK);
  });

  test("leaves one pipeline's data unknown", async () => {
    await setUp(db);
    await store(db, ...night(1));
    const other = await pipelineIdOf(db, 'other');
    await judgePending(refusing(db, 'pipeline', (key) => key === other));
    expect(await statesAt(db, LATER)).toMatchObject({
      'silver.orders': 'current',
      'bronze.staff': 'unknown',
    });
    expect((await readFreshness(db)).doubts).toMatchObject([
      {
        text: 'Failpath could not work out the usual durations and time limits for other. The error was: No good.',
      },
    ]);
    await rebuildJudgements(db);
    expect((await readFreshness(db)).doubts).toEqual([]);
  });

  test('loses nothing, whichever stage it is', { timeout: 120_000 }, async () => {
    const runs = [
      failed('bronze', 'b', hour(1, 1)),
      failed('other', 'o', hour(1, 2)),
      ran('new', 'n', hour(1, 3)),
    ];
    const play = async (judge) => {
      await emptyTables(db);
      await setUp(db);
      await store(db, ...runs, failed('newer', 'f', hour(1, 4)));
      await judge();
      return [await knowledge(db), await db.client.alertOutbox.count()];
    };
    const expected = await play(() => judgePending(db));
    const others =
      db.dialect === 'sqlite' ? ' day total pipeline outcome due running outage load lineage asset' : '';
    const kinds = `identity incident match${others}`;
    for (const kind of kinds.split(' ')) {
      const found = await play(async () => {
        await judgePending(refusing(db, kind));
        expect(await db.client.pending.count(), kind).toBe(0);
        expect((await readFreshness(db)).doubts, kind).toContainEqual(
          expect.objectContaining({ kind: 'not-judged' }),
        );
        await db.write(({ client }) => client.setAsideWork.updateMany({ data: { retryAt: at(0) } }));
        await judgePending(db);
        expect(await db.client.setAsideWork.count(), kind).toBe(0);
      });
      expect(found, kind).toEqual(expected);
    }
  });

  test('still alerts when a rebuild gets to the same pipeline later in that spell', async () => {
    await setUp(db);
    const [run] = ran('bronze', 'stopped', hour(1, 1));
    await store(db, [{ ...run, status: 'Cancelled' }]);
    await db.write(markAllForRebuild);
    const bronze = await pipelineIdOf(db, 'bronze');
    // A mark that fails twice is set aside.
    let tries = 0;
    const isBad = (key) => key.startsWith(bronze) && ++tries <= 2;
    await judgePending(refusing(db, 'outcome', isBad));
    expect(tries).toBeGreaterThan(2);
    expect(await db.client.alertOutbox.findMany()).toMatchObject([{ runId: run.runId }]);
    expect(await db.client.setAsideWork.count()).toBe(0);
  });

  test('still alerts for a second pipeline when the batches of quieter work grow to take it in', async () => {
    await setUp(db);
    for (const name of ['bronze', 'other']) {
      const [run] = ran(name, `${name}-stopped`, hour(1, 1));
      await store(db, [{ ...run, status: 'Cancelled' }]);
      const key = makeDayKey(await pipelineIdOf(db, name), 0);
      await db.write((tx) => markPending(tx, 'outcome', [key], 'backfill'));
    }
    // They fail together, and then each fails alone and is set aside.
    let tries = 0;
    await judgePending(refusing(db, 'outcome', () => ++tries <= 5));
    expect(await db.client.alertOutbox.count()).toBe(2);
  });

  test('still alerts on an overdue run of a workspace when quieter work gets to its pipeline', async () => {
    await load(db, nightlyTrigger(), nights(0, 2));
    await db.write((tx) => storeFacts(tx, [seenFact(0, day(3, 141))], 'live'));
    await judgePending(refusing(db, 'due'));
    const key = makeDayKey(await pipelineIdOf(db, 'nightly'), 0);
    await db.write((tx) => markPending(tx, 'due', [key], 'backfill'));
    await judgePending(db);
    expect(await db.client.alertOutbox.count()).toBe(1);
  });

  test('sets nothing aside when the disk is full', async () => {
    await store(db, ...night(0));
    const full = Object.assign(new Error('database or disk is full'), { code: 'SQLITE_FULL' });
    await expect(judgePending(refusing(db, 'day', () => true, full))).rejects.toBe(full);
    expect(await db.client.setAsideWork.count()).toBe(0);
  });
});

onSqlite('an incident that cannot be judged', (db) => {
  const mail = withMail(db);

  test('holds back only its own alert, and people are told of that', async () => {
    await setUp(db);
    await addChannel(db);
    const fail = (name, error) => ran(name, `${name}-bad`, hour(1, 1), [['Copy', { error }]]);
    await store(db, fail('bronze', 'Disk broke'), fail('other', 'No such column'));
    const refused = refusing(db, 'incident', (key) => key === String(first));
    const first = 1 + ((await db.client.incident.aggregate({ _max: { id: true } }))._max.id ?? 0);
    await judgePending(refused);
    const before = await mail.subjects(LATER);
    expect(before).toHaveLength(2);
    expect(before).toContainEqual(expect.stringContaining("Failpath's diagnosis is stale"));
    await rebuildJudgements(db);
    const all = [...before, ...(await mail.subjects(LATER + 1))].join('\n');
    for (const words of ['bronze', 'other', 'current again']) expect(all).toContain(words);
  });

  test.each(['resolved', 'recovered'])('is told once when it comes back after it was %s', async (end) => {
    await setUp(db);
    await addChannel(db);
    await store(db, failed('other', 'o1', hour(1, 1)));
    await judgePending(db);
    await mail.subjects(hour(1, 2));
    const { id } = await db.client.incident.findFirst();
    if (end === 'resolved') await decideIncident(db, operator, id, { state: end }, at(hour(1, 3)));
    else await store(db, ran('other', 'again', hour(1, 3), ['Copy'], { runGroupId: 'o1' }));
    await judgePending(db);
    await mail.subjects(hour(1, 4));

    await store(db, failed('other', 'o2', hour(1, 5)));
    await judgePending(refusing(db, 'incident'));
    const before = await mail.subjects(hour(1, 6));
    await rebuildJudgements(db);
    const all = [...before, ...(await mail.subjects(hour(1, 7)))];
    expect(all.filter((subject) => subject.includes('other'))).toEqual([
      expect.stringContaining('other (failed'),
    ]);
  });
});
