import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { searchEverything } from '@/lib/features/search/search';
import { openView } from '@/lib/view/view';
import { onBothDatabases } from '@/test/databases';
import { call, forEach } from '@/test/definitions';
import { load } from '@/test/estate';
import { append, assetsAt, failed, hour, loadRuns, pipelineFiles, ran, reload } from '@/test/warehouse';
import { at } from '@/test/wire';
import { getAsset, requireAsset } from './get-asset';
import { listLoads } from './list-loads';
import { listStretches } from './list-periods';
import { listRowCounts } from './row-counts';

onBothDatabases('the page of an asset', (db) => {
  async function openAsset(minutes, name) {
    const view = await openView(db, at(minutes));
    return [view, await requireAsset(view, (await assetsAt(db, minutes))[name].id)];
  }
  async function readPages(list) {
    const all = [];
    for (let page = await list(); all.push(...page.rows) && page.next;) page = await list(page.next);
    return all;
  }

  test('a wide fan is cut to the worst, and says how much is left out', async () => {
    const readers = Object.fromEntries(range(9).map((n) => [`p${n}`, [reload('dw.a', `mart.t${n}`)]]));
    await load(db, ...pipelineFiles({ a: [reload('erp.a', 'dw.a')], ...readers }));
    await loadRuns(
      db,
      ran('a', 'a1', 0),
      ...range(8).map((n) => ran(`p${n}`, `r${n}`, 60)),
      failed('p8', 'r8', 60),
    );
    const [view, { id }] = await openAsset(120, 'dw.a');
    const { graph } = await getAsset(view, id);
    expect(graph.nodes.slice(0, 3).map(({ name, level }) => [name, level])).toEqual([
      ['erp.a', -1],
      ['dw.a', 0],
      ['mart.t8', 1],
    ]);
    expect(graph.downstream).toEqual({ total: 9, hidden: 3, goesElsewhere: false });
    expect(graph.edges[0].evidence).toMatchObject([
      { pipeline: 'a', step: 'Copy', grounds: ['The definition names it'] },
    ]);
    expect(Object.keys(await assetsAt(db, 120, { downstream: id }))).toHaveLength(9);
  });

  test('a child that was never called is not fed by the child before it', async () => {
    const master = [call('First', {}, 'a'), call('Second', { First: 'Succeeded' }, 'b')];
    await load(db, ...pipelineFiles({ master, a: [reload('erp.a', 'dw.a')], b: [reload('erp.b', 'dw.b')] }));
    const calling = (step, pipelineRunId, more) => [
      step,
      { type: 'ExecutePipeline', output: { pipelineRunId }, ...more },
    ];
    await loadRuns(
      db,
      ...[
        ran('master', 'm1', 0, [calling('First', 'a1'), calling('Second', 'b1')]),
        ran('a', 'a1', 0),
        ran('b', 'b1', 1),
      ],
      ...[
        ran('master', 'm2', 60, [calling('First', 'a2', { error: 'The child failed' })]),
        failed('a', 'a2', 60),
      ],
    );
    const wholes = await assetsAt(db, 120, { kind: 'pipeline' });
    const findUpstream = async (name) =>
      Object.keys(await assetsAt(db, 120, { upstream: wholes[name].id })).sort();
    expect(await findUpstream('b')).toEqual(['dw.b', 'erp.b']);
    expect(await findUpstream('master')).toEqual(['dw.a', 'dw.b', 'erp.a', 'erp.b']);
  });

  test('misses in a row are one period, which ends whole only if they were made good', async () => {
    await load(db, ...pipelineFiles({ p: [append('erp.a', 'dw.a')] }));
    const night = (day, play = ran) => play('p', `r${day}`, hour(day, 1));
    const rerun = ran('p', 'again', hour(0, 2), undefined, { runGroupId: 'r0' });
    await loadRuns(
      db,
      night(0, failed),
      rerun,
      night(1, failed),
      night(2, failed),
      night(3),
      night(4, failed),
    );
    const [view, asset] = await openAsset(hour(4, 2), 'dw.a');
    expect(await readPages((cursor) => listStretches(view, asset, { limit: 1, cursor }))).toMatchObject([
      { since: at(hour(4, 1)), until: null, aftermath: null },
      { since: at(hour(1, 1)), until: at(hour(3, 1) + 1), aftermath: 'gaps', wholeAt: null },
      { since: at(hour(0, 1)), cause: 'Copy failed in p', aftermath: 'whole', wholeAt: at(hour(0, 2) + 1) },
    ]);
    const readRunIds = async (missing) =>
      (await readPages((cursor) => listLoads(view, asset.id, { limit: 2, cursor, missing }))).map(
        ({ runId }) => runId,
      );
    expect(await readRunIds(false)).toEqual(['r4', 'r3', 'r2', 'r1', 'again', 'r0']);
    expect(await readRunIds(true)).toEqual(['r4', 'r2', 'r1']);
  });

  test('a load is drawn below its band when it is suspect', async () => {
    await load(db, ...pipelineFiles({ p: [reload('erp.a', 'dw.a')] }));
    const night = (day) =>
      ran('p', `r${day}`, hour(day, 1), [['Copy', { output: { rowsCopied: day < 21 ? 102_000 : 900 } }]]);
    await loadRuns(db, ...range(22).map(night));
    const [view, { id }] = await openAsset(hour(21, 2), 'dw.a');
    const counts = await listRowCounts(view, id);
    expect(counts[0].expected).toBeNull();
    expect(counts.at(-1)).toMatchObject({ rows: 900, trouble: 'suspect', expected: { low: 25_500 } });
  });

  test('search finds an asset, a loop item, and the end of the second failed item’s error', async () => {
    await load(
      db,
      ...pipelineFiles({
        p: [reload('erp.a', 'dw.a')],
        loop: [forEach('Each', {}, [append('erp.@item()', 'dw.@item()')])],
      }),
    );
    const item = (name, column) => [
      'Copy',
      {
        item: name,
        userProperties: { Source: `erp.${name}` },
        error: column && `${'The copy stopped. '.repeat(40)}Invalid column name '${column}'.`,
      },
    ];
    const items = [item('cars', 'wheels'), item('ships', 'Größe'), item('trains')];
    await loadRuns(
      db,
      ran('p', 'r0', 0),
      ran('loop', 'r1', 60, [['Each', { type: 'ForEach', minutes: 4 }], ...items]),
    );
    const view = await openView(db, at(120));
    const findKinds = async (text) => (await searchEverything(view, text)).map(({ kind }) => kind);
    expect(await findKinds('[DW].[a]')).toEqual(['table']);
    expect(await findKinds("name 'größe'")).toEqual(['incident', 'run']);
    expect(await findKinds('erp.ships')).toEqual(expect.arrayContaining(['incident', 'run']));
    expect((await findKinds('erp.trains')).filter((kind) => kind !== 'table')).toEqual(['run']);
  });
});
