import { chunk } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { raw } from '@/lib/db';
import { execute } from '@/lib/db/query';
import { onBothDatabases } from '@/test/databases';
import { estate, factsOf } from '@/test/random-estate';
import { knowledge } from '@/test/snapshot';
import { tryOut } from '@/test/try-out';
import { judgePending, rebuildJudgements } from './judge';
import { storeFacts } from '@/lib/store/facts/store-facts';

// The judge pauses between batches to let other processes write, and there are none here.
vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

// The rules are the same on both databases, so the slower one only has to show that its SQL agrees.
// PROPERTY_RUNS=500 searches further than a test run has time to.
const CASES = { sqlite: 40, postgres: 5 };

const arrival = fc.record({
  order: fc.infiniteStream(fc.nat()),
  batches: fc.integer({ min: 2, max: 9 }),
  rebuilds: fc.constantFrom(true, false, false),
});

async function store(db, facts, origin = 'backfill') {
  await db.write((tx) => storeFacts(tx, facts, origin));
  await judgePending(db);
}

onBothDatabases('importing', (db) => {
  test('order, batching and repetition never change the result, and neither does a rebuild', () =>
    fc.assert(
      fc.asyncProperty(estate, arrival, async (contents, { order, batches, rebuilds }) => {
        const facts = await factsOf(contents);
        let expected;
        await tryOut(db, async (own) => {
          await store(own, facts);
          expected = await knowledge(own);
        });
        expect(expected.JudgedRun.length).toBeGreaterThan(0);

        const next = () => order.next().value;
        const shuffled = [...facts, ...facts.filter(() => next() % 4 === 0)]
          .map((fact) => ({ fact, place: next() }))
          .sort((a, b) => a.place - b.place)
          .map(({ fact }) => fact);
        await tryOut(db, async (own) => {
          for (const batch of chunk(shuffled, Math.ceil(shuffled.length / batches)))
            await store(own, batch, next() % 2 ? 'live' : 'backfill');
          expect(await knowledge(own)).toEqual(expected);
          if (!rebuilds) return;

          const readHistory = async () => [
            await own.client.incident.findMany({ orderBy: { id: 'asc' } }),
            await own.client.incidentEvent.count(),
          ];
          const before = await readHistory();
          await rebuildJudgements(own);
          expect(await knowledge(own)).toEqual(expected);
          expect(await readHistory()).toEqual(before);
        });
      }),
      { seed: 20260302, numRuns: Number(process.env.PROPERTY_RUNS ?? CASES[db.dialect]), endOnFailure: true },
    ));

  test('a rebuild makes the same judgements from the facts alone', async () => {
    await store(db, await factsOf(fc.sample(estate, { seed: 7, numRuns: 1 })[0]));
    const expected = await knowledge(db);
    expect(expected.Incident.length).toBeGreaterThan(2);
    await db.write(async (tx) => {
      for (const table of [
        'PipelineAlias',
        'JudgedRun',
        'StepResult',
        'Occurrence',
        'RunCause',
        'PipelineDay',
        'StepDay',
        'StepBaseline',
        'ObservedLimit',
      ])
        await execute(tx, raw(`DELETE FROM "${table}"`));
    });
    await rebuildJudgements(db);
    expect(await knowledge(db)).toEqual(expected);
  });
});
