import { expect, test } from 'vitest';
import { rebuildJudgements } from '@/lib/judge/judge';
import { onSqlite } from '@/test/databases';
import { failed, loadRuns, ran } from '@/test/warehouse';

/** A parent that calls one pipeline twice. */
function family(id, start, { fails, tables = [], ...more }) {
  const [a, b] = tables.map((table) => ({ parameters: { table, parentRunId: `${id}-${start}` } }));
  const call = (child, error) => [
    `Call ${child}`,
    { type: 'ExecutePipeline', error, output: { pipelineRunId: `${id}-${child}` } },
  ];
  return [
    ran('parent', id, start, [call('a', fails && 'It failed.'), call('b')], more),
    (fails ? failed : ran)('child', `${id}-a`, start, ...(fails ? [a] : [['Copy'], a])),
    ran('child', `${id}-b`, start + 1, ['Copy'], b),
  ];
}

onSqlite('a load that a child missed', (db) => {
  const listGaps = async () => (await db.client.asset.findMany()).filter(({ trouble }) => trouble === 'gaps');

  test('is made up by a rerun of its parent, and not by its sibling, also after a rebuild', async () => {
    await loadRuns(db, ...family('first', 0, { fails: true }));
    expect(await listGaps()).toMatchObject([{ runId: 'first-a' }]);
    await loadRuns(db, ...family('again', 60, { runGroupId: 'first' }));
    expect(await listGaps()).toEqual([]);
    await rebuildJudgements(db);
    expect(await listGaps()).toEqual([]);
  });

  test('is made up only by a child of the rerun that did the same work', async () => {
    await loadRuns(db, ...family('first', 0, { fails: true, tables: ['orders', 'stock'] }));
    await loadRuns(db, ...family('partial', 60, { runGroupId: 'first', tables: ['prices', 'stock'] }));
    expect(await listGaps()).toMatchObject([{ runId: 'first-a' }]);
    await rebuildJudgements(db);
    expect(await listGaps()).toMatchObject([{ runId: 'first-a' }]);
    await loadRuns(db, ...family('again', 120, { runGroupId: 'first', tables: ['orders', 'stock'] }));
    expect(await listGaps()).toEqual([]);
  });
});
