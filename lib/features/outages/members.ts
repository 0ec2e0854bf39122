import { minBy } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { type Row, type Sql, sql } from '@/lib/db';
import { inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { getIncidentState } from '@/lib/rules/diagnosis/states';
import { loadDecisions } from '@/lib/store/loaders/decisions';
import { type StoredOutcome, addOutcomes } from '@/lib/store/loaders/occurrence-outcomes';
import { type View, getPipelineFields, getWholeView } from '@/lib/view/view';
import { HOLDS, type Held, dropRemoved, loadAdded } from './holders';
import { loadRecoveryRuns } from './recovery-runs';

type Found = Omit<StoredOutcome, 'recoveredBy' | 'passedBy'> & {
  step: string;
  pipelineId: string;
  backfilledAt: Date | null;
};

const COLUMNS = sql`o."id", o."incidentId", o."runId", o."kind", o."step", o."failedAt", i."pipelineId",
  (SELECT m."at" FROM "MadeUpGap" m WHERE m."runId" = o."runId" AND m."step" = o."step" AND m."occurrenceId" IN (o."id", '')
    ORDER BY m."occurrenceId" LIMIT 1) AS "backfilledAt"`;

const select = (view: View, condition: Sql) =>
  query<Found>(
    view,
    sql`SELECT ${COLUMNS} FROM "Occurrence" o CROSS JOIN "Incident" i WHERE ${condition} AND i."id" = o."incidentId"`,
  );

const selectById = (view: View, occurrenceIds: string[]) =>
  inChunks(occurrenceIds, (ids) => select(view, isIn(sql`o."id"`, ids)));

/** A recovery's rerun of one failure does not pass another that it has yet to settle. */
async function dropOwnPasses(view: View, outcomes: StoredOutcome[]) {
  const recovering = await loadRecoveryRuns(view);
  const awaited = outcomes.filter(
    ({ id, runId }) => recovering.occurrenceIds.has(id) || recovering.runIds.has(runId),
  );
  const passes = await loadRowsWith(
    view,
    'JudgedRun',
    'id',
    awaited.flatMap(({ passedBy }) => passedBy?.runId ?? []),
  );
  const ownPasses = new Set(
    passes.flatMap(({ id, topRunId }) => (recovering.rerunIds.includes(topRunId) ? id : [])),
  );
  for (const outcome of awaited) if (ownPasses.has(outcome.passedBy?.runId ?? '')) outcome.passedBy = null;
}

/** Occurrences as they stand now, earliest first. A snooze settles nothing, but a backfill does. */
async function judgeMembers(view: View, found: Found[]) {
  const outcomes = await addOutcomes(view, [...indexBy(found, ({ id }) => id).values()], view.runDecisions);
  await dropOwnPasses(view, outcomes);
  const decisionsOf = await loadDecisions(
    view,
    outcomes.map(({ incidentId }) => incidentId),
  );
  return outcomes
    .sort((a, b) => a.failedAt.getTime() - b.failedAt.getTime() || (a.id < b.id ? -1 : 1))
    .map((outcome) => {
      const { id, incidentId, runId, kind, step, failedAt, backfilledAt } = outcome;
      const { pipelineId, pipeline, workspace, itemKind } = getPipelineFields(view, outcome.pipelineId);
      const decisions = decisionsOf(incidentId);
      const { state, closedAt } = getIncidentState([outcome], decisions, view.now);
      const isOpen = !backfilledAt && (state === 'open' || state === 'snoozed');
      const decidedAt = decisions.find((one) => one.state === state)?.decidedAt;
      const ends = isOpen ? [] : [closedAt, backfilledAt, decidedAt].filter((time) => !!time);
      return {
        id,
        incidentId,
        runId,
        kind,
        step,
        failedAt,
        pipelineId,
        pipeline,
        workspace,
        itemKind,
        isOpen,
        state: backfilledAt && state !== 'recovered' ? ('backfilled' as const) : state,
        closedAt: minBy(ends, (time) => time.getTime()) ?? null,
        closedByRunId: (outcome.recoveredBy ?? outcome.passedBy)?.runId ?? null,
      };
    });
}
export type Member = Awaited<ReturnType<typeof judgeMembers>>[number] & {
  /** In a limited view, the outage of which these members may be only a part. */
  partOf?: number;
};

/** By outage. */
export async function loadMembersOfOutages(view: View, outages: Row.Outage[]) {
  const byOutage = new Map(outages.map(({ id }): [number, Member[]] => [id, []]));
  const sharing = await inChunks(byOutage.keys(), (ids) =>
    query<Found & Held>(
      view,
      sql`SELECT g."id" AS "outageId", ${COLUMNS} FROM "Outage" g CROSS JOIN "Occurrence" o CROSS JOIN "Incident" i
          WHERE ${isIn(sql`g."id"`, ids)} AND ${HOLDS} AND i."id" = o."incidentId"`,
    ),
  );
  const kept = await dropRemoved(view, sharing);
  const added = (await loadAdded(view)).filter(({ outageId }) => byOutage.has(outageId));
  const holders = groupInto([...kept, ...added], ({ id }) => id);
  const found = await selectById(
    view,
    added.map(({ id }) => id),
  );
  for (const member of await judgeMembers(view, [...kept, ...found]))
    for (const { outageId } of holders.get(member.id) ?? []) {
      const members = byOutage.get(outageId);
      if (members?.at(-1) !== member) members?.push(member);
    }
  if (view.limit)
    for (const [partOf, members] of byOutage)
      byOutage.set(
        partOf,
        members.map((one) => ({ ...one, partOf })),
      );
  return byOutage;
}

export const loadOutageMembers = async (view: View, outage: Row.Outage) =>
  (await loadMembersOfOutages(view, [outage])).get(outage.id) ?? [];

/** With the rest of their outage, if they are a limited view's part of one. Take only ids from them. */
export async function addHiddenMembers(view: View, members: Member[]): Promise<Member[]> {
  const partOf = members[0]?.partOf;
  const [outage] = await loadRowsWith(view, 'Outage', 'id', partOf ? [partOf] : []);
  return outage ? loadOutageMembers(await getWholeView(view), outage) : members;
}

/** More than anyone would rerun, of an incident that may have failed for years. */
const LATEST_FAILURES = 200;

export const loadIncidentMembers = async (view: View, incidentId: number) =>
  judgeMembers(
    view,
    await select(
      view,
      sql`o."id" IN (SELECT e."id" FROM "Occurrence" e WHERE e."incidentId" = ${incidentId} ORDER BY e."failedAt" DESC LIMIT ${LATEST_FAILURES})`,
    ),
  );

export const loadMembersById = async (view: View, occurrenceIds: string[]) =>
  judgeMembers(view, await selectById(view, occurrenceIds));
