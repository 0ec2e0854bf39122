import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { onBothDatabases } from '@/test/databases';
import { load, runOf } from '@/test/estate';
import { file } from '@/test/wire';

const corpus = process.env.CORPUS_DIR;

// Read here without the product's own parser, so that a record which it skips is missed.
function samples() {
  const folder = join(corpus, 'runs');
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.json'))
    .map((path) => {
      const text = readFileSync(join(folder, path), 'utf8');
      const body = JSON.parse(text);
      const records = [body.value ?? body].flat();
      const runIds = records.flatMap((record) => record.runId ?? (record.jobType ? record.id : []));
      return { path, text, runIds, activities: records.filter((record) => record.activityRunId) };
    })
    .filter(({ runIds, activities }) => runIds.length || activities.length);
}

describe.skipIf(!corpus)('public samples', () =>
  onBothDatabases('runs', (db) => {
    test('every pipeline run, job instance and activity run imports and has a verdict', async () => {
      const found = samples();
      expect(found.length).toBeGreaterThan(30);
      await load(db, ...found.map(({ path, text }) => file(text, path)));
      for (const { path, runIds, activities } of found) {
        for (const id of runIds) expect((await runOf(db, id))?.status, path).toBeTruthy();
        for (const { pipelineRunId, activityName } of activities)
          expect(
            await db.client.attempt.count({
              where: { runId: pipelineRunId.toLowerCase(), step: activityName },
            }),
            path,
          ).toBeGreaterThan(0);
      }
    });
  }),
);
