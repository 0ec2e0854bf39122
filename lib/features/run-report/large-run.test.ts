import { range } from 'es-toolkit';
import { beforeEach, expect, test } from 'vitest';
import { loadCauses } from '@/lib/features/runs/causes';
import { listCauses } from '@/lib/features/runs/telling-causes';
import { openView } from '@/lib/view/view';
import { onBothDatabases } from '@/test/databases';
import { forEach, work } from '@/test/definitions';
import { NOW, load } from '@/test/estate';
import { definition, file, row, run } from '@/test/wire';
import { getRun } from './get-run';
import { listAttempts } from './list-attempts';
import { getRunContext } from './run-detail';
import { getRunPaths } from './run-paths';

const [ITEMS, FAILURES] = [520, 130];
const word = (number) => [...String(number).padStart(3, '0')].map((digit) => 'bcdfghjklm'[digit]).join('');
const errorOf = (item) => `The load of ${word(item)} was refused.`;

const INNER = `Activity failed because an inner activity failed; Inner activity name: Load, Error: ${errorOf(3)}`;

const rowsOf = (runId) => ({
  value: [
    row(runId, 'Each', 0, { type: 'ForEach', minutes: ITEMS + 5, error: INNER }),
    ...range(ITEMS).map((item) =>
      row(runId, 'Load', item + 1, { item: word(item), ...(item % 4 === 3 && { error: errorOf(item) }) }),
    ),
  ],
});

async function readAll(loadPage) {
  const rows = [];
  for (let page = await loadPage(); ; page = await loadPage(page.next)) {
    rows.push(...page.rows);
    if (!page.next) return rows;
  }
}

onBothDatabases('a run with hundreds of items', (db) => {
  beforeEach(() =>
    load(db, definition([forEach('Each', {}, [work('Load')])]), [run('r1', 'Failed')], rowsOf('r1')),
  );

  test('gives its causes and rows in pages, with none left out', async () => {
    const view = await openView(db, NOW);
    const report = await getRun(view, 'r1');
    expect(report.causeCount).toBe(FAILURES);
    expect(report.causes.length).toBeLessThan(105);
    const causes = await readAll((cursor) => listCauses(view, 'r1', { cursor, limit: 50 }));
    expect(causes).toEqual(await loadCauses(view, ['r1']));
    const rows = await readAll((cursor) => listAttempts(view, 'r1', { cursor, limit: 100 }));
    expect(new Set(rows.map(({ id }) => id)).size).toBe(ITEMS + 1);
    expect(rows.findLastIndex(({ state }) => state === 'failed')).toBe(FAILURES);
  });

  test('advises as all its causes would, when only the last has an unsafe runbook', async () => {
    const runbooks = `pattern,title,steps,rerun\n${errorOf(ITEMS - 1)},Mend by hand,Ask first.,unsafe\n`;
    await load(db, file(runbooks, 'runbooks.csv'));
    const view = await openView(db, NOW);
    const [paged, whole] = [await getRun(view, 'r1'), await getRun(view, 'r1', loadCauses)];
    expect(paged.rerun.safety).toBe('risky');
    expect({ ...paged, causes: [] }).toEqual({ ...whole, causes: [] });
  });

  test('shows its first logged failures, and counts them all', async () => {
    const entries = range(FAILURES).map((item) => `r1,nightly,Load,${errorOf(4 * item + 3)}\n`);
    await load(db, file(`run_id,pipeline_name,activity_name,error_message\n${entries.join('')}`, 'log.csv'));
    const view = await openView(db, NOW);
    const { log, logCount } = await getRunContext(view, await getRun(view, 'r1'), 50);
    expect([log.length, logCount]).toEqual([50, FAILURES]);
  });

  test('is drawn once, as its rows would draw it', async () => {
    const draw = async () => {
      const view = await openView(db, NOW);
      return getRunPaths(view, await getRun(view, 'r1'));
    };
    const stored = await draw();
    expect((await db.write((tx) => tx.client.runDrawing.deleteMany())).count).toBe(1);
    expect(stored).toEqual(await draw());
    expect(stored.graph.marks.Load).toMatchObject({ items: ITEMS, failedItems: FAILURES });
  });
});
