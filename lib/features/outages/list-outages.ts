import { maxBy, uniq } from 'es-toolkit';
import { UserError } from '@/lib/base/errors';
import { type Row, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { loadSpoiledAssets } from '@/lib/features/assets/states';
import { findSharedThing, writeOutageTitle } from '@/lib/rules/outages/shared-thing';
import { type View, perView } from '@/lib/view/view';
import { type Member, loadChoices, loadMembersOfOutages } from './members';
import { buildPlan, findStaleLoads } from './plan';
import { loadRecoveryRuns } from './recovery-runs';
import { findLastReloadEnd } from './spoiled-periods';

/** An outage as it stands now, without its plan, which is dearer. */
async function describeOutage(view: View, stored: Row.Outage, members: Member[]) {
  const { id, thing: key, firstAt, lastAt } = stored;
  const [first] = await query<Row.Occurrence>(
    view,
    sql`SELECT * FROM "Occurrence" WHERE "thing" = ${key} AND "failedAt" = ${firstAt} ORDER BY "id" LIMIT 1`,
  );
  const thing = first && findSharedThing(first);
  if (!thing || !members.length) return null;
  const isOpen = members.some((member) => member.isOpen) || (await findStaleLoads(view, members)).length > 0;
  const ends = isOpen
    ? []
    : [...members.map(({ closedAt }) => closedAt), await findLastReloadEnd(view, members)];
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
  };
}
export type Outage = NonNullable<Awaited<ReturnType<typeof describeOutage>>>;

async function describeAll(view: View, stored: Row.Outage[]): Promise<Outage[]> {
  const members = await loadMembersOfOutages(view, stored);
  const outages = [];
  for (const one of stored.toSorted((a, b) => b.firstAt.getTime() - a.firstAt.getTime() || b.id - a.id))
    outages.push(await describeOutage(view, one, members.get(one.id) ?? []));
  return outages.filter((outage) => outage !== null);
}

const HOLDS = sql`o."thing" = g."thing" AND o."failedAt" BETWEEN g."firstAt" AND g."lastAt"`;

/** The outages in which some occurrences lie by their errors. A person may have moved them since. */
export const findOutageIds = async (view: View, occurrenceIds: string[]) =>
  inChunks(occurrenceIds, (ids) =>
    query<{ id: number; occurrenceId: string }>(
      view,
      sql`SELECT g."id", o."id" AS "occurrenceId" FROM "Occurrence" o CROSS JOIN "Outage" g
          WHERE ${isIn(sql`o."id"`, ids)} AND ${HOLDS} AND NOT g."dissolved"`,
    ),
  );

/** Newest first. */
export const loadOpenOutages = perView(async (view: View): Promise<Outage[]> => {
  const unclosed = await query<{ id: number }>(
    view,
    sql`SELECT g."id" FROM "Outage" g WHERE NOT g."dissolved" AND EXISTS (SELECT 1 FROM "Occurrence" o CROSS JOIN "Incident" i
          WHERE ${HOLDS} AND NOT o."recovered" AND o."passStartedAt" IS NULL AND i."id" = o."incidentId" AND i."state" = 'open')`,
  );
  const stale = [...(await loadSpoiledAssets(view)).values()].filter(({ state }) => state === 'stale-input');
  const ids = [
    ...[
      ...unclosed,
      ...(await findOutageIds(
        view,
        stale.flatMap(({ occurrenceIds }) => occurrenceIds),
      )),
    ].map(({ id }) => id),
    ...(await loadChoices(view)).flatMap(({ included, outageId }) => (included ? outageId : [])),
    ...(await loadRecoveryRuns(view)).outageIds,
  ];
  const stored = await inChunks(ids, (some) =>
    view.client.outage.findMany({ where: { id: { in: some }, dissolved: false } }),
  );
  return (await describeAll(view, stored)).filter(({ state }) => state === 'open');
});

/** The outages that hold any of these failures, once people have added and removed members. Newest first. */
export const loadOutagesOf = perView(async (view: View, occurrenceIds: string[]) => {
  const wanted = new Set(occurrenceIds);
  const incidentIds = new Set(
    (await loadRowsWith(view, 'Occurrence', 'id', wanted)).map(({ incidentId }) => incidentId),
  );
  const ids = [
    ...(await findOutageIds(view, occurrenceIds)).map(({ id }) => id),
    ...(await loadChoices(view)).flatMap(({ incidentId, outageId }) =>
      incidentIds.has(incidentId) ? outageId : [],
    ),
  ];
  const stored = (await loadRowsWith(view, 'Outage', 'id', ids)).filter(({ dissolved }) => !dissolved);
  return (await describeAll(view, stored)).filter(({ members }) => members.some(({ id }) => wanted.has(id)));
});

/** Open or not, newest first. With a period, those that had a failure in it. */
export const loadOutages = async (view: View, period?: { from: Date; to: Date }) =>
  describeAll(
    view,
    await view.client.outage.findMany({
      where: {
        dissolved: false,
        ...(period && { lastAt: { gte: period.from }, firstAt: { lt: period.to } }),
      },
    }),
  );

/** An outage that has joined another answers as that one. */
export async function requireOutage(view: View, id: number): Promise<Outage> {
  const found = await view.client.outage.findUnique({ where: { id } });
  if (found?.mergedIntoId) return requireOutage(view, found.mergedIntoId);
  const [outage] = await describeAll(view, found && !found.dissolved ? [found] : []);
  if (outage) return outage;
  throw new UserError(
    'not-found',
    found
      ? 'Later data showed that these failures were not one outage. Each is listed on its own.'
      : 'There is no such outage.',
  );
}

/** As the command line and the API give them. */
export async function addPlans(view: View, outages: Outage[]) {
  const rows = [];
  for (const { members, ...outage } of outages)
    rows.push({ ...outage, plan: outage.state === 'open' ? await buildPlan(view, members) : [] });
  return rows;
}
