import { expect, it } from 'vitest';
import { sql } from '@/lib/db';
import { rebuildJudgements } from '@/lib/judge/judge';
import { openView } from '@/lib/view/view';
import { onBothDatabases } from '@/test/databases';
import { NOW, loadInto } from '@/test/estate';
import { id, job, legacyCall } from '@/test/fabric-wire';
import { failed, ran } from '@/test/warehouse';
import { countRunsFailingElsewhere } from './elsewhere';

const calling = (name, start, child) =>
  ran(name, name, start, [
    ['Call', { type: 'ExecutePipeline', error: 'It failed.', minutes: 3, output: { pipelineRunId: child } }],
  ]);

onBothDatabases('runs that failed in a hidden workspace', (db) => {
  const countFor = async (...workspaces) =>
    countRunsFailingElsewhere(await openView(db.limitTo(workspaces), NOW), sql`true`);
  const put = (workspace, [run, ...rows]) => loadInto(db, workspace, [run], rows);

  it.each([
    ['sales sales finance', 2],
    ['sales finance stock', 1],
    ['sales finance sales', 0],
  ])('are found through a grandchild in %s, whichever comes first', async (places, count) => {
    const [top, middle, leaf] = places.split(' ');
    await put(top, calling('top', 0, 'middle'));
    await put(leaf, failed('leaf', 'leaf', 0.2));
    await put(middle, calling('middle', 0.1, 'leaf'));
    expect(await countFor('sales')).toBe(count);
    expect(await countFor('sales', leaf)).toBe(0);
    await rebuildJudgements(db);
    expect(await countFor('sales')).toBe(count);
  });

  it('are found once the child turns out to lie in another workspace', async () => {
    const call = legacyCall('child', 'theirs', 2, { error: 'It failed.' });
    const parent = job('parent', 'ours', 0, 2, [['Call', 0, call]], { status: 'Failed' });
    const child = job('child', 'theirs', 0.1, 1.2, [['Copy', 0.1, { error: 'Disk broke' }]], {
      status: 'Failed',
    });
    await loadInto(
      db,
      undefined,
      { value: [parent.run, child.run] },
      { value: [...parent.activities, ...child.activities] },
    );
    expect(await countFor('default')).toBe(0);
    await loadInto(db, 'finance', {
      value: [{ id: id('theirs'), type: 'DataPipeline', displayName: 'theirs' }],
    });
    expect(await countFor('default')).toBe(1);
  });
});
