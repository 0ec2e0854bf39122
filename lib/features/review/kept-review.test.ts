import { expect, test } from 'vitest';
import { addNotes } from '@/lib/features/incidents/notes';
import { enqueueJob, leaseJob, releaseJob } from '@/lib/store/queues/jobs';
import { resolveScope } from '@/lib/view/scope';
import { openView } from '@/lib/view/view';
import { onBothDatabases } from '@/test/databases';
import { NOW, load, loadInto, operator } from '@/test/estate';
import { row, run } from '@/test/wire';
import { getKeptReview } from './kept-review';

onBothDatabases('a kept review', (db) => {
  const failure = (id, start) => [
    [run(id, 'Failed', start)],
    { value: [row(id, 'Load', start, { error: 'Connection reset' })] },
  ];
  async function review(reader = db, now = NOW) {
    const view = await openView(reader, now);
    return getKeptReview(view, resolveScope(view, { days: 7 }));
  }

  test('outlasts a note and a job’s lease, but not a new run or a minute', async () => {
    await load(db, ...failure('r1', 0));
    await db.write((tx) => enqueueJob(tx, 'test', '', NOW));
    const first = await review();
    const { id } = await db.client.incident.findFirst();
    await addNotes(db, operator, { incidentIds: [id], text: 'Looking into it' }, NOW);
    await releaseJob(db, await leaseJob(db, ['test'], NOW), null, 0);
    expect(await review()).toBe(first);

    await load(db, ...failure('r2', 60));
    const second = await review();
    expect([first, second].map(({ current }) => current.runs.failed)).toEqual([1, 2]);
    expect(await review(db, new Date(+NOW + 60_000))).not.toBe(second);
  });

  test('is never given to someone with another limit', async () => {
    await load(db, ...failure('r1', 0));
    await loadInto(db, 'finance', ...failure('r2', 0));
    expect((await review()).current.runs.failed).toBe(2);
    expect((await review(db.limitTo(['finance']))).current.runs.failed).toBe(1);
  });
});
