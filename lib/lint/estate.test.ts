import { expect, test } from 'vitest';
import { getPipelinePaths } from '@/lib/paths/pipeline-paths';
import { openView } from '@/lib/view';
import { onBothDatabases } from '@/test/databases';
import { call, teams, work } from '@/test/definitions';
import { NOW, load, runOf } from '@/test/estate';
import { definition, row, run } from '@/test/wire';
import { listFindings } from './estate';

onBothDatabases('lint across the estate', (db) => {
  const list = async (filter) => listFindings(await openView(db, NOW), filter);
  const caught = (more) => [work('Load', {}, more), teams('Tell', { Load: 'Failed' })];

  test('a trap that has sprung comes before one that has not, and pipelines with no definition are counted', async () => {
    await load(
      db,
      definition(caught(), 'a-quiet'),
      definition(caught()),
      [run('r1', 'Succeeded'), run('r2', 'Succeeded', 0, { pipelineName: 'undefined' })],
      { value: [row('r1', 'Load', 0, { error: 'Gone' }), row('r1', 'Tell', 2, { type: 'Teams' })] },
    );
    expect(await list({ rule: 'swallows-failure' })).toMatchObject({
      rows: [
        { pipeline: 'nightly', times: 1, happened: '1 failure' },
        { pipeline: 'a-quiet', times: null, runs: 0 },
      ],
      counts: { all: 2, happened: 1 },
      checked: 2,
      unchecked: 1,
    });
  });

  test('accepted findings are listed apart, with their reason', async () => {
    await load(db, definition(caught({ description: 'failpath-accept swallows-failure: best effort' })));
    expect((await list({ show: 'error' })).rows).toEqual([]);
    expect((await list({ show: 'accepted' })).rows).toMatchObject([
      { step: 'Load', accepted: 'best effort' },
    ]);
  });

  test('a child is followed by name, or by run history when its id is unknown', async () => {
    const child = { pipelineName: 'child' };
    await load(
      db,
      definition([
        call('By name', {}, 'child'),
        call('By id', {}, '0f0f0f0f-0000-0000-0000-000000000001', false),
      ]),
      definition([work('Inner')], 'child'),
      [run('r1', 'Succeeded'), run('c1', 'Failed', 0, child)],
      { value: [row('r1', 'By id', 0, { type: 'ExecutePipeline', output: { pipelineRunId: 'c1' } })] },
    );
    const { whatIf } = await getPipelinePaths(await openView(db, NOW), (await runOf(db, 'r1')).pipelineId);
    expect(whatIf.rows.filter(({ step }) => step === 'Inner')).toMatchObject([
      { via: ['By name'], status: 'Failed' },
      { via: ['By id'], status: 'Succeeded' },
    ]);
    expect((await list({ rule: 'child-not-awaited' })).rows).toMatchObject([{ happened: '1 failed child' }]);
  });
});
