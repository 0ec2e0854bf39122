import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect, getSqliteFile } from '@/lib/db/connect';
import { withSqlite } from '@/lib/db/drivers';
import { databaseFor } from '@/test/databases';
import { load } from '@/test/estate';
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
  // A new connection has prepared nothing yet.
  const db = connect({ dataDir });
  onTestFinished(() => db.close());
  const prepare = vi.spyOn(Sqlite.prototype, 'prepare');
  for (const contents of [
    story('new', 60, 'Disk broke'),
    story('rerun', 120, undefined, { runGroupId: 'new' }),
  ]) {
    const facts = await factsOf(contents);
    await db.write((tx) => storeFacts(tx, facts, 'live'));
    await judgePending(db);
  }
  const statements = new Set(
    prepare.mock.calls
      .map(([text]) => text)
      .filter((text) => /\b(FROM|UPDATE)\b/.test(text) && !text.endsWith('WHERE 0'))
      // The runs still going are few, however long the history.
      .filter((text) => !text.includes(`WHERE "verdict" = 'running'`)),
  );
  prepare.mockRestore();

  const plans = await withSqlite(getSqliteFile(dataDir), {}, (file) =>
    [...statements].flatMap((text) =>
      file
        .prepare(`EXPLAIN QUERY PLAN ${text}`)
        .all([...text.matchAll(/\?/g)].map(() => null))
        .map(({ detail }) => detail),
    ),
  );
  expect(plans.length).toBeGreaterThan(50);
  // Schedules and people's words grow with the estate, and not with its runs. Of the call leads, only the first is read.
  const harmless =
    /^SCAN (_migrations|_revision|ScheduleSighting|Deadline|DeclaredLink|ConfirmedRerun|Runbook|main.CallLead USING COVERING|unwatched|found|wanted|jsonb_each|CONSTANT|\d+ CONSTANT)/;
  const growing = /^SCAN|(JudgedRun|Incident)_\w+ \((pipelineId|verdict|state)=\?\)/;
  expect(plans.filter((plan) => growing.test(plan) && !harmless.test(plan))).toEqual([]);
});
