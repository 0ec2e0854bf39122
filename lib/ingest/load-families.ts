import { groupInto, indexBy } from '@/lib/collections';
import { type Reader, sql } from '@/lib/db';
import { inChunks, isIn, query, rowsWith } from '@/lib/db/query';
import { definitionAt } from '@/lib/diagnosis/definition-at';
import { startOf } from '@/lib/diagnosis/diagnose-run';
import type { RunFacts } from '@/lib/diagnosis/types';
import type { Attempt, Run, Service } from '@/lib/formats/facts';
import { loadDefinitionVersions } from '@/lib/pipelines/definitions';
import { loadPrunedSteps } from '@/lib/retention/pruned-steps';
import { loadLogEntries } from '@/lib/runs/log-entries';

export interface PlacedRun extends RunFacts {
  pipelineId: string;
  itemId: string;
  definitionHash: string | null;
}

/** The given runs with all their parents, children and siblings, seen or not, and those that were when last judged. */
async function withRelatives(db: Reader, runIds: string[]): Promise<string[]> {
  const family = new Set(runIds);
  for (let frontier = runIds; frontier.length;) {
    const relatives = await inChunks(frontier, (ids) =>
      query<{ id: string }>(
        db,
        sql`SELECT "parentRunId" AS "id" FROM "Run" WHERE ${isIn(sql`"id"`, ids)} AND COALESCE("parentRunId", '') <> ''
            UNION SELECT "id" FROM "Run" WHERE ${isIn(sql`"parentRunId"`, ids)}
            UNION SELECT "childRunId" FROM "Attempt" WHERE ${isIn(sql`"runId"`, ids)} AND COALESCE("childRunId", '') <> ''
            UNION SELECT "runId" FROM "Attempt" WHERE ${isIn(sql`"childRunId"`, ids)}
            UNION SELECT "parentRunId" FROM "JudgedRun" WHERE ${isIn(sql`"id"`, ids)} AND COALESCE("parentRunId", '') <> ''
            UNION SELECT "id" FROM "JudgedRun" WHERE ${isIn(sql`"parentRunId"`, ids)}`,
      ),
    );
    frontier = relatives.map(({ id }) => id).filter((id) => !family.has(id));
    frontier.forEach((id) => family.add(id));
  }
  return [...family];
}

const loadAttempts = (db: Reader, runIds: string[]) =>
  inChunks(runIds, (ids) =>
    query<Attempt>(
      db,
      sql`SELECT "runId", "id", "step", "type", "status", "iteration", "retry", "startedAt", "endedAt", "durationMs",
            "errorCode", "message", "failureType", "childRunId", "details" FROM "Attempt" WHERE ${isIn(sql`"runId"`, ids)}`,
    ),
  );

export async function loadFamilies(db: Reader, runIds: string[]): Promise<PlacedRun[]> {
  const places = await inChunks(await withRelatives(db, runIds), (ids) =>
    query<{ runId: string; pipelineId: string; service: Service; itemId: string }>(
      db,
      sql`SELECT r."runId", a."pipelineId", m."service", m."itemId" FROM "RunMention" r
          JOIN "Mention" m ON m."key" = r."mentionKey" JOIN "PipelineAlias" a ON a."mentionKey" = r."mentionKey"
          WHERE ${isIn(sql`r."runId"`, ids)}`,
    ),
  );
  const ids = places.map(({ runId }) => runId);
  const pipelineIds = places.map(({ pipelineId }) => pipelineId);

  const runs = indexBy((await rowsWith(db, 'Run', 'id', ids)) as Run[], ({ id }) => id);
  const attempts = groupInto(await loadAttempts(db, ids), ({ runId }) => runId);
  const listed = indexBy(await rowsWith(db, 'FullListing', 'runId', ids), ({ runId }) => runId);
  const log = groupInto(await loadLogEntries(db, ids), ({ runId }) => runId);
  const limits = groupInto(
    await rowsWith(db, 'ObservedLimit', 'pipelineId', pipelineIds),
    ({ pipelineId }) => pipelineId,
  );
  const pruned = await loadPrunedSteps(db, ids);
  const versions = await loadDefinitionVersions(db, pipelineIds);

  return places.map(({ runId: id, ...place }) => {
    const seen = { run: runs.get(id) ?? null, attempts: attempts.get(id) ?? [], log: log.get(id) ?? [] };
    const steps = new Set([...seen.attempts, ...(pruned.get(id) ?? [])].map(({ step }) => step));
    const definition = definitionAt(versions.get(place.pipelineId) ?? [], startOf(seen), [...steps]);
    return {
      id,
      ...place,
      ...seen,
      fullListing: listed.has(id),
      pruned: pruned.get(id),
      wiring: definition?.wiring ?? null,
      definitionHash: definition?.hash ?? null,
      observedLimits: new Map(limits.get(place.pipelineId)?.map(({ step, limitMs }) => [step, limitMs])),
    };
  });
}
