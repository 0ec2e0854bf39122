import { range } from 'es-toolkit';
import { afterEach, expect, it, vi } from 'vitest';
import { validate } from '@/lib/base/validate';
import { openView } from '@/lib/view/view';
import { databaseFor, onBothDatabases } from '@/test/databases';
import { NOW, load, loadInto, runOf } from '@/test/estate';
import { id } from '@/test/fabric-wire';
import { listQueryPlans } from '@/test/query-plans';
import { at, row, run } from '@/test/wire';
import { LogCheckInput, getLogCheck } from './log-check';

const logOf = (...rows) =>
  ['run_id,pipeline,status,time', ...rows.map((cells) => `${cells},${at(2).toISOString()}`)].join('\n');

const failed = (runId) => [[run(runId, 'Failed')], [row(runId, 'Load', 0, { error: 'Disk broke' })]];

const countFindings = async (reader) =>
  (await getLogCheck(await openView(reader, NOW), validate(LogCheckInput, {}))).counts;

afterEach(() => vi.restoreAllMocks());

onBothDatabases('the log check', (db) => {
  it('reads every status, however many there are in this workspace or another', async () => {
    const counts = range(600).map((rows) => `busy,busy,Copied ${rows + 1} rows`);
    await loadInto(db, 'stock', [run('busy', 'Failed', 0, { pipelineName: 'busy' })], logOf(...counts));
    await load(db, ...failed('praised'), logOf('praised,nightly,Succeeded', `${id('hung')},nightly,Started`));
    expect(await countFindings(db.limitTo(['sales']))).toMatchObject({ 'no-run': 1, disagree: 1 });
    expect(await countFindings(db)).toMatchObject({ 'no-run': 1, disagree: 601 });
  });

  it('finds a step that is logged as a success and failed in a green run', async () => {
    const log = `run_id,pipeline,activity_name,status,time\ngreen,nightly,Load,Done,${at(2).toISOString()}`;
    await load(db, [run('green', 'Succeeded')], failed('green')[1], log);
    expect(await countFindings(db)).toMatchObject({ disagree: 1 });
  });

  it('holds the log against a run that is set aside', async () => {
    vi.spyOn(console, 'error').mockImplementation(() => {});
    await load(db, ...failed('praised'));
    // No reader stores this, and the rules throw on it.
    const details = { does: { source: { effect: 'unseen', reads: [null] } } };
    await db.write(({ client }) => client.attempt.updateMany({ data: { details } }));
    await load(db, logOf('praised,nightly,Succeeded'));
    expect(await runOf(db, 'praised')).toMatchObject({ doubts: [{ kind: 'set-aside' }] });
    expect(await countFindings(db)).toMatchObject({ disagree: 1 });
  });
});

it('looks entries up only by their runs, so that a long log costs no more', async () => {
  const { db, dataDir } = await databaseFor('sqlite');
  await load(db, ...failed('praised'), logOf('praised,nightly,Succeeded'));
  const ofEntries = (await listQueryPlans(dataDir, countFindings)).filter((plan) => /^\w+ [ef]\b/.test(plan));
  expect(ofEntries.length).toBeGreaterThan(3);
  expect(ofEntries.filter((plan) => !plan.endsWith('(runId=?)'))).toEqual([]);
});
