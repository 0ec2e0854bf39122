import { z } from 'zod';
import type { Actor } from '@/lib/auth/rights';
import { findNextWorkingDay, startOfDay } from '@/lib/base/days';
import { type Page, Paging, slicePage } from '@/lib/base/paging';
import { type Sql, sql } from '@/lib/db';
import { allOf, contains, isIn } from '@/lib/db/query';
import { loadReachSizes } from '@/lib/features/assets/reach';
import { type Ownership, isOwnedBy } from '@/lib/rules/assets/ownership';
import { ScopeInput, findPipelinesInScope, resolveScope } from '@/lib/view/scope';
import { type View, getOwnership } from '@/lib/view/view';
import { selectIncidentIdsInPeriod } from './incidents-in-period';
import { loadIncidentsById } from './list';
import { countOpenIncidents, countStandings, pageStandings, readSort, selectWorstFirst } from './standings';

export const QueueFilter = Paging.extend({
  state: z
    .enum(['open', 'snoozed', 'accepted', 'resolved', 'closed', 'all'])
    .default('open')
    .describe('"closed" is what closed without a decision, through the next working day.'),
  kind: z.string().optional(),
  team: z.string().optional(),
  workspace: z.string().optional(),
  pipeline: z.string().optional().describe('A pipeline’s id.'),
  step: z.string().optional(),
  from: ScopeInput.shape.from.describe(
    'With `to`: only what failed in a run that started on these days, as in the review.',
  ),
  to: ScopeInput.shape.to,
  who: z.enum(['mine', 'unowned', 'unacknowledged']).optional(),
  q: z.string().optional().describe('Text in the pipeline, step, code or error.'),
});
export type QueueFilter = z.infer<typeof QueueFilter>;
type Narrowing = Partial<Omit<QueueFilter, 'state'>>;

/** With no `limit`, it asks for the whole list. */
export type QueueChoice = Narrowing & Pick<QueueFilter, 'state'>;

export function isInState({ today, settings }: View, state: QueueFilter['state']): Sql {
  if (state !== 'closed') return state === 'all' ? sql`true` : sql`s."state" = ${state}`;
  let first = today;
  while (findNextWorkingDay(first - 1) >= today) first--;
  return sql`s."closedMs" >= ${startOfDay(first, settings.timeZone).getTime()} AND s."state" NOT IN ('accepted', 'resolved')`;
}

const isOfPipelines = (ids: string[]) => isIn(sql`s."pipelineId"`, ids);

async function selectWhose(view: View, actor: Actor, who: NonNullable<QueueFilter['who']>): Promise<Sql> {
  const isLeftTo = (isOwner: (ownership: Ownership) => boolean) =>
    sql`s."assigneeId" IS NULL AND ${isOfPipelines([...view.pipelines.keys()].filter((id) => isOwner(getOwnership(view, id))))}`;
  if (who === 'unacknowledged') return sql`NOT s."acknowledged"`;
  if (who === 'unowned') return isLeftTo(({ owner }) => !owner);
  const user = actor.kind === 'user' ? await view.client.user.findUnique({ where: { id: actor.id } }) : null;
  return sql`(s."assigneeId" = ${actor.id} OR ${isLeftTo((ownership) => isOwnedBy(ownership, user ?? actor))})`;
}

function selectWithText(view: View, text: string): Sql {
  const named = [...view.pipelines.values()].filter(({ name }) =>
    name.toLowerCase().includes(text.toLowerCase()),
  );
  return sql`(${isOfPipelines(named.map(({ id }) => id))} OR ${contains(sql`s."searchText"`, text)})`;
}

/** All of a filter but its state, as a condition on the standings. */
export async function selectNarrowing(view: View, actor: Actor, filter: Narrowing): Promise<Sql> {
  const { step, who, q, kind, from, to } = filter;
  const pipelineIds = findPipelinesInScope(view, filter);
  return allOf(
    pipelineIds && isOfPipelines(pipelineIds),
    step && sql`s."step" = ${step}`,
    kind && sql`s."kind" = ${kind}`,
    who && (await selectWhose(view, actor, who)),
    q && selectWithText(view, q),
    (from ?? to) !== undefined &&
      sql`s."incidentId" IN (${selectIncidentIdsInPeriod(view, resolveScope(view, { from, to }))})`,
  );
}

/** In the order of the ids. */
export async function loadQueuedIncidents(view: View, ids: number[]) {
  const sizes = await loadReachSizes(view);
  return (await loadIncidentsById(view, ids)).map((incident) => ({
    ...incident,
    ownership: getOwnership(view, incident.pipelineId),
    reachSize: sizes.get(incident.id) ?? { reports: 0, others: 0 },
  }));
}
export type QueuedIncident = Awaited<ReturnType<typeof loadQueuedIncidents>>[number];

async function loadRanked(view: View, actor: Actor, filter: QueueChoice, first: Sql[]) {
  const condition = allOf(isInState(view, filter.state), await selectNarrowing(view, actor, filter));
  const keys = [...first, ...(await selectWorstFirst(view))];
  const { rows, next } = await pageStandings(view, { condition, keys, others: [] }, filter);
  const ids = rows.map(({ id }) => id);
  return { rows: await loadQueuedIncidents(view, ids), next };
}

/** The whole of a list, worst first. */
export const loadQueue = async (view: View, actor: Actor, filter: QueueChoice) =>
  (await loadRanked(view, actor, { ...filter, cursor: undefined, limit: undefined }, [])).rows;

/** An export, and a list in the order of a field that is not stored, have to read every incident. */
export async function pageQueue(
  view: View,
  actor: Actor,
  filter: QueueFilter & { whole?: boolean },
): Promise<Page<QueuedIncident>> {
  const sort = filter.sort ? readSort(filter.sort) : undefined;
  if (filter.whole || sort === null)
    return slicePage(await loadQueue(view, actor, filter), filter, ({ id }) => String(id));
  return loadRanked(view, actor, filter, sort ? [sort.key] : []);
}

/** The figures above triage, which follow every filter but the state and the kind. */
export async function countQueue(view: View, actor: Actor, filter: Narrowing) {
  const narrowing = await selectNarrowing(view, actor, { ...filter, kind: undefined });
  const count = (state: QueueFilter['state']) =>
    countStandings(view, allOf(isInState(view, state), narrowing));
  return {
    openByKind: await countOpenIncidents(view, 'kind', narrowing),
    snoozed: await count('snoozed'),
    closed: await count('closed'),
  };
}
export type QueueCounts = Awaited<ReturnType<typeof countQueue>>;
