import { expect, test } from 'vitest';
import { rebuildJudgements } from '@/lib/judge/judge';
import { onSqlite } from '@/test/databases';
import { failed, loadRuns, ran } from '@/test/warehouse';

/** A parent that calls one pipeline twice. */
function family(id, start, { fails, ...more }) {
  const call = (child, error) => [
    `Call ${child}`,
    { type: 'ExecutePipeline', error, output: { pipelineRunId: `${id}-${child}` } },
  ];
  return [
    ran('parent', id, start, [call('a', fails && 'It failed.'), call('b')], more),
    (fails ? failed : ran)('child', `${id}-a`, start),
    ran('child', `${id}-b`, start + 1),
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
});
