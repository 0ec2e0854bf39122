import { groupInto } from '@/lib/base/collections';
import { badInput } from '@/lib/base/errors';
import { type Paging, makePage } from '@/lib/base/paging';
import { type Sql, join, raw, sql } from '@/lib/db';
import { isIn, query } from '@/lib/db/query';
import { type ReachSize, loadReachSizes } from '@/lib/features/assets/reach';
import { getImportance } from '@/lib/rules/assets/ownership';
import { type View, getOwnership } from '@/lib/view/view';

// Incidents are filtered, counted, ranked and paged on their stored standings. Conditions call that table `s`.

/** Picks the one row of each incident that holds now. */
export const isStanding = ({ now }: View): Sql => sql`s."until" > ${now} AND s."from" <= ${now}`;

/** The ids are written out, since there may be more of them than a statement can have values. */
export const isAmongIncidents = (ids: number[]): Sql =>
  ids.length ? sql`s."incidentId" IN (${raw(ids.map(Number).join())})` : sql`1 = 0`;

export async function countStandings(view: View, condition: Sql): Promise<number> {
  const [row] = await query<{ found: number }>(
    view,
    sql`SELECT COUNT(*) AS "found" FROM "Standing" s WHERE ${isStanding(view)} AND ${condition}`,
  );
  return row?.found ?? 0;
}

export async function countOpenIncidents(view: View, by: 'kind' | 'pipelineId', condition = sql`true`) {
  const column = raw(`s."${by}"`);
  const rows = await query<{ key: string; found: number }>(
    view,
    sql`SELECT ${column} AS "key", COUNT(*) AS "found" FROM "Standing" s
        WHERE s."state" = 'open' AND ${isStanding(view)} AND ${condition} GROUP BY ${column}`,
  );
  return new Map(rows.map(({ key, found }) => [key, found]));
}

/** Where a row stands in a list: the least number first, and the next one where two are equal. */
export interface Ranked {
  id: number;
  rank: number[];
}

export const compareRanks = (a: number[], b: number[]) =>
  a.map((number, index) => number - (b[index] ?? 0)).find(Boolean) ?? 0;

/** One report outweighs any number of tables. */
export const weighReach = ({ reports, others }: ReachSize) => reports * 1e7 + others;

/** What `Ranked.rank` is made of: open first, then production, by tier and by reach, then worst and latest first. */
export async function selectWorstFirst(view: View): Promise<Sql[]> {
  const choose = (cases: Sql[], otherwise: number) =>
    cases.length ? sql`CASE ${join(cases, ' ')} ELSE ${raw(String(otherwise))} END` : raw(String(otherwise));
  const [usual, ...others] = [
    ...groupInto(view.pipelines.keys(), (id) => getImportance(getOwnership(view, id))),
  ].sort(([, a], [, b]) => b.length - a.length);
  const importance = choose(
    others.map(([value, ids]) => sql`WHEN ${isIn(sql`s."pipelineId"`, ids)} THEN ${raw(String(value))}`),
    usual?.[0] ?? 0,
  );
  const sizes = await loadReachSizes(view);
  const reach = choose(
    [
      ...(sizes.size ? [sql`WHEN NOT ${isAmongIncidents([...sizes.keys()])} THEN 0`] : []),
      ...[...sizes].map(([id, size]) => raw(`WHEN s."incidentId" = ${Number(id)} THEN ${-weighReach(size)}`)),
    ],
    0,
  );
  const state = sql`CASE WHEN s."state" = 'open' THEN 0 ELSE 1 END`;
  return [state, importance, reach, sql`s."place"`, sql`-s."lastMs"`, sql`s."incidentId"`];
}

const SORT_COLUMNS = { firstAt: 'firstMs', lastAt: 'lastMs', occurrences: 'occurrences' } as const;

/** Null for a field that the standings do not hold. */
export function readSort(sort: string) {
  const sign = sort.startsWith('-') ? -1 : 1;
  const field = sort.replace(/^-/, '') as keyof typeof SORT_COLUMNS;
  if (!Object.hasOwn(SORT_COLUMNS, field)) return null;
  return { field, sign, key: raw(`${sign} * s."${SORT_COLUMNS[field]}"`) };
}

function readCursor(cursor: string, length: number): number[] {
  const parts = cursor.split('_');
  if (parts.length !== length || !parts.every((part) => /^-?\d{1,15}$/.test(part)))
    throw badInput('cursor: this is not one that Failpath gave.');
  return parts.map(Number);
}

/**
 * One page of the incidents that meet a condition, in the order of some keys, with `others` in their places among them.
 * A page goes on after the rank of the last row before it, so rows that close meanwhile shift nothing.
 */
export async function pageStandings<Other extends Ranked>(
  view: View,
  { condition, keys, others }: { condition: Sql; keys: Sql[]; others: Other[] },
  { cursor, limit }: Partial<Paging>,
) {
  const after = cursor ? readCursor(cursor, keys.length) : null;
  const names = keys.map((_, index) => raw(`"key${index}"`));
  const columns = keys.map((key, index) => sql`CAST(${key} AS DOUBLE PRECISION) AS ${names[index]}`);
  const found = await query<Record<string, number>>(
    view,
    sql`SELECT * FROM (SELECT ${join(columns)}, s."incidentId" AS "id" FROM "Standing" s WHERE ${isStanding(view)} AND ${condition}) ranked
        ${after ? sql`WHERE (${join(names)}) > (${raw(after.join(', '))})` : sql``}
        ORDER BY ${join(names)} ${limit ? sql`LIMIT ${limit + 1}` : sql``}`,
  );
  const rows: (Ranked | Other)[] = [
    ...found.map(({ id = 0, ...rank }) => ({ id, rank: Object.values(rank) })),
    ...others.filter(({ rank }) => !after || compareRanks(rank, after) > 0),
  ].sort((a, b) => compareRanks(a.rank, b.rank));
  return makePage(rows, limit ?? Infinity, ({ rank }) => rank.join('_'));
}
