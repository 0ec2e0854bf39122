import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { DAY } from '@/lib/base/days';
import { validate } from '@/lib/base/validate';
import { raw } from '@/lib/db';
import { execute } from '@/lib/db/query';
import { Decide, decideIncidents } from '@/lib/features/incidents/decide';
import { loadIncidents } from '@/lib/features/incidents/list';
import { countQueue, loadQueue } from '@/lib/features/incidents/queue';
import { undoDecisions } from '@/lib/features/incidents/undo';
import { confirmRerun } from '@/lib/features/reruns/confirm-rerun';
import { addRunbook, deleteRunbook, editRunbook } from '@/lib/features/runbooks/edit';
import { loadOccurrences } from '@/lib/features/runs/causes';
import { RunbookInput } from '@/lib/rules/formats/tables/runbook-table';
import { storeFacts } from '@/lib/store/facts/store-facts';
import { loadOccurrenceOutcomes, searchForClosings } from '@/lib/store/loaders/occurrence-outcomes';
import { openView } from '@/lib/view/view';
import { onBothDatabases } from '@/test/databases';
import { NOW, operator } from '@/test/estate';
import { estate, factsOf } from '@/test/random-estate';
import { snapshot } from '@/test/snapshot';
import { tryOut } from '@/test/try-out';
import { row, run } from '@/test/wire';
import { judgePending, rebuildJudgements } from './judge';

vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

const CASES = { sqlite: 15, postgres: 2 };
const STORED = ['Closing', 'Standing', 'RunbookMatch'];

/** Runs that fail, pass, or pass but for a probe, so that acceptances often decide what is closed. */
const probing = fc
  .array(
    fc.record({
      fails: fc.constantFrom(true, false, false),
      probe: fc.constantFrom(undefined, 'Not found', 'Not found', 'Forbidden'),
      repeats: fc.constantFrom(true, false, false),
      called: fc.constantFrom(true, false, false),
    }),
    { minLength: 4, maxLength: 8 },
  )
  .map((stories) =>
    stories.flatMap(({ fails, probe, repeats, called }, i) => {
      const [id, start, status] = [`probed-${i}`, i * 100, fails ? 'Failed' : 'Succeeded'];
      const [own, top] = [{ pipelineName: 'probed' }, { pipelineName: 'prober' }];
      const invokedBy = called ? { name: 'Call', pipelineRunId: `${id}-top` } : {};
      const call = { type: 'ExecutePipeline', minutes: 30, error: fails ? 'Child failed' : undefined };
      return [
        [run(id, status, start, { ...own, invokedBy, runGroupId: repeats ? `probed-${i - 1}` : id })],
        [row(id, 'Load', start, { ...own, error: fails ? 'Disk broke' : undefined })],
        ...(called
          ? [
              [run(`${id}-top`, status, start - 1, top)],
              [row(`${id}-top`, 'Call', start - 1, { ...top, ...call, output: { pipelineRunId: id } })],
              [row(`${id}-top`, 'Probe', start, { ...top, error: fails ? undefined : probe })],
            ]
          : [[row(id, 'Probe', start + 3, { ...own, error: fails ? undefined : probe })]]),
      ];
    }),
  );

const STATES = ['accepted', 'accepted', 'snoozed', 'resolved', 'acknowledged', 'assigned', 'open'];

function createActs(db, next) {
  const pick = (list) => list[next() % list.length];
  const pickRow = async (table, where = {}) =>
    pick(await db.client[table].findMany({ where, orderBy: { id: 'asc' } }));
  const makeRunbook = () =>
    validate(RunbookInput, {
      pattern: pick(['status code', 'code 404', 'broke', 'login*user']),
      pipeline: pick(['', 'lake', 'n*']),
    });
  async function decide(state, where) {
    const occurrence = await pickRow('occurrence', where);
    const choice = {
      incidents: [{ id: occurrence?.incidentId }],
      state,
      reason: 'Known',
      days: pick([1, 2, 3]),
    };
    if (occurrence) await decideIncidents(db, operator, validate(Decide, choice), NOW);
  }
  const acceptProbe = () => decide('accepted', { step: 'Probe' });
  const acts = [
    acceptProbe,
    acceptProbe,
    () => decide(pick(STATES)),
    () => decide(pick(STATES)),
    async () => {
      const decision = await pickRow('incidentDecision');
      if (decision) await undoDecisions(db, operator, { decisionIds: [decision.id] });
    },
    async () => {
      const failed = await pickRow('judgedRun', { verdict: 'failed' });
      if (!failed) return;
      const later = await pickRow('judgedRun', {
        pipelineId: failed.pipelineId,
        startedAt: { gt: failed.startedAt },
      });
      await confirmRerun(db, operator, failed.id, { rerunId: (next() % 4 && later?.id) || null }, NOW);
    },
    async () => {
      const runbook = await pickRow('runbook');
      if (!runbook || next() % 2) await addRunbook(db, operator, makeRunbook(), NOW);
      else if (next() % 2) await editRunbook(db, operator, runbook.id, makeRunbook(), NOW);
      else await deleteRunbook(db, operator, runbook.id, NOW);
    },
  ];
  return () =>
    pick(acts)().catch((error) => {
      if (error.code !== 'conflict') throw error;
    });
}

/** What is stored gives, at any time, what a search of the runs and a look at each incident give. */
async function checkAt(db, now) {
  const view = await openView(db, now);
  expect(view.runDecisions.trustsClosings).toBe(true);
  const ids = (await db.client.occurrence.findMany()).map(({ id }) => id);
  const outcomes = await loadOccurrenceOutcomes(view, ids, view.runDecisions);
  for (const [kind, field] of Object.entries({ recovery: 'recoveredBy', pass: 'passedBy' })) {
    const searched = await searchForClosings(view, ids, kind, view.runDecisions);
    expect(new Map(outcomes.flatMap((one) => (one[field] ? [[one.id, one[field]]] : [])))).toEqual(
      new Map(searched.map(({ occurrenceId, runId, at }) => [occurrenceId, { runId, at }])),
    );
  }
  const incidents = await loadIncidents(view, {});
  const listIds = (list) => list.map(({ id }) => id).sort();
  for (const state of ['open', 'snoozed', 'accepted', 'resolved'])
    expect(listIds(await loadQueue(view, operator, { state }))).toEqual(
      listIds(incidents.filter((one) => one.state === state)),
    );
  const swallowed = incidents.filter(({ state, kind }) => state === 'open' && kind === 'swallowed');
  expect((await countQueue(view, operator, {})).openByKind.get('swallowed') ?? 0).toBe(swallowed.length);
}

onBothDatabases('stored closings, standings and runbook matches', (db) => {
  test('equal a rebuild after any mix of facts, decisions, undoing and runbook edits', async () => {
    let expiring = 0;
    const check = async (own, contents, next) => {
      const act = createActs(own, next);
      const files = contents.map((content) => ({ content, batch: next() % 4 }));
      for (const turn of [0, 1, 2, 3]) {
        const facts = await factsOf(files.flatMap(({ content, batch }) => (batch === turn ? [content] : [])));
        await own.write((tx) => storeFacts(tx, facts, 'live'));
        await judgePending(own);
        for (let acts = next() % 4; acts; acts--) await act();
      }
      await judgePending(own);
      for (const days of [0, 1, 2.5, 9]) await checkAt(own, new Date(NOW.getTime() + days * DAY));

      const matches = await own.client.runbookMatch.findMany();
      const occurrences = await loadOccurrences(
        await openView(own, NOW),
        matches.map(({ occurrenceId }) => occurrenceId),
      );
      for (const { occurrenceId, runbookId } of matches)
        expect(runbookId).toBe(occurrences.get(occurrenceId).runbook?.id ?? null);

      expiring += await own.client.closing.count({ where: { until: { lt: new Date('3000-01-01') } } });
      const stored = await snapshot(own, STORED);
      for (const table of STORED) await execute(own, raw(`DELETE FROM "${table}"`));
      await rebuildJudgements(own);
      expect(await snapshot(own, STORED)).toEqual(stored);
    };
    await fc.assert(
      fc.asyncProperty(estate, probing, fc.infiniteStream(fc.noBias(fc.nat())), (mixed, probed, numbers) =>
        tryOut(db, (own) => check(own, [...mixed, ...probed], () => numbers.next().value)),
      ),
      { seed: 20261231, numRuns: Number(process.env.PROPERTY_RUNS ?? CASES[db.dialect]), endOnFailure: true },
    );
    if (db.dialect === 'sqlite') expect(expiring).toBeGreaterThan(2);
  });
});
