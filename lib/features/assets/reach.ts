import { uniq, uniqBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Row, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { OVERDUE_RUN } from '@/lib/rules/assets/loads';
import { FOREVER } from '@/lib/rules/assets/periods';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import { type View, getPipelineFields, getWholeView, perView } from '@/lib/view/view';
import { loadLineage, walkLineage } from './lineage';
import { type ReachedAsset, listReached, loadAssets, loadSpoiledAssets } from './states';
import { loadWorkingSteps } from './working-steps';

/** What some failures do to the data now. Each list is worst first. A `pipeline` asset stands for all that one loads. */
export interface Reach {
  /** Behind, stale or suspect because of them. */
  spoiled: ReachedAsset[];
  /** Loaded again since, but still without the loads that they made it miss. */
  missing: ReachedAsset[];
  /** Downstream of what they spoiled, and not yet loaded from it. */
  atRisk: ReachedAsset[];
  /** The steps that they stopped and that are not linked, so that more may be stale. No step means the whole pipeline. */
  unlinked: (ReturnType<typeof getPipelineFields> & { step: string })[];
  /** They also reach data outside the view's limit to workspaces. */
  goesElsewhere: boolean;
}

/** `sampleIds` may name just one occurrence of each kind for each step and run, which saves reading a loop's thousands. */
type Failures = { incidentIds: number[] } | { occurrenceIds: string[]; sampleIds?: string[] };

/** The assets that are spoiled now, by each occurrence that they come down to. */
const loadSpoiledByOccurrence = perView(async (view: View) => {
  const pairs = [...(await loadSpoiledAssets(view)).values()].flatMap(({ id, occurrenceIds }) =>
    occurrenceIds.map((occurrenceId) => ({ id, occurrenceId })),
  );
  return groupInto(pairs, ({ occurrenceId }) => occurrenceId);
});

const loadSpoiledByIncident = perView(async (view: View) => {
  const byOccurrence = await loadSpoiledByOccurrence(view);
  const causes = await inChunks(byOccurrence.keys(), (ids) =>
    query<{ id: string; incidentId: number }>(
      view,
      sql`SELECT "id", "incidentId" FROM "Occurrence" WHERE ${isIn(sql`"id"`, ids)}`,
    ),
  );
  const incidentIds = new Map(causes.map(({ id, incidentId }) => [id, incidentId]));
  return groupInto(
    [...byOccurrence.values()].flat(),
    ({ occurrenceId }) => incidentIds.get(occurrenceId) ?? 0,
  );
});

async function findSpoiled(view: View, failures: Failures) {
  if ('occurrenceIds' in failures) {
    const byOccurrence = await loadSpoiledByOccurrence(view);
    return failures.occurrenceIds.flatMap((id) => byOccurrence.get(id) ?? []);
  }
  const byIncident = await loadSpoiledByIncident(view);
  return failures.incidentIds.flatMap((id) => byIncident.get(id) ?? []);
}

/** A failure of one step, with a run that it is a cause of: its own, or a parent's. */
interface Place extends Pick<Row.Occurrence, 'runId' | 'step'> {
  pipelineId: string;
}

const OPEN_GAP = sql`p."state" || '' = 'gaps' AND p."until" >= ${FOREVER}`;

/** The assets that still lack a load which one of these failures made them miss. */
async function findMissingIds(view: View, failures: Failures): Promise<string[]> {
  const [column, keys] =
    'incidentIds' in failures
      ? [sql`o."incidentId"`, failures.incidentIds]
      : [sql`o."id"`, failures.sampleIds ?? failures.occurrenceIds];
  const found = await inChunks<string | number, { id: string; runId: string }>(keys, (some) =>
    query(
      view,
      sql`SELECT f.* FROM (
            SELECT o."id", c."runId" FROM "Occurrence" o CROSS JOIN "RunCause" c WHERE ${isIn(column, some)} AND c."occurrenceId" = o."id"
            UNION SELECT o."id", CASE WHEN o."runId" = '' THEN ${OVERDUE_RUN} || o."id" ELSE o."runId" END FROM "Occurrence" o
              WHERE ${isIn(column, some)} AND o."kind" IN ('overdue', 'cancelled')) f
          WHERE EXISTS (SELECT 1 FROM "AssetPeriod" p WHERE p."runId" = f."runId" AND ${OPEN_GAP})`,
    ),
  );
  const ours = new Set('incidentIds' in failures ? found.map(({ id }) => id) : failures.occurrenceIds);
  const gaps = await inChunks(
    found.map(({ runId }) => runId),
    (runIds) =>
      query<{ assetId: string; occurrenceIds: string[] }>(
        view,
        sql`SELECT p."assetId", p."occurrenceIds" FROM "AssetPeriod" p WHERE ${isIn(sql`p."runId"`, runIds)} AND ${OPEN_GAP}`,
      ),
  );
  return gaps.flatMap(({ assetId, occurrenceIds }) =>
    occurrenceIds.some((id) => ours.has(id)) ? assetId : [],
  );
}

/** Of an incident, its latest occurrence is looked at. A failure stops the steps of each run that it is a cause of. */
async function findUnlinked(view: View, failures: Failures): Promise<Reach['unlinked']> {
  const occurrenceIds =
    'incidentIds' in failures
      ? (await loadRowsWith(view, 'Incident', 'id', failures.incidentIds)).flatMap(
          (one) => one.latestId ?? [],
        )
      : (failures.sampleIds ?? failures.occurrenceIds);
  const places = await inChunks(occurrenceIds, (ids) =>
    query<Place>(
      view,
      sql`SELECT o."runId", o."step", i."pipelineId" FROM "Occurrence" o JOIN "Incident" i ON i."id" = o."incidentId" WHERE ${isIn(sql`o."id"`, ids)}
          UNION SELECT c."runId", ${NO_STEP}, r."pipelineId" FROM "Occurrence" o JOIN "RunCause" c ON c."occurrenceId" = o."id"
            JOIN "JudgedRun" r ON r."id" = c."runId" WHERE ${isIn(sql`o."id"`, ids)} AND c."runId" <> o."runId"
          ORDER BY 3, 2`,
    ),
  );
  const results = await loadRowsWith(
    view,
    'StepResult',
    'runId',
    places.map(({ runId }) => runId),
  );
  const done = new Set(
    results.flatMap(({ runId, step, outcome }) =>
      ['succeeded', 'retried', 'inactive'].includes(outcome) ? `${runId}/${step}` : [],
    ),
  );
  const working = await loadWorkingSteps(
    view,
    places.map(({ pipelineId }) => pipelineId),
  );
  const unlinked = places.flatMap(({ runId, step: failed, pipelineId }) => {
    const steps = working.get(pipelineId) ?? [];
    const stopped = steps.filter(
      ({ step, isLinked }) => !isLinked && (step === failed || !done.has(`${runId}/${step}`)),
    );
    const isUnknown = !stopped.length && failed !== NO_STEP && !steps.some(({ isLinked }) => isLinked);
    return (isUnknown || (!runId && !steps.length) ? [''] : stopped.map(({ step }) => step)).map((step) => ({
      ...getPipelineFields(view, pipelineId),
      step,
    }));
  });
  return uniqBy(unlinked, ({ pipelineId, step }) => `${pipelineId}/${step}`);
}

async function reachesHidden(view: View, failures: Failures): Promise<boolean> {
  if (!view.limit) return false;
  const { spoiled, missing, atRisk } = await loadReach(await getWholeView(view), failures);
  const ids = [...spoiled, ...missing, ...atRisk].flatMap(({ id, kind }) => (kind === 'pipeline' ? [] : id));
  return (await loadRowsWith(view, 'Asset', 'id', ids)).length < new Set(ids).size;
}

/** The one answer to "what do these failures leave stale?", for incidents, runs, alerts and outages. */
export async function loadReach(view: View, failures: Failures): Promise<Reach> {
  const spoiledIds = new Set((await findSpoiled(view, failures)).map(({ id }) => id));
  const missingIds = new Set((await findMissingIds(view, failures)).filter((id) => !spoiledIds.has(id)));
  const below = walkLineage(await loadLineage(view, 'downstream', [...spoiledIds]), [...spoiledIds]);
  const assets = await loadAssets(view, [...spoiledIds, ...missingIds, ...below]);
  return {
    spoiled: listReached(assets, spoiledIds),
    missing: listReached(assets, missingIds),
    atRisk: listReached(
      assets,
      below.filter((id) => !missingIds.has(id)),
    ),
    unlinked: await findUnlinked(view, failures),
    goesElsewhere: await reachesHidden(view, failures),
  };
}

/** How many reports, and how many other assets, are spoiled or at risk. */
export interface ReachSize {
  reports: number;
  others: number;
}

/** Gives the size of the reach of any of the spoiled assets. */
const loadMeasure = perView(async (view: View) => {
  const spoiledIds = [...(await loadSpoiledAssets(view)).keys()];
  const downstream = await loadLineage(view, 'downstream', spoiledIds);
  const apart = await query<{ id: string; kind: string }>(
    view,
    sql`SELECT "id", "kind" FROM "Asset" WHERE "kind" IN ('report', 'pipeline')`,
  );
  const kindOf = new Map(apart.map(({ id, kind }) => [id, kind]));
  return (spoiled: { id: string }[]): ReachSize => {
    const ids = uniq(spoiled.map(({ id }) => id));
    const kinds = [...ids, ...walkLineage(downstream, ids)].map((id) => kindOf.get(id));
    const reports = kinds.filter((kind) => kind === 'report').length;
    return { reports, others: kinds.filter((kind) => kind !== 'pipeline').length - reports };
  };
});

/** The size of the reach of every incident that has one, for lists. */
export const loadReachSizes = perView(async (view: View): Promise<Map<number, ReachSize>> => {
  const byIncident = await loadSpoiledByIncident(view);
  if (!byIncident.size) return new Map();
  const measure = await loadMeasure(view);
  return new Map([...byIncident].map(([incidentId, spoiled]) => [incidentId, measure(spoiled)]));
});

/** The same for some failures together, each asset counted once. */
export async function loadReachSize(view: View, occurrenceIds: string[]): Promise<ReachSize> {
  return (await loadMeasure(view))(await findSpoiled(view, { occurrenceIds }));
}
