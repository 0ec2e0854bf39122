import { expect, test } from 'vitest';
import { databaseFor } from '@/test/databases';
import { load } from '@/test/estate';
import { listQueryPlans } from '@/test/query-plans';
import { factsOf } from '@/test/random-estate';
import { row, run } from '@/test/wire';
import { judgePending } from './judge';
import { storeFacts } from '@/lib/store/facts/store-facts';

const story = (id, start, error, more = {}) => [
  [run(id, error ? 'Failed' : 'Succeeded', start, more)],
  [row(id, 'Load', start, { error })],
];

test('judging a new run reads no whole table, nor all the runs or incidents of its pipeline', async () => {
  const { db: earlier, dataDir } = await databaseFor('sqlite');
  await load(earlier, ...story('old', 0, 'Disk broke'));
  async function judgeNew(db) {
    for (const contents of [
      story('new', 60, 'Disk broke'),
      story('rerun', 120, undefined, { runGroupId: 'new' }),
    ]) {
      const facts = await factsOf(contents);
      await db.write((tx) => storeFacts(tx, facts, 'live'));
      await judgePending(db);
    }
  }
  // The runs still going are few, however long the history.
  const plans = await listQueryPlans(dataDir, judgeNew, `WHERE "verdict" = 'running'`);
  expect(plans.length).toBeGreaterThan(50);
  // Schedules and people's words grow with the estate, and not with its runs. Of the call leads, only the first is read.
  const harmless =
    /^SCAN (_migrations|_revision|ScheduleSighting|Deadline|DeclaredLink|ConfirmedRerun|Runbook|main.CallLead USING COVERING|unwatched|found|wanted|jsonb_each|CONSTANT|\d+ CONSTANT)/;
  const growing = /^SCAN|(JudgedRun|Incident)_\w+ \((pipelineId|verdict|state)=\?\)/;
  expect(plans.filter((plan) => growing.test(plan) && !harmless.test(plan))).toEqual([]);
});
