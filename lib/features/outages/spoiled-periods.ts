import { maxBy, minBy, uniq } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { loadAssets } from '@/lib/features/assets/states';
import { OVERDUE_RUN } from '@/lib/rules/assets/loads';
import { FOREVER, type Period } from '@/lib/rules/assets/periods';
import { type View, getWholeView } from '@/lib/view/view';
import { type Member, addHiddenMembers } from './members';

/** Follows some failures downstream, as far as they spoiled anything. */
export async function loadPeriods(view: View, members: Member[]): Promise<Period[]> {
  // The way from a failure to a team's data may lead through other workspaces.
  if (view.limit) return loadPeriods(await getWholeView(view), await addHiddenMembers(view, members));
  const ids = new Set(members.map(({ id }) => id));
  const isOurs = ({ occurrenceIds }: Period) => occurrenceIds.some((id) => ids.has(id));
  const parents = await loadRowsWith(view, 'RunCause', 'occurrenceId', ids);
  const runIds = [
    ...members.map(({ id, runId }) => runId || OVERDUE_RUN + id),
    ...parents.map(({ runId }) => runId),
  ];
  const asked = new Set<string>();
  function loadOfRuns(wanted: string[]) {
    const unasked = wanted.filter((id) => !asked.has(id));
    unasked.forEach((id) => asked.add(id));
    return inChunks(unasked, (some) =>
      query<Period>(
        view,
        sql`SELECT * FROM "AssetPeriod" WHERE ${isIn(sql`"runId"`, some)} AND "state" <> 'gaps'`,
      ),
    );
  }
  const periods = new Map<string, Period>();
  const [seenRuns, seenAssets] = [new Set<string>(), new Set<string>()];

  for (let found = await loadOfRuns(runIds); ;) {
    const ours = found.filter(isOurs);
    const since = minBy(ours, ({ from }) => from.getTime())?.from;
    if (!since) return [...periods.values()];
    ours.forEach((period) => periods.set(period.assetId + period.from.getTime(), period));
    const assetIds = ours.map(({ assetId }) => assetId).filter((id) => !seenAssets.has(id));
    const ownRuns = ours.map(({ runId }) => runId).filter((id) => id && !seenRuns.has(id));
    assetIds.forEach((id) => seenAssets.add(id));
    ownRuns.forEach((id) => seenRuns.add(id));
    const readers = (await loadRowsWith(view, 'AssetEdge', 'fromId', assetIds)).map(({ toId }) => toId);
    const callers = (await loadRowsWith(view, 'JudgedRun', 'id', ownRuns)).flatMap(
      ({ parentRunId }) => parentRunId ?? [],
    );
    found = [
      ...(await loadOfRuns([...ownRuns, ...callers])),
      ...(await inChunks(readers, (some) =>
        query<Period>(
          view,
          sql`SELECT * FROM "AssetPeriod" WHERE ${isIn(sql`"assetId"`, some)} AND "until" > ${since} AND "state" <> 'gaps'`,
        ),
      )),
    ];
  }
}

async function describeSpoiledAssets(view: View, spoiling: Period[]) {
  const byAsset = groupInto(spoiling, ({ assetId }) => assetId);
  const assets = await loadAssets(view, byAsset.keys());
  return [...byAsset]
    .flatMap(([id, periods]) => {
      const [asset, first, last] = [
        assets.get(id),
        minBy(periods, ({ from }) => +from),
        maxBy(periods, ({ until }) => +until),
      ];
      if (!asset || !first || !last) return [];
      const { name, kind, store, follows } = asset;
      return {
        id,
        name,
        kind,
        store,
        follows,
        state: last.state,
        from: first.from,
        until: last.until < FOREVER ? last.until : null,
      };
    })
    .sort((a, b) => a.from.getTime() - b.from.getTime() || a.name.localeCompare(b.name, 'en'));
}

/** Each asset that some failures spoiled: from when, and until when if that has ended. */
export const listSpoiledAssets = async (view: View, members: Member[]) =>
  describeSpoiledAssets(view, await loadPeriods(view, members));

export type SpoiledAsset = Awaited<ReturnType<typeof listSpoiledAssets>>[number];

/** The end of the last run that put right a load made from stale input. */
async function findLastReloadEnd(view: View, periods: Period[]): Promise<Date | null> {
  if (!periods.some(({ state }) => state === 'stale-input')) return null;
  const ended = (await describeSpoiledAssets(view, periods)).filter(
    ({ state, follows, until }) => state === 'stale-input' && !follows && until,
  );
  const last = maxBy(ended, ({ until }) => Number(until));
  if (!last?.until) return null;
  const [run] = await query<{ endedAt: Date | null }>(
    view,
    sql`SELECT r."endedAt" FROM "Load" l CROSS JOIN "JudgedRun" r
        WHERE l."assetId" = ${last.id} AND l."at" = ${last.until} AND l."outcome" = 'succeeded' AND r."id" = l."runId"`,
  );
  return run?.endedAt ?? last.until;
}

/** Follows many failures downstream at once, and gives the end of the last reload for any part of them. */
export async function createReloadEndFinder(view: View, all: Member[]) {
  const causes = (await loadPeriods(view, all)).flatMap((period) =>
    period.occurrenceIds.map((id) => ({ id, period })),
  );
  const causedBy = groupInto(causes, ({ id }) => id);
  return (members: Member[]) =>
    findLastReloadEnd(
      view,
      uniq(members.flatMap(({ id }) => causedBy.get(id) ?? []).map(({ period }) => period)),
    );
}
