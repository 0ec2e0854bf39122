import { type Tx, sql } from '@/lib/db';
import { inChunks, isIn, loadAllRows } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { type SeenReference, resolvePipelines } from '@/lib/rules/diagnosis/identity';
import { makePipelineReference } from '@/lib/rules/facts/pipeline-references';
import { loadDeclaredLinks } from '@/lib/store/loaders/asset-links';
import { markLineage } from '@/lib/store/queues/asset-marks';
import { EVERY_KEY, type Origin, markFound, markPending } from '@/lib/store/queues/pending';

/** Decides again which pipeline each reference means, and marks the runs of any pipeline that changed. */
export async function judgeIdentity(tx: Tx, origin: Origin): Promise<void> {
  const references = (await loadAllRows(tx, 'Mention')) as SeenReference[];
  const logged = (await loadAllRows(tx, 'LoggedName')).map(({ itemId, name, seenAt }) => ({
    ...makePipelineReference('log', { itemId, name }),
    key: `${itemId}/${name}`,
    seenAt,
  }));
  const resolved = resolvePipelines([...references, ...logged]);
  const before = new Map(
    (await loadAllRows(tx, 'PipelineAlias')).map(({ mentionKey, pipelineId }) => [mentionKey, pipelineId]),
  );
  const moved = references.flatMap(({ key, source }) => {
    const [from, to] = [before.get(key), resolved.get(key)?.id];
    return to && to !== from ? [{ key, source, from, to }] : [];
  });

  const pipelines = [...new Set(resolved.values())];
  const stored = new Map((await loadAllRows(tx, 'Pipeline')).map((row) => [row.id, row]));
  // An asset whose server is not known is named by its workspace, and a job's step by its kind.
  const changed = pipelines
    .filter(({ id, workspace, kind }) => {
      const was = stored.get(id);
      return was && (was.workspace !== workspace || was.kind !== kind);
    })
    .map(({ id }) => id);
  // A runbook may be for pipelines of some name.
  if (pipelines.some(({ id, name }) => (stored.get(id)?.name ?? name) !== name))
    await markPending(tx, 'match', [EVERY_KEY], origin);
  await upsert(
    tx,
    'Pipeline',
    pipelines.map((pipeline) => ({ ...pipeline, mergedIntoId: null })),
    { key: ['id'] },
  );
  await upsert(
    tx,
    'PipelineAlias',
    moved.map(({ key, to }) => ({ mentionKey: key, pipelineId: to })),
    { key: ['mentionKey'] },
  );
  for (const { from, to } of moved) {
    if (from && !pipelines.some(({ id }) => id === from))
      await tx.client.pipeline.updateMany({
        where: { OR: [{ id: from }, { mergedIntoId: from }] },
        data: { mergedIntoId: to },
      });
  }

  // Old runs are only seen in a new light here, which is never live news.
  const quietly = origin === 'live' ? 'backfill' : origin;
  await inChunks(
    moved.map(({ key }) => key),
    (keys) =>
      markFound(
        tx,
        'run',
        sql`SELECT "runId" AS "key" FROM "RunMention" WHERE ${isIn(sql`"mentionKey"`, keys)}`,
        quietly,
      ),
  );
  const redefined = moved
    .filter(({ source }) => source === 'definition')
    .flatMap(({ from, to }) => (from ? [from, to] : [to]));
  const fed = moved.some(({ from }) => from)
    ? (await loadDeclaredLinks(tx)).filter(({ asset }) =>
        moved.some(({ from, to }) => from && to === asset?.host),
      )
    : [];
  await markLineage(tx, quietly);
  await inChunks([...redefined, ...changed, ...fed.map(({ pipelineId }) => pipelineId)], (ids) =>
    markFound(
      tx,
      'run',
      sql`SELECT "id" AS "key" FROM "JudgedRun" WHERE ${isIn(sql`"pipelineId"`, ids)}`,
      quietly,
    ),
  );
}
