// What judging could not do, and what therefore cannot be believed.
import { uniq, uniqBy } from 'es-toolkit';
import { type Reader, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { getPipelineAssetId } from '@/lib/rules/assets/names';
import { type PendingKind, getKeyName } from '@/lib/store/queues/pending';
import { type SetAsideWork, loadSetAside } from '@/lib/store/queues/set-aside';
import type { Scope } from '@/lib/view/scope';
import { type View, getPipelineFields, perView } from '@/lib/view/view';
import type { BlindSpot } from './blind-spots';

interface Work {
  /** Follows "Failpath could not". */
  words: string;
  /** No asset's state hangs on it. */
  sparesAssets?: true;
}

const INCIDENTS: Work = { words: 'update an incident', sparesAssets: true };
const IDENTITIES: Work = { words: 'tell which pipelines new runs belong to' };

const WORK: Record<PendingKind, Work> = {
  identity: IDENTITIES,
  run: IDENTITIES,
  entry: IDENTITIES,
  redaction: { words: 'check stored text for secrets again', sparesAssets: true },
  log: { words: 'read a row of the failure log' },
  incident: INCIDENTS,
  acceptance: INCIDENTS,
  closing: INCIDENTS,
  standing: INCIDENTS,
  match: { words: 'find the runbook of a failure', sparesAssets: true },
  day: { words: "add up a day's runs" },
  total: { words: "add up a day's runs", sparesAssets: true },
  pipeline: { words: 'work out the usual durations and time limits' },
  outcome: { words: 'look for cancelled runs and empty loads' },
  due: { words: 'look for overdue runs' },
  running: { words: 'look for stuck runs', sparesAssets: true },
  outage: { words: 'group failures into an outage', sparesAssets: true },
  load: { words: 'work out which loads were missed' },
  report: { words: 'read the loads of an OpenLineage run' },
  lineage: { words: 'work out which data is made from which' },
  asset: { words: 'work out the state of' },
};

const listWork = perView((view: View) => loadSetAside(view));

async function describeWork(view: View, { kind, key, pipelineId, reason }: SetAsideWork): Promise<string> {
  const [asset] = await loadRowsWith(view, 'Asset', 'id', kind === 'asset' ? [getKeyName(key)] : []);
  const name = asset?.kind === 'pipeline' ? getPipelineFields(view, asset.host).pipeline : asset?.name;
  const what = kind === 'asset' ? ` ${name ?? 'some data'}` : '';
  const where = pipelineId && ` for ${getPipelineFields(view, pipelineId).pipeline}`;
  // An error can quote any workspace that the work covered.
  const why = view.limit && !view.pipelines.has(pipelineId) ? 'An admin can see why.' : reason;
  return `Failpath could not ${WORK[kind].words}${what}${where}. ${why}${/[.!?]$/.test(why) ? '' : '.'}`;
}

/** Some ids, and all that can be reached from them. */
async function spread(ids: string[], findNext: (some: string[]) => Promise<{ id: string }[]>) {
  const reached = new Set(ids);
  for (let level = ids; level.length;) {
    level = (await inChunks(level, findNext)).flatMap(({ id }) => (reached.has(id) ? [] : id));
    for (const id of level) reached.add(id);
  }
  return reached;
}

const RELATIONS = { called: sql`o."parentRunId" = r."id"`, callers: sql`o."id" = r."parentRunId"` };

/** Some pipelines, with all that they have called or that have called them, however indirectly. */
const addRelated = (db: Reader, pipelineIds: string[], relation: keyof typeof RELATIONS) =>
  spread(pipelineIds, (ids) =>
    query(
      db,
      sql`SELECT DISTINCT o."pipelineId" AS "id" FROM "JudgedRun" r CROSS JOIN "JudgedRun" o
          WHERE ${isIn(sql`r."pipelineId"`, ids)} AND ${RELATIONS[relation]}`,
    ),
  );

/** A run that a child stopped has no incident of its own, so the child's counts for it. */
async function listBearingWork(view: View, { pipelineIds }: Pick<Scope, 'pipelineIds'>) {
  const isInScope = (id: string) =>
    !id || (pipelineIds?.includes(id) ?? (!view.limit || view.pipelines.has(id)));
  const [db, all] = [view.limit?.whole ?? view, await listWork(view)];
  const outside = all.flatMap(({ pipelineId }) => (isInScope(pipelineId) ? [] : pipelineId));
  const callers = [...(await addRelated(db, outside, 'callers'))].filter(isInScope);
  const called = await addRelated(db, callers, 'called');
  return all.filter(
    ({ kind, pipelineId }) => !WORK[kind].sparesAssets || isInScope(pipelineId) || called.has(pipelineId),
  );
}

const MOST_DESCRIBED = 20;

/** One for each thing that could not be judged. A failure to judge one pipeline's incidents leaves the others known. */
export async function findSetAside(view: View, scope: Pick<Scope, 'pipelineIds'>) {
  const found = uniqBy(
    await listBearingWork(view, scope),
    ({ kind, key, pipelineId }) => WORK[kind].words + (kind === 'asset' ? getKeyName(key) : pipelineId),
  );
  const texts = [];
  for (const work of found.slice(0, MOST_DESCRIBED)) texts.push(await describeWork(view, work));
  return uniq(texts).map((text): BlindSpot => ({
    kind: 'not-judged',
    text,
    remedy: 'Failpath tries again by itself. If this stays, report it with the error from the log.',
    path: '/',
  }));
}

/** A pipeline's missed loads include those of the pipelines that it calls. */
async function listLoadedBy(db: Reader, pipelineIds: string[]): Promise<string[]> {
  const called = await addRelated(db, pipelineIds, 'called');
  return (await loadRowsWith(db, 'AssetLink', 'pipelineId', called)).map(({ assetId }) => assetId);
}

/** What is made from some assets. A pipeline's own asset has no edge, but is spoiled by what it and its children load. */
async function listHangingOn(db: Reader, assetIds: string[]): Promise<{ id: string }[]> {
  const readers = await loadRowsWith(db, 'AssetEdge', 'fromId', assetIds);
  const writers = await query<{ id: string }>(
    db,
    sql`SELECT DISTINCT "pipelineId" AS "id" FROM "AssetLink" WHERE ${isIn(sql`"assetId"`, assetIds)} AND "pipelineId" <> ''`,
  );
  const callers = await addRelated(
    db,
    writers.map(({ id }) => id),
    'callers',
  );
  return [...readers.map(({ toId }) => toId), ...[...callers].map(getPipelineAssetId)].map((id) => ({ id }));
}

/** Gives the test of whether an asset's stored state hangs on work that is set aside. */
export const createUnjudgedTest = perView(async (view: View): Promise<(assetId: string) => boolean> => {
  const db = view.limit?.whole ?? view;
  const bearing = (await listWork(view)).filter(({ kind }) => !WORK[kind].sparesAssets);
  if (bearing.some(({ kind, pipelineId }) => kind !== 'asset' && !pipelineId)) return () => true;
  const own = bearing.flatMap(({ kind, key }) => (kind === 'asset' ? getKeyName(key) : []));
  const loaded = await listLoadedBy(
    db,
    bearing.flatMap(({ pipelineId }) => pipelineId || []),
  );
  const unjudged = await spread([...own, ...loaded], (ids) => listHangingOn(db, ids));
  return (assetId) => unjudged.has(assetId);
});
