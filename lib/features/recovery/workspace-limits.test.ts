import { beforeEach, expect, it } from 'vitest';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { validate } from '@/lib/base/validate';
import { LinkDeclaration, declareLink } from '@/lib/features/assets/declare-link';
import { GateQuestion, passGate } from '@/lib/features/assets/gate';
import { getAsset } from '@/lib/features/assets/get-asset';
import { markBackfilled } from '@/lib/features/assets/mark-backfilled';
import { getFreshness } from '@/lib/features/freshness/freshness';
import { getOutage } from '@/lib/features/outages/get-outage';
import { declareStep } from '@/lib/features/reruns/step-safety';
import { ReviewFilter, getReview, resolveReviewScope } from '@/lib/features/review/review';
import { listAttempts } from '@/lib/features/run-report/list-attempts';
import { WindowInput, declareWindow, stopWindow } from '@/lib/features/schedules/declare-maintenance';
import { receiveLineage } from '@/lib/intake/pushes/receive-lineage';
import { judgePending } from '@/lib/judge/judge';
import { openView } from '@/lib/view/view';
import { onBothDatabases } from '@/test/databases';
import { decideIncident } from '@/test/decide';
import { incidentsOf, loadInto, operator, runOf } from '@/test/estate';
import { inShop, lineageEvent, makeIngestToken } from '@/test/lineage';
import { fastClock } from '@/test/stand-ins/clock';
import { MARK, THEIRS, loadTwoTeams } from '@/test/two-teams';
import { assetsAt, pipelineIdOf, ran } from '@/test/warehouse';
import { at } from '@/test/wire';
import { steerRecovery } from './steer-recovery';

const NOW = at(120);

onBothDatabases('a team that is limited to its workspace', (db) => {
  let ours;
  beforeEach(async () => {
    await loadTwoTeams(db);
    ours = db.limitTo(['sales']);
  });

  const listDoubts = async () =>
    (await getFreshness(await openView(ours, NOW))).doubts.map(({ kind }) => kind);
  const getOurOutage = async () =>
    getOutage(await openView(ours, NOW), (await db.client.outage.findFirst()).id);
  async function rerun(workspace, pipeline, runId, start, step) {
    const [run, ...rows] = ran(pipeline, `${runId}-again`, start, [step], { runGroupId: runId });
    await loadInto(db, workspace, [run], rows);
  }

  it('is told that a run failed in a hidden child, or must be rerun from a hidden parent', async () => {
    const parent = await runOf(ours, 'our-parent-1', NOW);
    expect(parent).toMatchObject({
      verdict: 'failed',
      causes: [{ isElsewhere: true, path: [{ step: 'Call finance' }] }],
      rerun: { advice: 'check-first', safety: 'unknown' },
    });
    const child = await runOf(ours, 'our-child-1', NOW);
    expect(child.rerun.reasons).toEqual([{ text: expect.stringContaining('a rerun must start from there') }]);
    expect(child.rerun.safety).toBe('unknown');
    expect(JSON.stringify([parent, child])).not.toMatch(MARK);
    expect(await runOf(ours, 'their-child-1', NOW)).toBeNull();
    expect(await listAttempts(await openView(ours, NOW), 'their-child-1', { limit: 9 })).toMatchObject({
      rows: [],
      total: 0,
    });
    expect(await listAttempts(await openView(ours, NOW), 'our-child-1', { limit: 9 })).toMatchObject({
      rows: [{ step: 'Copy' }],
      total: 1,
    });

    // No incident of theirs shows the parent's failure, so triage may not look complete.
    expect(await listDoubts()).toContain('elsewhere');
    const theirs = (await incidentsOf(db, NOW)).find(({ pipeline }) => pipeline === 'zqxjkvw_child');
    await expect(decideIncident(ours, operator, theirs.id, { state: 'resolved' }, NOW)).rejects.toMatchObject(
      { code: 'not-found' },
    );
    await decideIncident(db, operator, theirs.id, { state: 'resolved' }, NOW);
    expect(await listDoubts()).not.toContain('elsewhere');
  });

  it('sees the true state of what it reads, and may not mend it', async () => {
    const assets = await assetsAt(ours, 120);
    expect(Object.keys(assets).sort()).toEqual([
      ...['Weekly sales', 'bronze.orders', 'bronze.stock', 'erp.orders', 'erp.stock'],
      ...['gold.margins', 'gold.prices', 'shared.rates'],
    ]);
    expect(assets['Weekly sales'].headline).toBe(
      'Not known. The state of data in another workspace is not known.',
    );
    const rates = assets['shared.rates'];
    expect(rates).toMatchObject({
      state: 'behind',
      writers: ['a pipeline in another workspace'],
      incidents: [],
    });
    expect(assets['gold.prices']).toMatchObject({
      state: 'stale-input',
      headline: expect.stringContaining('another workspace'),
    });
    const { graph } = await getAsset(await openView(ours, NOW), assets['bronze.orders'].id);
    expect(graph.downstream).toMatchObject({ total: 0, goesElsewhere: true });
    expect((await runOf(ours, 'orders-1', NOW)).reach.goesElsewhere).toBe(true);

    const writes = validate(LinkDeclaration, {
      pipelineId: await pipelineIdOf(db, 'prices'),
      role: 'writes',
      assetId: rates.id,
    });
    await expect(declareLink(ours, operator, writes, NOW)).rejects.toMatchObject({ code: 'forbidden' });
    await expect(
      markBackfilled(ours, operator, rates.id, { backfilled: true, note: '' }, NOW),
    ).rejects.toMatchObject({ code: 'forbidden' });
    const event = lineageEvent('claim', 'COMPLETE', 70, { outputs: [inShop('shared.rates')] });
    await receiveLineage(db, await makeIngestToken(db, 'sales'), event, NOW);
    await judgePending(db);
    expect((await assetsAt(db, 120))['shared.rates'].state).toBe('behind');

    const ask = (name) =>
      passGate(
        ours,
        validate(GateQuestion, { assets: [name], waitSeconds: 0, loadedSince: at(0).toISOString() }),
        fastClock(NOW),
      );
    await expect(ask('shared.rates')).rejects.toThrow(/Behind since [^z]*another workspace[^z]*$/);
    await expect(ask('zqxjkvw.ledger')).rejects.toThrow('knows no asset');
    await rerun(THEIRS, 'zqxjkvw_rates', 'rates-1', 80, 'Zqxjkvw copy');
    expect((await ask('shared.rates')).assets[0].headline).toMatch(
      /^Current. A pipeline in another workspace loaded it/,
    );
  });

  it('cannot reach another team’s table by declaring a link, or mend what their job or their run left behind', async () => {
    const all = await assetsAt(db, 120);
    const pipelineId = await pipelineIdOf(db, 'prices');
    const declare = (reader, role, name) => {
      const link = { pipelineId, role, name, besideAssetId: all['gold.prices'].id };
      return declareLink(reader, operator, validate(LinkDeclaration, link), NOW);
    };
    const backfill = (name) =>
      markBackfilled(ours, operator, all[name].id, { backfilled: true, note: '' }, NOW);
    const refused = { code: 'forbidden' };

    await expect(declare(ours, 'reads', 'zqxjkvw.ledger')).rejects.toMatchObject(refused);
    await expect(declare(ours, 'writes', 'zqxjkvw.scores')).rejects.toMatchObject(refused);
    // Nobody is known to load it, so there is nothing of theirs to see.
    await declare(ours, 'reads', 'zqxjkvw.books');

    await declare(db, 'reads', 'zqxjkvw.scores');
    await expect(backfill('zqxjkvw.scores')).rejects.toMatchObject(refused);
    await declare(db, 'writes', 'zqxjkvw.ledger');
    await expect(backfill('zqxjkvw.ledger')).rejects.toMatchObject(refused);
    await backfill('bronze.orders');

    const event = lineageEvent('own', 'COMPLETE', 70, { outputs: [inShop('gold.scores')] });
    await receiveLineage(db, await makeIngestToken(db, 'sales'), event, NOW);
    await judgePending(db);
    Object.assign(all, await assetsAt(db, 120));
    await backfill('gold.scores');
  });

  it('is warned of a rerun that would repeat their unsafe step, or load from their stale data', async () => {
    const unsafe = { step: 'Zqxjkvw copy', safe: false };
    await declareStep(db, operator, await pipelineIdOf(db, 'zqxjkvw_child'), unsafe, NOW);
    const reads = {
      pipelineId: await pipelineIdOf(db, 'zqxjkvw_child'),
      step: 'Zqxjkvw copy',
      role: 'reads',
      assetId: (await assetsAt(db, 120))['zqxjkvw.ledger'].id,
    };
    await declareLink(db, operator, validate(LinkDeclaration, reads), NOW);
    expect((await runOf(db, 'our-parent-1', NOW)).rerun).toMatchObject({
      safety: 'risky',
      inputsBehind: ['zqxjkvw.ledger'],
    });
    const { rerun } = await runOf(ours, 'our-parent-1', NOW);
    expect(rerun).toMatchObject({ safety: 'risky', inputsBehind: ['data in another workspace'] });
    expect(JSON.stringify(rerun)).not.toMatch(MARK);
  });

  it('has its own part of an outage, held while it waits for another team, and open until all of it is over', async () => {
    const outage = await getOurOutage();
    expect(outage).toMatchObject({ state: 'open', pipelines: ['margins', 'orders'] });
    const listHeld = ({ plan }) => Object.fromEntries(plan.map(({ pipeline, held }) => [pipeline, held]));
    expect(listHeld(outage)).toEqual({ orders: false, margins: true, prices: true });
    expect(outage.assets.map(({ name }) => name).sort()).toEqual([
      'bronze.orders',
      'gold.margins',
      'gold.prices',
      'shared.rates',
    ]);
    expect(JSON.stringify(outage)).not.toMatch(MARK);

    await rerun(THEIRS, 'zqxjkvw_rates', 'rates-1', 70, 'Zqxjkvw copy');
    expect(listHeld(await getOurOutage())).toEqual({ orders: false, margins: false, prices: false });
    for (const pipeline of ['orders', 'margins', 'prices'])
      await rerun('sales', pipeline, `${pipeline}-1`, 80, 'Copy');
    expect(await getOurOutage()).toMatchObject({
      state: 'open',
      recoveredAt: null,
      plan: [],
      progress: expect.stringContaining('cannot see'),
    });
  });

  it('is told by the review to fix an outage only until its own part is done', async () => {
    async function findFirstFix(reader) {
      const view = await openView(reader, NOW);
      return (await getReview(view, resolveReviewScope(view, validate(ReviewFilter, {})))).summary.at(-1)
        .path;
    }
    expect(await findFirstFix(ours)).toMatch(/^\/outages/);
    await rerun(THEIRS, 'zqxjkvw_rates', 'rates-1', 70, 'Zqxjkvw copy');
    for (const pipeline of ['orders', 'margins', 'prices'])
      await rerun('sales', pipeline, `${pipeline}-1`, 80, 'Copy');
    expect(await findFirstFix(ours)).toMatch(/^\/incidents/);
    expect(await findFirstFix(db)).toMatch(/^\/outages/);
  });

  it('cannot resume the runs of another team, or silence its alerts', async () => {
    const { id } = await db.write(async ({ client }) => {
      const subjectId = (await client.outage.findFirst()).id;
      const data = {
        kind: 'outage',
        subjectId,
        state: 'paused',
        note: '',
        atOnce: 1,
        startedBy: 'Admin',
        startedAt: NOW,
        decidedAt: NOW,
      };
      const recovery = await client.recovery.create({ data });
      const words = {
        action: '',
        safety: '',
        terms: '',
        permit: 'confirmed',
        actorKind: '',
        actorId: '',
        actorName: '',
      };
      const recoveryId = recovery.id;
      await client.recoveryStep.createMany({
        data: ['ledger-1', 'orders-1'].map((runId) => ({
          recoveryId,
          runId,
          wave: 1,
          after: [],
          isTrial: false,
          ...words,
        })),
      });
      await client.pipeline.updateMany({ where: { name: 'zqxjkvw_ledger' }, data: { name: 'margins' } });
      await client.recoveryEvent.createMany({
        data: ['margins', 'orders'].map((pipeline) => ({
          recoveryId,
          by: 'Admin',
          text: 'released',
          pipeline,
          at: NOW,
        })),
      });
      return recovery;
    });
    // Their pipeline now shares its name with one of ours.
    expect(await ours.client.recoveryEvent.findMany()).toMatchObject([{ pipeline: 'orders' }]);
    await expect(steerRecovery(ours, operator, id, { state: 'running' }, NOW)).rejects.toMatchObject({
      code: 'forbidden',
    });

    const times = { reason: 'Work', startsAt: '2026-03-03T10:00', endsAt: '2026-03-03T11:00' };
    const declare = (reader, covers, name) =>
      declareWindow(reader, operator, validate(WindowInput, { ...times, covers, names: [name] }), NOW);
    await declare(ours, 'workspace', '*');
    const own = await declare(ours, 'pipelines', '*child');
    const windows = await db.client.maintenanceWindow.findMany({ orderBy: { id: 'asc' } });
    expect(windows.map(({ names }) => names)).toEqual([['sales'], ['sales/*child']]);
    await expect(declare(ours, 'gateway', 'gateway-1')).rejects.toMatchObject({ code: 'forbidden' });
    await expect(
      stopWindow(ours, operator, (await declare(db, 'workspace', '*')).id, NOW),
    ).rejects.toMatchObject({ code: 'forbidden' });
    await stopWindow(ours, COMMAND_LINE, own.id, NOW);
  });
});
