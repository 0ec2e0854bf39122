import { expect, test } from 'vitest';
import { describeHistory } from '@/lib/rules/lint/history-words';
import { openView } from '@/lib/view/view';
import { onBothDatabases } from '@/test/databases';
import { load, loadInto } from '@/test/estate';
import { NEXT_DAY, at, row, run } from '@/test/wire';
import { listPipelineHistories } from './pipeline-history';

onBothDatabases('what history makes of a finding', (db) => {
  async function ask(finding, now = at(60)) {
    const histories = await listPipelineHistories(await openView(db, now), { name: 'Nightly' });
    const asked = { rule: 'swallows-failure', severity: 'error', step: 'Load', about: [], ...finding };
    return describeHistory(asked, histories);
  }

  test('a zero needs a step that ran, and a history that is current and whole', async () => {
    expect(await ask()).toMatchObject({ times: null });
    await load(db, [run('r1', 'Succeeded')], { value: [row('r1', 'Load', 0)] });
    expect(await ask()).toEqual({
      times: 0,
      text: 'In sales, this step did not fail in the 1 run known in 90 days.',
    });
    expect(await ask({ step: 'Renamed' })).toMatchObject({ times: null });
    expect(await ask({ about: ['Load', 'Added'] })).toMatchObject({
      times: null,
      text: expect.stringContaining('no run of "Added"'),
    });

    const doubted = { times: null, text: expect.stringContaining('Failures may be missing') };
    expect(await ask({}, at(5 * NEXT_DAY))).toMatchObject(doubted);
    await load(db, [run('r2', 'Succeeded', 10)]);
    expect(await ask()).toMatchObject(doubted);
  });

  test('each workspace speaks for itself, the worst first, by the measure of the rule', async () => {
    await loadInto(db, 'dev', [run('r1', 'Succeeded')], { value: [row('r1', 'Load', 0)] });
    await loadInto(db, 'prod', [run('r2', 'Failed')], { value: [row('r2', 'Load', 0, { error: 'Gone' })] });
    expect(await ask()).toEqual({
      times: 1,
      text: 'In prod, this step failed once in 90 days, and this wiring would have hidden it. In dev, this step did not fail in the 1 run known in 90 days.',
    });
    expect(await ask({ rule: 'default-timeout' })).toMatchObject({ times: 0 });
    expect(await ask({ rule: 'duplicate-name' })).toBeUndefined();
  });
});
