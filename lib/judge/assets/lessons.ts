import { xorBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { hashOf } from '@/lib/base/hash';
import { type Row, type Tx, sql } from '@/lib/db';
import { deleteWith, inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import type { TaughtLesson } from '@/lib/rules/assets/family-loads';
import { type Origin, markFound } from '@/lib/store/queues/pending';

type Stored = Omit<Row.LoggedLink, 'key' | 'runId'>;

/** Each lesson once, as of the first run that taught it. */
export async function loadLessons(tx: Tx, pipelineIds: string[]): Promise<TaughtLesson[]> {
  const rows = await inChunks(pipelineIds, (ids) =>
    query<Stored>(
      tx,
      sql`SELECT "pipelineId", "work", "step", "item", "ends", MIN("items") AS "items", MIN("at") AS "at" FROM "LoggedLink"
          WHERE ${isIn(sql`"pipelineId"`, ids)} GROUP BY "pipelineId", "work", "step", "item", "ends"`,
    ),
  );
  // The databases sort text differently.
  const keyOf = ({ work, step, item, ends }: Stored) => [step, item, ends, work].join('\n');
  return rows
    .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
    .map(({ ends, at, items, ...row }) => ({
      ...row,
      ...(JSON.parse(ends) as Pick<TaughtLesson, 'target' | 'inputs'>),
      items: Number(items),
      at: new Date(at),
    }));
}

/** Replaces what some runs teach, and marks the later runs that this bears on. Says since when, by pipeline. */
export async function storeLessons(
  tx: Tx,
  runIds: string[],
  lessons: (TaughtLesson & { runId: string })[],
  origin: Origin,
): Promise<Map<string, Date>> {
  const changedSince = new Map<string, Date>();
  const after = lessons.map(({ target, inputs, ...row }) => ({
    ...row,
    ends: JSON.stringify({ target, inputs }),
  }));
  const before = await loadRowsWith(tx, 'LoggedLink', 'runId', runIds);
  if (!before.length && !after.length) return changedSince;
  const pipelineIds = [...before, ...after].map(({ pipelineId }) => pipelineId);
  const known = await loadLessons(tx, pipelineIds);
  await deleteWith(tx, 'LoggedLink', 'runId', runIds);
  await upsert(
    tx,
    'LoggedLink',
    after.map((row) => ({ ...row, key: hashOf(row.runId, row.step, row.item, row.ends) })),
    { key: ['key'] },
  );
  const changed = xorBy(known, await loadLessons(tx, pipelineIds), (lesson) => JSON.stringify(lesson));
  for (const [pipelineId, own] of groupInto(changed, (lesson) => lesson.pipelineId)) {
    const since = own.map(({ at }) => at).reduce((a, b) => (a < b ? a : b));
    const later = sql`SELECT "id" AS "key" FROM "JudgedRun" WHERE "pipelineId" = ${pipelineId} AND "startedAt" > ${since}`;
    changedSince.set(pipelineId, since);
    await markFound(tx, 'run', later, origin);
  }
  return changedSince;
}
