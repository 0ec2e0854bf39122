import { Script } from 'node:vm';
import { range } from 'es-toolkit';
import { afterEach, expect, test, vi } from 'vitest';
import { toDay } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { execute } from '@/lib/db/query';
import { findBlindSpots } from '@/lib/features/freshness/blind-spots';
import { storeFacts } from '@/lib/store/facts/store-facts';
import { openView } from '@/lib/view/view';
import { emptyTables, onBothDatabases } from '@/test/databases';
import { NOW, incidentsOf, load, runOf } from '@/test/estate';
import { id, job, otherItem } from '@/test/fabric-wire';
import { factsOf } from '@/test/random-estate';
import { knowledge } from '@/test/snapshot';
import { OFFLINE, append, hour, loadRuns, pipelineFiles, ran, statesAt } from '@/test/warehouse';
import { activity, at, definition, file, row, run } from '@/test/wire';
import { judgePending, rebuildJudgements } from './judge';
import { pruneBefore } from './retention/prune';

async function store(db, ...contents) {
  const facts = await factsOf(contents);
  await db.write((tx) => storeFacts(tx, facts, 'live'));
}

const green = (id, start = 0) => [[run(id, 'Succeeded', start)], [row(id, 'Load', start, { minutes: 3 })]];
const red = (id, start, error) => [
  [run(id, 'Failed', start, { message: `Operation on target Load failed: ${error}` })],
  [row(id, 'Load', start, { error })],
];

/** The database, but `meanwhile` happens whenever some runs' facts have been read and their judgement is not yet stored. */
const interrupted = (db, meanwhile) => ({
  ...db,
  async write(work) {
    if (await db.client.runStamp.count()) await meanwhile();
    return db.write(work);
  },
});

const setDetails = (db, runId, details) =>
  db.write(({ client }) => client.attempt.updateMany({ where: { runId }, data: { details } }));

/** No reader stores this, and the rules throw on it. */
const damage = (db, runId) =>
  setDetails(db, runId, { does: { source: { effect: 'unseen', reads: [null] } } });

const findSpots = async (db) =>
  findBlindSpots(await openView(db, NOW), { from: toDay(at(0), 'UTC'), to: toDay(NOW, 'UTC') });

afterEach(() => vi.restoreAllMocks());

const silenceLog = () => vi.spyOn(console, 'error').mockImplementation(() => {});

onBothDatabases('judging outside the write lock', (db) => {
  test('holds no lock while the rules are applied', async () => {
    await store(db, ...green('r1'));
    let isWriting = false;
    const seen = [];
    const { runInContext } = Script.prototype;
    vi.spyOn(Script.prototype, 'runInContext').mockImplementation(function (...given) {
      seen.push(isWriting);
      return runInContext.apply(this, given);
    });
    await judgePending({
      ...db,
      write(work) {
        isWriting = true;
        return db.write(work).finally(() => (isWriting = false));
      },
    });
    expect(seen).toEqual([false]);
    expect(await runOf(db, 'r1')).toMatchObject({ verdict: 'clean' });
    expect(await db.client.runStamp.count()).toBe(0);
  });

  test('never stores the verdict of facts that have changed meanwhile', async () => {
    await store(db, ...green('r1'));
    const stored = [];
    await judgePending(
      interrupted(db, async () => {
        stored.push(await db.client.judgedRun.count());
        if (stored.length === 1) await store(db, [row('r1', 'Tidy', 1, { error: 'Disk broke' })]);
      }),
    );
    expect(stored).toEqual([0, 0]);
    expect(await runOf(db, 'r1')).toMatchObject({ verdict: 'swallowed' });
  });

  test('heeds a definition that changes while a run is judged for the first time', async () => {
    await store(db, definition([activity('Load')]), ...green('r0', -60));
    await judgePending(db);
    await store(db, ...green('r1'));
    const [changed] = await factsOf([
      definition([activity('Load'), activity('Tidy', 'Copy', { Load: 'Succeeded' })]),
    ]);
    const change = vi
      .fn()
      .mockImplementationOnce(() =>
        db.write((tx) => storeFacts(tx, [{ ...changed, seenAt: at(-30) }], 'live')),
      );
    await judgePending(interrupted(db, change));
    expect(await runOf(db, 'r1')).toMatchObject({
      verdict: 'unchecked',
      doubts: [{ kind: 'steps-missing' }],
    });
  });

  test('joins a job to a step that another judge stored meanwhile', async () => {
    const model = otherItem('SemanticModel', 'sales', [
      ['refresh', 0.05, 9, { refreshType: 'ViaApi', error: 'The table is locked.' }],
    ]);
    const refresh = { type: 'PBISemanticModelRefresh', minutes: 0.1, input: { datasetId: id('sales') } };
    const parent = job('parent', 'load', 0, 0.2, [['Refresh sales', 0, refresh]]);
    const earlier = job('earlier', 'load', -1440, -1439.8, [['Refresh sales', -1440, refresh]]);
    await load(db, { value: [model.item] }, { value: [earlier.run] }, { value: earlier.activities });
    await store(db, file({ value: model.runs }, 'sales.SemanticModel/refreshes.json'));
    const judgeParent = vi.fn().mockImplementationOnce(async () => {
      await store(db, { value: [parent.run] }, { value: parent.activities });
      const stop = new AbortController();
      const stopWhenJudged = async (work) => {
        const result = await db.write(work);
        if (await db.client.judgedRun.count({ where: { id: id('parent') } })) stop.abort();
        return result;
      };
      await judgePending({ ...db, write: stopWhenJudged }, stop.signal);
    });
    await judgePending(interrupted(db, judgeParent));
    expect(await runOf(db, id('parent'))).toMatchObject({ verdict: 'swallowed' });
    expect(await incidentsOf(db)).toMatchObject([{ step: 'Refresh sales' }]);
  });

  test('judges a run whose facts never stop coming', async () => {
    await store(db, ...green('r1'));
    let pushes = 0;
    await judgePending(
      interrupted(db, () => store(db, [row('r1', `Step ${++pushes}`, 1, { error: 'Disk broke' })])),
    );
    expect((await incidentsOf(db)).length).toBe(pushes);
    expect(pushes).toBeGreaterThan(1);
  });

  test('gives two judges at once the result of one, and tells of a failure once', async () => {
    const contents = [...green('r1'), ...red('r2', 60, 'Disk broke')];
    await store(db, ...contents);
    await judgePending(db);
    const alone = await knowledge(db);
    await emptyTables(db);
    await store(db, ...contents);
    await Promise.all([judgePending(db), judgePending(db)]);
    expect(await knowledge(db)).toEqual(alone);
    expect(await db.client.alertOutbox.count()).toBe(1);
  });

  test('takes many small runs in one batch', async () => {
    const runs = range(300).map((number) => green(`r${number}`, number));
    await store(
      db,
      runs.flatMap(([own]) => own),
      runs.flatMap(([, rows]) => rows),
    );
    const batches = [];
    await judgePending(interrupted(db, async () => batches.push(await db.client.runStamp.count())));
    expect(batches[0]).toBe(300);
    expect(await db.client.judgedRun.count()).toBe(300);
  });
});

onBothDatabases('a run that cannot be judged', (db) => {
  test('is unchecked with its reason, while the others and their alerts go on', async () => {
    // The same error is logged only once a minute.
    const [log, bad] = [silenceLog(), `bad-${db.dialect}`];
    await store(db, ...green('a'), ...green(bad, 60), ...red('c', 120, 'Disk broke'));
    await damage(db, bad);
    await judgePending(db);

    expect(await runOf(db, bad)).toMatchObject({
      verdict: 'unchecked',
      doubts: [{ kind: 'set-aside', text: expect.stringMatching(/set them aside\. The error was: .*null/) }],
    });
    expect(await runOf(db, 'a')).toMatchObject({ verdict: 'clean' });
    expect(await db.client.alertOutbox.findMany()).toMatchObject([{ runId: 'c' }]);
    expect(await findSpots(db)).toMatchObject([{ kind: 'set-aside' }]);
    expect(await db.client.pending.count()).toBe(0);
    expect(log.mock.calls.join()).toContain(`Run ${bad} could not be judged`);
  });

  test('is still failed if it failed, and is still no all-clear', async () => {
    silenceLog();
    await store(db, ...red('bad', 0, 'Disk broke'));
    await damage(db, 'bad');
    await judgePending(db);
    expect(await runOf(db, 'bad')).toMatchObject({ verdict: 'failed', doubts: [{ kind: 'set-aside' }] });
    expect(await incidentsOf(db)).toMatchObject([{ step: 'Load', state: 'open' }]);
    expect(await db.client.alertOutbox.count()).toBe(1);
    expect(await findSpots(db)).toMatchObject([
      { text: '1 failed run could not be checked, because Failpath could not judge the activity runs.' },
    ]);
  });

  test('counts on its own day when only its activity runs are known', async () => {
    silenceLog();
    await store(db, green('bad')[1]);
    await damage(db, 'bad');
    await judgePending(db);
    expect(await findSpots(db)).toMatchObject([{ kind: 'set-aside' }]);
  });

  test('keeps the failures that were known of it', async () => {
    silenceLog();
    await store(db, [run('bad', 'Succeeded')], [row('bad', 'Load', 0, { error: 'Disk broke' })]);
    await judgePending(db);
    await store(db, [row('bad', 'Tidy', 1)]);
    await damage(db, 'bad');
    await judgePending(db);
    expect(await runOf(db, 'bad')).toMatchObject({ doubts: [{ kind: 'set-aside' }] });
    expect(await incidentsOf(db)).toMatchObject([{ step: 'Load', state: 'open' }]);
    await rebuildJudgements(db);
    expect(await incidentsOf(db)).toMatchObject([{ step: 'Load', state: 'open' }]);
  });

  test('is no longer recovered by a run group that it has left', async () => {
    silenceLog();
    const inGroup = (runGroupId, minutes) => [
      run('bad', 'Succeeded', 0, {
        runGroupId,
        lastUpdated: at(minutes).toISOString(),
        runEnd: at(minutes).toISOString(),
      }),
    ];
    await store(db, inGroup('g', 5), [row('bad', 'Load', 0, { error: 'Disk broke' })]);
    await store(db, [run('again', 'Succeeded', 60, { runGroupId: 'g' })], green('again', 60)[1]);
    await judgePending(db);
    expect(await incidentsOf(db)).toMatchObject([{ state: 'recovered' }]);
    await store(db, inGroup('other', 6));
    await damage(db, 'bad');
    await judgePending(db);
    expect(await runOf(db, 'bad')).toMatchObject({ doubts: [{ kind: 'set-aside' }] });
    expect(await db.client.occurrence.findMany()).toMatchObject([{ recovered: false }]);
    expect(await incidentsOf(db)).toMatchObject([{ state: 'open' }]);
  });

  test('keeps no failure whose text holds a secret that has since been found', async () => {
    silenceLog();
    await store(
      db,
      [run('bad', 'Succeeded')],
      [row('bad', 'Load', 0, { error: 'Could not use Xk29-made-up-771.' })],
    );
    await judgePending(db);
    await store(db, [row('bad', 'Tidy', 1, { input: { password: 'Xk29-made-up-771' } })]);
    await damage(db, 'bad');
    await judgePending(db);
    expect(await runOf(db, 'bad')).toMatchObject({ doubts: [{ kind: 'set-aside' }] });
    expect(JSON.stringify(await db.client.occurrence.findMany())).not.toContain('Xk29');
  });

  test('keeps the loads that it was known to have missed', async () => {
    silenceLog();
    const night = (day, steps) => ran('bronze', `n${day}`, hour(day, 2), steps, { status: 'Succeeded' });
    await load(db, ...pipelineFiles({ bronze: [append('erp.orders', 'bronze.orders')] }));
    await loadRuns(db, night(0), night(1, [['Copy', { error: OFFLINE }]]), night(2));
    expect(await statesAt(db, hour(2, 3))).toMatchObject({ 'bronze.orders': 'gaps' });
    await store(db, [row('n1', 'Tidy', hour(1, 2), { pipelineName: 'bronze' })]);
    await damage(db, 'n1');
    await judgePending(db);
    expect(await runOf(db, 'n1')).toMatchObject({ doubts: [{ kind: 'set-aside' }] });
    expect(await statesAt(db, hour(2, 3))).toMatchObject({ 'bronze.orders': 'gaps' });
  });

  test('stays a cause of the parent that waited for it', async () => {
    silenceLog();
    const call = row('top', 'Call', 0, {
      type: 'ExecutePipeline',
      minutes: 3,
      output: { pipelineRunId: 'bad' },
    });
    const child = { pipelineName: 'child' };
    await store(
      db,
      [run('top', 'Succeeded')],
      [call],
      [run('bad', 'Succeeded', 0, child)],
      [row('bad', 'Load', 0, { ...child, error: 'Disk broke' })],
    );
    await judgePending(db);
    await store(db, [row('bad', 'Tidy', 1, child)]);
    await damage(db, 'bad');
    await judgePending(db);
    expect((await runOf(db, 'top')).causes).toMatchObject([{ step: 'Load' }]);
  });

  test('loses nothing that stands in for the rows that retention dropped', async () => {
    silenceLog();
    await store(db, definition([activity('Load'), activity('Tidy')]), ...green('bad'), [
      row('bad', 'Tidy', 1, { output: { result: { exitValue: 'ok' } }, type: 'TridentNotebook' }),
    ]);
    await judgePending(db);
    expect(await pruneBefore(db, NOW)).toBe(1);
    const before = await db.client.stepResult.findMany({ orderBy: { step: 'asc' } });
    const { details } = await db.client.attempt.findFirst();
    await damage(db, 'bad');
    await rebuildJudgements(db);
    expect(await runOf(db, 'bad')).toMatchObject({ doubts: [{ kind: 'set-aside' }] });
    await setDetails(db, 'bad', details);
    await rebuildJudgements(db);
    expect(await db.client.stepResult.findMany({ orderBy: { step: 'asc' } })).toEqual(before);
  });

  test('alerts on facts that mended it just as it was set aside', async () => {
    const log = silenceLog();
    const bad = `mended-${db.dialect}`;
    await store(db, ...green(bad));
    await damage(db, bad);
    const mend = vi.fn().mockImplementationOnce(async () => {
      await setDetails(db, bad, {});
      await store(db, [row(bad, 'Tidy', 1, { error: 'Disk broke' })]);
    });
    await judgePending(interrupted(db, () => log.mock.calls.length && mend()));
    expect(await runOf(db, bad)).toMatchObject({ verdict: 'swallowed', doubts: [] });
    expect(await db.client.alertOutbox.findMany()).toMatchObject([{ runId: bad }]);
  });

  test.each([
    ['its facts change', () => store(db, [row('bad', 'Tidy', 1)]).then(() => judgePending(db))],
    ['a rebuild', () => rebuildJudgements(db)],
  ])('is tried again on %s, with no row lost to retention', async (_, retry) => {
    silenceLog();
    await store(db, ...green('bad'));
    await damage(db, 'bad');
    await judgePending(db);
    await pruneBefore(db, NOW);
    await setDetails(db, 'bad', {});
    await retry();
    expect(await runOf(db, 'bad')).toMatchObject({ verdict: 'clean', doubts: [] });
    expect(await findSpots(db)).toEqual([]);
    expect([await db.client.setAsideRun.count(), await db.client.prunedRun.count()]).toEqual([0, 0]);
  });

  test.each([
    ['live', 1],
    ['backfill', 0],
  ])(
    'tells of a failure that a rebuild reveals as it would have when it came: %s',
    async (origin, alerts) => {
      silenceLog();
      const facts = await factsOf([...green('bad'), [row('bad', 'Tidy', 1, { error: 'Disk broke' })]]);
      await db.write((tx) => storeFacts(tx, facts, origin));
      await damage(db, 'bad');
      await judgePending(db);
      await rebuildJudgements(db);
      expect(await db.client.alertOutbox.count()).toBe(0);
      await setDetails(db, 'bad', {});
      await rebuildJudgements(db);
      expect(await runOf(db, 'bad')).toMatchObject({ verdict: 'swallowed' });
      expect(await db.client.alertOutbox.count()).toBe(alerts);
    },
  );

  test('leaves its siblings judged, and its parent in doubt', async () => {
    silenceLog();
    const call = (id) =>
      row('top', `Call ${id}`, 0, { type: 'ExecutePipeline', minutes: 3, output: { pipelineRunId: id } });
    const asChild = (id) => green(id).map((rows) => rows.map((one) => ({ ...one, pipelineName: 'child' })));
    await store(
      db,
      [run('top', 'Succeeded')],
      [call('bad'), call('good')],
      ...asChild('bad'),
      ...asChild('good'),
    );
    await damage(db, 'bad');
    await judgePending(db);
    expect(await runOf(db, 'good')).toMatchObject({ verdict: 'clean', parentRunId: 'top' });
    expect(await runOf(db, 'top')).toMatchObject({
      verdict: 'unchecked',
      doubts: [{ kind: 'child-unchecked', runId: 'bad' }],
    });
  });

  test('is stopped when it takes too long', async () => {
    silenceLog();
    const rows = range(2000).map((item) => row('slow', 'Load', 0, { item: `dbo.t${item}`, minutes: 3 }));
    await store(db, [run('slow', 'Succeeded')], rows, ...green('quick'));
    // The limit grows with the rows, so only that run's is this long.
    const { runInContext } = Script.prototype;
    vi.spyOn(Script.prototype, 'runInContext').mockImplementation(function (context, options) {
      return runInContext.call(
        this,
        context,
        options.timeout > 22_000 ? { ...options, timeout: 1 } : options,
      );
    });
    await judgePending(db);
    expect(await runOf(db, 'slow')).toMatchObject({
      verdict: 'unchecked',
      doubts: [{ text: expect.stringContaining('It took too long.') }],
    });
    expect(await runOf(db, 'quick')).toMatchObject({ verdict: 'clean' });
  });

  test('is set aside too when the database refuses its judgement', async () => {
    silenceLog();
    await store(db, ...green('bad'), ...green('good'));
    const change = (statement) => db.write((tx) => execute(tx, statement));
    await store(db, [row('bad', 'Tidy', 1)]);
    await change(sql`CREATE UNIQUE INDEX "one_step" ON "StepResult" ("runId")`);
    await judgePending(db).finally(() => change(sql`DROP INDEX "one_step"`));
    expect(await runOf(db, 'bad')).toMatchObject({ verdict: 'unchecked', doubts: [{ kind: 'set-aside' }] });
    expect(await runOf(db, 'good')).toMatchObject({ verdict: 'clean' });
  });

  test('is not one whose disk was full', async () => {
    await store(db, ...green('r1'));
    const full = Object.assign(new Error('database or disk is full'), { code: 'SQLITE_FULL' });
    await expect(judgePending(interrupted(db, () => Promise.reject(full)))).rejects.toBe(full);
    await judgePending(db);
    expect(await runOf(db, 'r1')).toMatchObject({ verdict: 'clean' });
  });
});
