import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { sql } from '@/lib/db';
import { execute } from '@/lib/db/query';
import { getFreshness } from '@/lib/features/freshness/freshness';
import { listIncidents } from '@/lib/features/incidents/list';
import { openView } from '@/lib/view/view';
import { judgeNews, judgePending, rebuildJudgements } from '@/lib/judge/judge';
import { hasPending } from '@/lib/store/queues/pending';
import { adoptRules } from '@/lib/judge/rules-version';
import { storeValue } from '@/lib/store/loaders/settings';
import { DIALECTS, newLocation } from '../databases';
import { snapshot } from '../snapshot';
import { openStored } from './open-stored';
import { answersOf, currentFormat, storeInstall } from './stored-install';

const released = readdirSync(import.meta.dirname).flatMap((name) => /^(\d+)\.db\.gz$/.exec(name)?.[1] ?? []);

let today;
beforeAll(async () => {
  today = await newLocation('sqlite');
  await storeInstall(today.dataDir, today.dataDir);
});
afterAll(() => today.remove());

describe.each(DIALECTS)('upgrades (%s)', (dialect) => {
  async function open(folder, format) {
    const { db } = await openStored(dialect, join(folder, `${format}.db.gz`), format);
    const { rows, ...answers } = JSON.parse(readFileSync(join(folder, `${format}.json`), 'utf8'));
    return { db, rows, answers };
  }

  test.each([...released, 'of today'])('format %s opens whole', async (name) => {
    const { db, rows, answers } = await (released.includes(name)
      ? open(import.meta.dirname, Number(name))
      : open(today.dataDir, currentFormat()));
    const tables = await snapshot(db);
    for (const [table, count] of Object.entries(rows))
      expect(tables[table]?.length ?? 0, table).toBeGreaterThanOrEqual(count);
    expect(await answersOf(db)).toEqual(answers);
    await rebuildJudgements(db);
    expect(await answersOf(db)).toEqual(answers);
  });

  test('triage fills ahead of the rebuild, and gives no all-clear until then', async () => {
    const { db } = await openStored(dialect, '1-overturned.db.gz', 1);
    const view = await openView(db, new Date());
    const open = (await listIncidents(view, true))
      .filter(({ state }) => state === 'open')
      .map(({ id }) => id);
    expect((await getFreshness(view)).doubts).toContainEqual(expect.objectContaining({ kind: 'judging' }));
    await judgeNews(db);
    expect(open).not.toEqual([]);
    expect((await listIncidents(await openView(db, new Date()), false)).map(({ id }) => id)).toEqual(open);
    expect(await db.client.runbookMatch.count()).toBe(await db.client.occurrence.count());
  });

  test('runs that release 1 called clean are judged again, with decisions kept and no alert', async () => {
    const { db } = await openStored(dialect, '1-overturned.db.gz', 1);
    const before = await answersOf(db);
    const decided = await snapshot(db, ['IncidentDecision', 'IncidentNote']);
    const overturned = {
      'cancelled-step': 'swallowed',
      'exit-value': 'swallowed',
      'short-of-rows': 'unchecked',
    };
    for (const id of Object.keys(overturned)) expect(before.verdicts[id]).toBe('clean');

    await adoptRules(db);
    expect(await answersOf(db), 'pages answer before the worker has begun').toEqual(before);
    await judgePending(db);
    const after = await answersOf(db);
    expect(after.verdicts).toEqual({ ...before.verdicts, ...overturned });
    expect(after.incidents).toMatchObject(before.incidents);
    expect(Object.keys(after.incidents)).toHaveLength(Object.keys(before.incidents).length + 2);
    expect(await snapshot(db, ['IncidentDecision', 'IncidentNote'])).toEqual(decided);
    expect(await db.client.alertOutbox.count()).toBe(0);
  });

  test('new rules judge everything again, and decisions stay with their incidents', async () => {
    const { db, answers } = await open(today.dataDir, currentFormat());
    await adoptRules(db);
    expect(await hasPending(db)).toBe(false);

    // As older rules would have left it: other signatures, and so other keys.
    await db.write(async (tx) => {
      await storeValue(tx, 'rules', { version: 0 });
      await execute(
        tx,
        sql`UPDATE "Incident" SET "key" = 'old' || "key", "signature" = 'old' || "signature"`,
      );
      await execute(
        tx,
        sql`UPDATE "Occurrence" SET "id" = 'old' || "id", "signature" = 'old' || "signature"`,
      );
      await execute(tx, sql`UPDATE "RunCause" SET "occurrenceId" = 'old' || "occurrenceId"`);
    });
    const events = await db.client.incidentEvent.count();
    await adoptRules(db);
    expect(await answersOf(db)).toEqual(answers);
    await judgePending(db);
    expect(await db.client.occurrence.count({ where: { id: { startsWith: 'old' } } })).toBe(0);
    expect(await answersOf(db)).toEqual(answers);
    expect(await db.client.incidentEvent.count()).toBe(events);
  });
});
