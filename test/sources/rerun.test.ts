import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { MINUTE } from '@/lib/base/days';
import { makeResourceId } from '@/lib/features/demo/ids';
import { findTarget, sendOnce } from '@/lib/features/reruns/send';
import { Confirmation, startRerun } from '@/lib/features/reruns/start';
import { addCredential } from '@/lib/intake/credentials/save';
import { openView } from '@/lib/view/view';
import { validate } from '@/lib/base/validate';
import { onBothDatabases } from '../databases';
import { incidentsOf, operator, runOf } from '../estate';
import { connected } from '../sources';
import { activity, at, definition, row, run } from '../wire';

const RUN = randomUUID();
const BUSY = { error: 'The service is busy (503).' };

onBothDatabases('a rerun', (db) => {
  async function failedRun(
    service,
    { status = 'Failed', failing = ['Load orders'], allowRerun = true, signIn = {} } = {},
  ) {
    const steps = ['Load orders', 'Load stock'];
    const workspace = { name: 'sales', service };
    const activities = steps.map((step) => row(RUN, step, 1, failing.includes(step) ? BUSY : {}));
    const runs = [
      {
        runId: RUN,
        pipeline: 'nightly',
        startedAt: at(0),
        updatedAt: at(30),
        run: run(RUN, status),
        activities,
      },
    ];
    const pipelines = [{ definition: { content: definition(steps.map((step) => activity(step))) } }];
    const rig = await connected(db, {
      estate: [{ ...workspace, resourceId: makeResourceId(workspace), pipelines, runs }],
      start: at(120),
    });
    await addCredential(db, COMMAND_LINE, rig.world.credential(), at(0));
    await rig.sync(await rig.add(rig.world.source(service, { allowRerun, historyDays: 1, ...signIn })));
    const { advice, safety } = (await runOf(db, RUN, rig.clock.now())).rerun;
    return {
      ...rig,
      runs,
      confirm: (more, as = db) =>
        startRerun(as, operator, RUN, validate(Confirmation, { advice, safety, ...more }), rig.clock),
      sent: () => rig.world.requests(/createRun$/).map(({ url }) => Object.fromEntries(url.searchParams)),
    };
  }
  const recovery = { 'api-version': expect.any(String), referencePipelineRunId: RUN, isRecovery: 'true' };

  test('is sent once for a double click, is audited, and recovers the incident when it passes', async () => {
    const { confirm, sent, runs, clock, work } = await failedRun('adf');
    const answers = await Promise.allSettled([confirm(), confirm()]);
    expect(answers.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await expect(confirm()).rejects.toThrow(/already been asked for/);
    expect(sent()).toEqual([{ ...recovery, startFromFailure: 'true' }]);
    const { runId } = runs[1];
    expect(
      await db.client.auditEntry.findMany({ where: { actor: operator.name }, orderBy: { id: 'asc' } }),
    ).toMatchObject([
      { action: 'run.rerun', target: RUN, detail: expect.stringContaining('Advice: rerun-from-failed') },
      { action: 'run.rerun-sent', detail: runId },
    ]);
    expect(await db.client.incidentNote.findMany()).toMatchObject([{ text: expect.stringContaining(runId) }]);

    await work(MINUTE);
    expect(await runOf(db, runId, clock.now())).toMatchObject({ verdict: 'running', groupId: RUN });
    runs[1].run = { ...runs[1].run, status: 'Succeeded', runEnd: clock.now().toISOString() };
    runs[1].activities = [row(runId, 'Load orders', 120)];
    await work(7 * MINUTE);
    expect(await incidentsOf(db, clock.now())).toMatchObject([{ state: 'recovered' }]);
  });

  test('is sent with a shared credential, also for someone who is limited to its workspace', async () => {
    const signIn = { credential: 'shared', sharedCredential: 'Company' };
    const { confirm, sent } = await failedRun('adf', { signIn });
    await confirm({}, db.limitTo(['sales']));
    expect(sent()).toHaveLength(1);
    expect(await db.client.rerunRequest.findMany()).toMatchObject([{ state: 'sent' }]);
  });

  test('names the failed activity for Synapse', async () => {
    const { confirm, sent } = await failedRun('synapse');
    expect(await confirm()).toMatchObject({ state: 'sent' });
    expect(sent()).toEqual([{ ...recovery, startActivityName: 'Load orders' }]);
  });

  test('of a swallowed failure runs everything again', async () => {
    const { confirm, sent } = await failedRun('adf', { status: 'Succeeded' });
    await confirm();
    expect(sent()).toEqual([recovery]);
  });

  test.each([
    [
      'parallel branches failed in Synapse',
      'synapse',
      { failing: ['Load orders', 'Load stock'] },
      {},
      /2 failed here: Load \w+, Load \w+/,
    ],
    ['the source does not allow it', 'adf', { allowRerun: false }, {}, /an admin must allow reruns/],
    ['the run is clean', 'adf', { status: 'Succeeded', failing: [] }, {}, /needs no rerun/],
    ['the person was shown other advice', 'adf', {}, { safety: 'safe' }, /Read it again/],
  ])('is refused when %s', async (_, service, options, shown, why) => {
    const { confirm, sent } = await failedRun(service, options);
    await expect(confirm(shown)).rejects.toThrow(why);
    expect(sent()).toEqual([]);
  });

  test.each([
    ['a cut connection', () => ({ cut: 'before' }), 'unknown'],
    ['a 500', ({ error }) => error(500, 'InternalServerError'), 'unknown'],
    [
      'a 429',
      ({ error }) => ({ ...error(429, 'TooManyRequests'), headers: { 'retry-after': '1' } }),
      'refused',
    ],
    ['a 403', ({ error }) => error(403, 'AuthorizationFailed'), 'refused'],
  ])('is not sent again after %s, until a person who has seen that asks', async (_, fault, state) => {
    const { world, confirm, sent, work } = await failedRun('adf');
    world.intercept = (request, answer) =>
      request.url.pathname.endsWith('createRun') ? fault(request) : answer();
    const request = await confirm();
    expect(request).toMatchObject({ state, newRunId: null });
    await work(MINUTE);
    await expect(confirm()).rejects.toThrow(/already been asked for/);
    expect(sent()).toHaveLength(1);
    const again = { after: request.at.toISOString() };
    await Promise.allSettled([confirm(again), confirm(again)]);
    expect(sent()).toHaveLength(2);
  });

  test('whose answer was lost is not offered again once the new run shows', async () => {
    const { world, confirm, work } = await failedRun('adf');
    world.intercept = (request, answer) =>
      request.url.pathname.endsWith('createRun') ? { ...answer(), cut: 'midway' } : answer();
    const { state, at: time } = await confirm();
    expect(state).toBe('unknown');
    await work(MINUTE);
    await expect(confirm({ after: time.toISOString() })).rejects.toThrow(/has been rerun since/);
  });

  test.each(['adf', 'synapse'])(
    'shares its switch and its one request with a new run and a cancellation (%s)',
    async (service) => {
      const { runs, clock, world } = await failedRun(service);
      const view = await openView(db, clock.now());
      const target = await findTarget(view, (await runOf(db, RUN)).pipelineId);
      const send = (key, order) =>
        sendOnce(
          db,
          target,
          order,
          { key, actor: operator, action: 'test', detail: '', at: view.now },
          {},
          clock,
        );
      const { newRunId } = await send('new', { parameters: { day: 'Monday' } });
      expect(await send('cancel', { cancel: newRunId })).toMatchObject({ state: 'sent' });
      expect(runs[1].run).toMatchObject({
        runGroupId: newRunId,
        parameters: { day: 'Monday' },
        status: 'Cancelled',
      });
      expect(world.requests(/cancel$/)[0].url.searchParams.get('isRecursive')).toBe('true');
    },
  );
});
