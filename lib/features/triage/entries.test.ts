import { expect, test } from 'vitest';
import { validate } from '@/lib/base/validate';
import { Decide, decideIncidents } from '@/lib/features/incidents/decide';
import { OwnerRuleInput, saveOwnerRule } from '@/lib/view/owner-rules';
import { openView } from '@/lib/view/view';
import { onBothDatabases } from '@/test/databases';
import { incidentsOf, load, operator } from '@/test/estate';
import { failed, hour, loadRuns, pipelineFiles, ran, reload } from '@/test/warehouse';
import { at, row, run } from '@/test/wire';
import { getOutage } from '@/lib/features/outages/get-outage';
import { loadHeadings } from '@/lib/features/outages/headings';
import { findStoredOutages, requireOutage } from '@/lib/features/outages/list-outages';
import { loadOutlines } from '@/lib/features/outages/outlines';
import { Mark, markGaps } from '@/lib/features/gaps/mark-gaps';
import { countWork } from '@/lib/features/reports/count-work';
import { listEntries, listLatelyClosed } from './entries';
import { previewOutage } from './preview';

const NOW = at(hour(0, 12));
const TITLE = 'gateway-1 is offline: 3 pipelines failed';

onBothDatabases('the rows of triage', (db) => {
  const list = async (filter = {}) =>
    (await listEntries(await openView(db, NOW), operator, { state: 'open', ...filter })).rows;
  const name = ({ outage, incidents }) => outage?.title ?? incidents[0].pipeline;
  const own = (rule) => saveOwnerRule(db, operator, null, validate(OwnerRuleInput, rule));
  const rerun = (pipeline, id, start) => ran(pipeline, `${id}-again`, start, undefined, { runGroupId: id });

  async function breakDown() {
    const pipelines = Object.fromEntries(
      [...'abc'].map((one) => [one, [reload(`erp.${one}`, `bronze.${one}`)]]),
    );
    await load(db, ...pipelineFiles({ ...pipelines, silver: [reload('bronze.a', 'silver.a')] }));
    await loadRuns(
      db,
      failed('a', 'a1', 60),
      failed('b', 'b1', 61),
      failed('c', 'c1', 62),
      ran('silver', 's1', 120),
    );
  }

  test('an outage is one row, above a single incident of a higher tier unless its pipelines matter little', async () => {
    await breakDown();
    const pipelineName = 'lone';
    await load(
      db,
      [run('l1', 'Failed', 200, { pipelineName })],
      [row('l1', 'Load', 201, { pipelineName, error: 'Broke' })],
    );
    await own({ pipeline: 'lone', tier: 1 });
    const entries = await list();
    expect(entries.map(name)).toEqual([TITLE, 'lone']);
    expect(entries[0].reachSize).toEqual({ reports: 0, others: 4 });
    await own({ pipeline: '*', tier: 3 });
    expect((await list()).map(name)).toEqual(['lone', TITLE]);
  });

  test('a decision on the row reaches every member, also through a filter', async () => {
    await breakDown();
    await own({ pipeline: 'a', team: 'Sales' });
    const [{ incidents }] = await list({ team: 'Sales' });
    expect(incidents.map(({ pipeline }) => pipeline).sort()).toEqual(['a', 'b', 'c']);
    await decideIncidents(db, operator, validate(Decide, { incidents, state: 'snoozed', days: 1 }), NOW);
    expect(await list()).toEqual([]);
    expect((await list({ state: 'snoozed' })).map(name)).toEqual([TITLE]);
  });

  test.each([undefined, '-lastAt', 'firstAt', '-occurrences'])(
    'pages sorted by %s give each row once, while rows close in between',
    async (sort) => {
      await breakDown();
      const names = [...'uvwxy'];
      await load(
        db,
        names.map((pipelineName, i) => run(pipelineName, 'Failed', 25 * i, { pipelineName })),
        names.map((pipelineName, i) =>
          row(pipelineName, 'Load', 25 * i, { pipelineName, error: `No ${pipelineName}` }),
        ),
      );
      await own({ pipeline: 'v', tier: 1 });
      const all = (await list({ sort })).map(name);
      if (!sort) expect(all).toEqual([TITLE, ...'vyxwu']);
      if (sort === 'firstAt') expect(all).toEqual([...'uvw', TITLE, ...'xy']);

      const [seen, totals] = [[], []];
      for (let cursor; cursor !== null;) {
        const page = await listEntries(await openView(db, NOW), operator, {
          state: 'open',
          sort,
          cursor,
          limit: 2,
        });
        const { incidents } = page.rows.findLast(({ outage }) => !outage);
        await decideIncidents(db, operator, validate(Decide, { incidents, state: 'resolved' }), NOW);
        seen.push(...page.rows.map(name));
        totals.push(page.total);
        cursor = page.next;
      }
      expect([seen, totals]).toEqual([all, [6, 5, 4]]);
      await expect(list({ cursor: '1_1) OR (1' })).rejects.toThrow('not one that Failpath gave');
    },
  );

  test('an outage stays open while an earlier failure is, though each latest one is backfilled', async () => {
    await loadRuns(
      db,
      ...[...'abc'].flatMap((one) => [failed(one, `${one}1`, 60), failed(one, `${one}2`, 70)]),
    );
    const backfill = async (...runIds) => {
      const gaps = await db.client.occurrence.findMany({ where: { runId: { in: runIds } } });
      await markGaps(
        db,
        operator,
        validate(Mark, { gaps: gaps.map(({ runId, step }) => ({ runId, step })) }),
        NOW,
      );
      return (await loadOutlines(await openView(db, NOW))).length;
    };
    expect(await backfill('a2', 'b2', 'c2', 'a1', 'b1')).toBe(1);
    expect(await backfill('c1')).toBe(0);
  });

  test('other pages name an outage as its own page does, while it is open and once it is over', async () => {
    await breakDown();
    await loadRuns(db, failed('a', 'a2', 70));
    async function compare() {
      const view = await openView(db, NOW);
      const [heading] = await loadHeadings(view, await findStoredOutages(view));
      const { title, state, pipelineIds, members } = await requireOutage(view, heading.id);
      expect(heading).toMatchObject({ title, state });
      expect(heading.pipelineIds.toSorted()).toEqual(pipelineIds.toSorted());
      expect(heading.memberIncidentIds.toSorted()).toEqual(members.map((one) => one.incidentId).sort());
      return [state, members.length, heading.lastedMs === null];
    }
    expect(await compare()).toEqual(['open', 4, true]);
    await loadRuns(db, ...['a1', 'a2', 'b1', 'c1'].map((id, index) => rerun(id[0], id, 300 + 10 * index)));
    expect(await compare()).toEqual(['open', 4, true]);
    await loadRuns(db, ran('silver', 's2', 400));
    expect(await compare()).toEqual(['recovered', 4, false]);
  });

  test('the row of an outage counts the missing loads that its page counts', async () => {
    await breakDown();
    await loadRuns(
      db,
      failed('a', 'a2', 70),
      failed('b', 'b2', 71),
      ran('a', 'a3', 200),
      ran('b', 'b3', 201),
    );
    async function count() {
      const [{ outage }] = await list();
      const { missingLoads, title } = await getOutage(await openView(db, NOW), outage.id);
      expect(outage).toMatchObject({ missingLoads, title });
      return missingLoads;
    }
    expect(await count()).toBe(4);
    await loadRuns(db, rerun('a', 'a1', 300));
    expect(await count()).toBe(3);
    const incidents = (await incidentsOf(db, NOW)).filter(({ pipeline }) => pipeline === 'b');
    await decideIncidents(db, operator, validate(Decide, { incidents, state: 'resolved' }), NOW);
    expect(await count()).toBe(1);
  });

  test('a second night of the same outage takes the first under its row', async () => {
    await breakDown();
    await loadRuns(db, ...[...'abc'].map((one, i) => failed(one, `${one}2`, 600 + i)));
    const entries = await list();
    expect(entries.map(({ incidents, earlier }) => [incidents.length, earlier.length])).toEqual([[3, 1]]);
    expect(+entries[0].earlier[0].firstAt).toBeLessThan(+entries[0].firstAt);
  });

  test('a mended outage keeps its row while data is stale, and then is one recovered row', async () => {
    await breakDown();
    await loadRuns(db, rerun('a', 'a1', 300), rerun('b', 'b1', 301), rerun('c', 'c1', 302));
    const [stale] = await list();
    expect([name(stale), stale.incidents]).toEqual([TITLE, []]);
    const view = await openView(db, NOW);
    expect(await listLatelyClosed(view, operator, {})).toEqual([]);
    expect(await countWork(view)).toEqual({ triage: 1, data: 1, missingLoads: 0 });
    const { plan, impact } = await previewOutage(view, stale.outage.id);
    expect(plan).toContain('The failures are fixed');
    expect(impact[0].text).toBe('silver.a');

    await loadRuns(db, rerun('silver', 's1', 400));
    expect(await list()).toEqual([]);
    const closed = await listLatelyClosed(await openView(db, NOW), operator, {});
    expect(closed.map((entry) => [name(entry), entry.outage.state])).toEqual([[TITLE, 'recovered']]);
  });
});
