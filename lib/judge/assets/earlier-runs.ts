import { memoize } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { DAY } from '@/lib/base/days';
import { type Row, type Sql, type Tx, empty, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { type StoredLoad, joinLinks } from '@/lib/store/loaders/asset-links';

export type KnownRun = Pick<Row.JudgedRun, 'id' | 'topStartedAt' | 'endedAt' | 'work' | 'definitionHash'>;

/** Longer than a month, so that a monthly pipeline has a run to go by. */
const LOOK_BACK = 62 * DAY;

/** A load, and the step of the run in question under which it was made. */
export type LoadUnder = StoredLoad & { under: string };

type Child = Pick<Row.JudgedRun, 'id' | 'parentRunId' | 'callerStep'>;

async function loadDescendants(tx: Tx, runIds: string[]) {
  const [seen, found] = [new Set(runIds), [] as Child[]];
  for (let frontier = [...seen]; frontier.length;) {
    const children = await inChunks(frontier, (ids) =>
      query<Child>(
        tx,
        sql`SELECT "id", "parentRunId", "callerStep" FROM "JudgedRun" WHERE ${isIn(sql`"parentRunId"`, ids)}`,
      ),
    );
    frontier = children.flatMap(({ id }) => (seen.has(id) ? [] : id));
    for (const child of children) found.push(child);
    for (const id of frontier) seen.add(id);
  }
  return { ids: seen, childrenOf: groupInto(found, ({ parentRunId }) => parentRunId) };
}

/** Gives, for any of these runs, what its rows and those of all its descendants name. */
export async function createLoadLister(tx: Tx, runIds: string[]): Promise<(runId: string) => LoadUnder[]> {
  const { ids, childrenOf } = await loadDescendants(tx, runIds);
  const rows = (await loadRowsWith(tx, 'Load', 'runId', ids)).filter(({ inferredFor }) => !inferredFor);
  const loadsOf = groupInto(await joinLinks(tx, rows), ({ runId }) => runId);
  return (runId) => {
    const callers = new Map<string, string | null>([[runId, null]]);
    for (const [parentId, under] of callers)
      for (const { id, callerStep } of childrenOf.get(parentId) ?? [])
        if (!callers.has(id)) callers.set(id, under ?? callerStep ?? '');
    return [...callers]
      .flatMap(([id, under]) =>
        (loadsOf.get(id) ?? []).map((load) => ({ ...load, under: under ?? load.link.step })),
      )
      .sort((a, b) => (a.link.id + a.runId < b.link.id + b.runId ? -1 : 1));
  };
}

/** Finds a pipeline's latest green, whole first try before a time, which must not be earlier than `from`. */
export async function createEarlierRunFinder(tx: Tx, pipelineId: string, from: Date) {
  const select = (condition: Sql, limit: Sql) =>
    query<KnownRun>(
      tx,
      sql`SELECT "id", "topStartedAt", "endedAt", "work", "definitionHash" FROM "JudgedRun"
          WHERE "pipelineId" = ${pipelineId} AND ${condition} AND "state" = 'succeeded' AND "complete" AND "groupId" = "id"
          ORDER BY "topStartedAt" DESC, "id" DESC ${limit}`,
    );
  const recent = await select(sql`"topStartedAt" >= ${from}`, empty);
  const before = sql`"topStartedAt" < ${from} AND "topStartedAt" > ${new Date(from.getTime() - LOOK_BACK)}`;
  const listCandidates = memoize(async (work: string) => [
    ...recent.filter((run) => !work || run.work === work),
    ...(await select(work ? sql`"work" = ${work} AND ${before}` : before, sql`LIMIT 1`)),
  ]);
  return async (time: Date, work: string) => {
    const found = (await listCandidates(work)).find(({ topStartedAt }) => topStartedAt < time);
    return found && time.getTime() - found.topStartedAt.getTime() < LOOK_BACK ? found : undefined;
  };
}
