import { maxBy, uniq } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import { type Row, sql } from '@/lib/db';
import { isOfOwnIncident, whole } from '@/lib/db/limit-statement';
import { allOf, inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import {
  type Failed,
  type SharedThing,
  findSharedThing,
  writeOutageTitle,
} from '@/lib/rules/outages/shared-thing';
import { type View, getWholeView, perView } from '@/lib/view/view';
import { HOLDS, findHolders } from './holders';
import { type Member, loadMembersOfOutages } from './members';
import { compareNewestFirst, loadOutlines } from './outlines';
import { buildPlan, findStaleLoads } from './plan';
import { createReloadEndFinder } from './spoiled-periods';

/** By outage, what its failures share, as the first of them that the view has names it. */
export async function loadThings(view: View, outages: Row.Outage[]) {
  const firsts = await inChunks(
    outages.map(({ id }) => id),
    (ids) =>
      query<Failed & { id: number }>(
        view,
        sql`SELECT g."id", f."kind", f."message", f."serviceCode", f."connection" FROM ${whole('Outage')} g CROSS JOIN "Occurrence" f
            WHERE ${isIn(sql`g."id"`, ids)} AND f."id" = (SELECT o."id" FROM ${whole('Occurrence')} o
              WHERE ${HOLDS} AND ${isOfOwnIncident(view, 'o')} ORDER BY o."failedAt", o."id" LIMIT 1)`,
      ),
  );
  return new Map(firsts.map((first) => [first.id, findSharedThing(first)]));
}

/** An outage as it stands now, without its plan, which is dearer. */
async function describeOutage(
  view: View,
  stored: Row.Outage,
  thing: SharedThing | null | undefined,
  members: Member[],
  findLastReloadEnd: (members: Member[]) => Promise<Date | null>,
) {
  const { id, firstAt, lastAt } = stored;
  if (!thing || !members.length) return null;
  const isOpen = members.some((member) => member.isOpen) || (await findStaleLoads(view, members)).length > 0;
  const ends = isOpen ? [] : [...members.map(({ closedAt }) => closedAt), await findLastReloadEnd(members)];
  const pipelineIds = uniq(members.map(({ pipelineId }) => pipelineId));
  return {
    id,
    title: writeOutageTitle(thing, pipelineIds.length),
    thing,
    state: isOpen ? ('open' as const) : ('recovered' as const),
    firstAt: members[0]?.failedAt ?? firstAt,
    lastAt: members.at(-1)?.failedAt ?? lastAt,
    recoveredAt: maxBy(ends, Number) ?? null,
    pipelineIds,
    pipelines: pipelineIds.map((pipelineId) => view.pipelines.get(pipelineId)?.name ?? pipelineId).sort(),
    incidentIds: uniq(members.map(({ incidentId }) => incidentId)),
    members,
    /** It has members outside the view's limit to workspaces, or is open only there. */
    goesElsewhere: false,
  };
}
export type Outage = NonNullable<Awaited<ReturnType<typeof describeOutage>>>;

/** Newest first. */
export async function describeOutages(view: View, stored: Row.Outage[]): Promise<Outage[]> {
  const members = await loadMembersOfOutages(view, stored);
  // In a limited view, the time of recovery is taken from the whole.
  const mended = view.limit ? [] : [...members.values()].filter((own) => !own.some(({ isOpen }) => isOpen));
  const findLastReloadEnd = await createReloadEndFinder(await getWholeView(view), mended.flat());
  const things = await loadThings(view, stored);
  const outages = [];
  for (const one of stored.toSorted(compareNewestFirst))
    outages.push(
      await describeOutage(view, one, things.get(one.id), members.get(one.id) ?? [], findLastReloadEnd),
    );
  const described = outages.filter((outage) => outage !== null);
  if (!view.limit) return described;

  // It is over only when it is over in every workspace.
  const inWhole = indexBy(await describeOutages(await getWholeView(view), stored), ({ id }) => id);
  return described.map((own) => {
    const { state, recoveredAt, members: all } = inWhole.get(own.id) ?? own;
    return {
      ...own,
      state,
      recoveredAt,
      goesElsewhere: all.length > own.members.length || state !== own.state,
    };
  });
}

/** Newest first, with all their members. To count or rank them, `loadOutlines` is enough. */
export const loadOpenOutages = async (view: View) => describeOutages(view, await loadOutlines(view));

/** The outages that hold any of these failures, once people have added and removed members. */
export async function findOutagesOf(view: View, occurrenceIds: string[]) {
  const ids = (await findHolders(view, occurrenceIds)).map(({ outageId }) => outageId);
  return (await loadRowsWith(view, 'Outage', 'id', ids)).filter(({ dissolved }) => !dissolved);
}

/** Open or not. With a period, those that had a failure in it. */
export const findStoredOutages = (view: View, period?: { from: Date; to: Date }) =>
  query<Row.Outage>(
    view,
    sql`SELECT * FROM "Outage" WHERE ${allOf(sql`NOT "dissolved"`, period && sql`"lastAt" >= ${period.from} AND "firstAt" < ${period.to}`)}`,
  );

/** Open or not, newest first. */
export const loadOutages = async (view: View) => describeOutages(view, await findStoredOutages(view));

/** An outage that has joined another answers as that one. */
export const requireOutage: (view: View, id: number) => Promise<Outage> = perView(async (view, id) => {
  const found = await view.client.outage.findUnique({ where: { id } });
  if (found?.mergedIntoId) return requireOutage(view, found.mergedIntoId);
  const [outage] = await describeOutages(view, found && !found.dissolved ? [found] : []);
  if (outage) return outage;
  throw new UserError(
    'not-found',
    found
      ? 'Later data showed that these failures were not one outage. Each is listed on its own.'
      : 'There is no such outage.',
  );
});

/** As the command line and the API give them. */
export async function addPlans(view: View, outages: Outage[]) {
  const rows = [];
  for (const { members, ...outage } of outages)
    rows.push({ ...outage, plan: outage.state === 'open' ? await buildPlan(view, members) : [] });
  return rows;
}
