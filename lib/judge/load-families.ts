import { groupInto, indexBy } from '@/lib/base/collections';
import { type Reader, sql } from '@/lib/db';
import { inChunks, isIn, query, loadRowsWith } from '@/lib/db/query';
import { pickDefinition } from '@/lib/rules/diagnosis/definition-at';
import { getRunStart } from '@/lib/rules/diagnosis/diagnose-run';
import type { RunFacts } from '@/lib/rules/diagnosis/types';
import type { Attempt, ListingPart, Run, Service } from '@/lib/rules/facts/facts';
import { loadCatalogs } from '@/lib/store/loaders/catalogs';
import { loadDefinitionVersions } from '@/lib/store/loaders/definitions';
import { loadPrunedSteps } from '@/lib/store/loaders/pruned-steps';
import { loadLogEntries } from '@/lib/store/loaders/log-entries';
import { loadUnwatchedCalls } from '@/lib/store/loaders/unwatched-calls';
import { findPossibleRelatives } from '@/lib/store/facts/call-leads';

export interface PlacedRun extends RunFacts {
  pipelineId: string;
  itemId: string;
  definitionHash: string | null;
  /** It holds even where `log` has been cut down. */
  inLog: boolean;
}

/** Some runs that could not be judged in full are judged without their activity runs and their definitions. */
export interface SetAside {
  reason: string;
  /** Else all of them. */
  only?: Set<string>;
  /** Even their own messages could not be judged. */
  isWordless?: boolean;
}

/** The given runs with all their parents, children and siblings, seen or not, and those that were when last judged. */
export async function addRelatives(db: Reader, runIds: string[]): Promise<string[]> {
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
    const found = new Set([...relatives.map(({ id }) => id), ...(await findPossibleRelatives(db, frontier))]);
    frontier = [...found].filter((id) => !family.has(id));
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

const byPipeline = <T extends { pipelineId: string }>(rows: T[]) =>
  groupInto(rows, ({ pipelineId }) => pipelineId);

/** Enough to show that a run which is set aside had failures. */
const ENTRIES_WHEN_ASIDE = 20;

async function cutDown(db: Reader, facts: PlacedRun, { reason, isWordless }: SetAside): Promise<PlacedRun> {
  const { id, run } = facts;
  const [first] = run
    ? []
    : await query<{ startedAt: Date }>(
        db,
        sql`SELECT "startedAt" FROM "Attempt" WHERE "runId" = ${id} ORDER BY "startedAt" LIMIT 1`,
      );
  const log = facts.log.filter(({ failure }) => failure).slice(0, ENTRIES_WHEN_ASIDE);
  return {
    ...facts,
    ...{ wiring: null, laterWiring: undefined, definitionHash: null, definitionSeenAt: null },
    run: run && isWordless ? { ...run, message: '' } : run,
    log: isWordless ? log.map((entry) => ({ ...entry, message: '', item: '', destination: '' })) : log,
    setAside: { reason, firstRowAt: first?.startedAt },
  };
}

/** `familyIds` must hold every relative of each run. */
export async function loadFamilies(db: Reader, familyIds: string[], aside?: SetAside): Promise<PlacedRun[]> {
  const isAside = (runId: string) => !!aside && (aside.only?.has(runId) ?? true);
  const places = await inChunks(familyIds, (ids) =>
    query<{ runId: string; pipelineId: string; service: Service; itemId: string }>(
      db,
      sql`SELECT r."runId", a."pipelineId", m."service", m."itemId" FROM "RunMention" r
          JOIN "Mention" m ON m."key" = r."mentionKey" JOIN "PipelineAlias" a ON a."mentionKey" = r."mentionKey"
          WHERE ${isIn(sql`r."runId"`, ids)}`,
    ),
  );
  const ids = places.map(({ runId }) => runId);
  const pipelineIds = places.map(({ pipelineId }) => pipelineId);
  const inFull = places.filter(({ runId }) => !isAside(runId));

  const runs = indexBy((await loadRowsWith(db, 'Run', 'id', ids)) as Run[], ({ id }) => id);
  const attempts = groupInto(
    await loadAttempts(
      db,
      inFull.map(({ runId }) => runId),
    ),
    ({ runId }) => runId,
  );
  const listed = indexBy(await loadRowsWith(db, 'FullListing', 'runId', ids), ({ runId }) => runId);
  const log = groupInto(await loadLogEntries(db, ids), ({ runId }) => runId);
  const parts = groupInto(
    (await loadRowsWith(db, 'ListingPart', 'runId', ids)) as ListingPart[],
    ({ runId }) => runId,
  );
  const limits = byPipeline(await loadRowsWith(db, 'ObservedLimit', 'pipelineId', pipelineIds));
  const debuts = byPipeline(await loadRowsWith(db, 'StepDebut', 'pipelineId', pipelineIds));
  const unwatched = byPipeline(await loadUnwatchedCalls(db, pipelineIds));
  const homes = indexBy(await loadRowsWith(db, 'Pipeline', 'id', pipelineIds), ({ id }) => id);
  const pruned = await loadPrunedSteps(db, ids);
  const catalogs = await loadCatalogs(db, pipelineIds);
  const versions = await loadDefinitionVersions(
    db,
    inFull.map(({ pipelineId }) => pipelineId),
  );

  const placed = places.map(({ runId: id, ...place }): PlacedRun => {
    const seen = { run: runs.get(id) ?? null, attempts: attempts.get(id) ?? [], log: log.get(id) ?? [] };
    const steps = new Set([...seen.attempts, ...(pruned.get(id)?.steps ?? [])].map(({ step }) => step));
    const [known, startedAt] = [versions.get(place.pipelineId) ?? [], getRunStart(seen)];
    const definition = pickDefinition(known, startedAt, [...steps]);
    return {
      id,
      ...place,
      ...seen,
      inLog: log.has(id),
      home: homes.get(place.pipelineId),
      fullListing: listed.has(id),
      listingParts: parts.get(id) ?? [],
      pruned: pruned.get(id)?.steps,
      doubtsWhenPruned: pruned.get(id)?.doubts,
      definitionSeenAt: definition?.seenAt ?? null,
      stepDebuts: new Map(debuts.get(place.pipelineId)?.map(({ step, at }) => [step, at])),
      unwatchedCalls: new Set(unwatched.get(place.pipelineId)?.map(({ step }) => step)),
      wiring: definition?.wiring ?? null,
      laterWiring: known.find(({ seenAt }) => seenAt > startedAt)?.wiring,
      catalog: catalogs(place.pipelineId, getRunStart(seen)),
      definitionHash: definition?.hash ?? null,
      observedLimits: new Map(limits.get(place.pipelineId)?.map(({ step, limitMs }) => [step, limitMs])),
    };
  });
  for (const [at, facts] of placed.entries())
    if (aside && isAside(facts.id)) placed[at] = await cutDown(db, facts, aside);
  return placed;
}
