import { uniqBy } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { deleteWith, execute, inChunks, isIn, query, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import type { FamilyMember } from '@/lib/rules/diagnosis/diagnose';
import { findIdentifiers, getWorkKey } from '@/lib/rules/diagnosis/same-work';
import type { PlacedRun } from './load-families';
import { type Origin, markFound } from '@/lib/store/queues/pending';

type Parameter = Pick<Row.RunIdentifier, 'pipelineId' | 'name'>;

const ofParameter = ({ pipelineId, name }: Parameter) =>
  sql`"pipelineId" = ${pipelineId} AND "name" = ${name}`;

const recurs = async (tx: Tx, parameter: Parameter) =>
  (await query(tx, sql`SELECT 1 AS "one" FROM "RecurringValue" WHERE ${ofParameter(parameter)} LIMIT 1`))
    .length > 0;

/** By pipeline, the parameters of which some value has recurred. */
export type Recurring = Map<string, Set<string>>;

export async function loadRecurring(tx: Tx, pipelineIds: string[]): Promise<Recurring> {
  const found = await inChunks(pipelineIds, (ids) =>
    query<Parameter>(
      tx,
      sql`SELECT DISTINCT "pipelineId", "name" FROM "RecurringValue" WHERE ${isIn(sql`"pipelineId"`, ids)}`,
    ),
  );
  const byPipeline = groupInto(found, ({ pipelineId }) => pipelineId);
  return new Map([...byPipeline].map(([id, own]) => [id, new Set(own.map(({ name }) => name))]));
}

export const listWork = (members: FamilyMember<PlacedRun>[], recurring: Recurring) =>
  new Map(
    members.map(({ facts: { id, pipelineId, run } }) => [
      id,
      getWorkKey(run?.parameters, recurring.get(pipelineId) ?? new Set()),
    ]),
  );

/** A value recurs when its first and last topmost runs differ, which the index tells at once. */
async function judgeValues(tx: Tx, parameter: Parameter, values: string[]) {
  const { pipelineId, name } = parameter;
  for (const value of new Set(values)) {
    const having = sql`${ofParameter(parameter)} AND "value" = ${value}`;
    await execute(tx, sql`DELETE FROM "RecurringValue" WHERE ${having}`);
    await execute(
      tx,
      sql`INSERT INTO "RecurringValue" ("pipelineId", "name", "value")
          SELECT CAST(${pipelineId} AS TEXT), CAST(${name} AS TEXT), CAST(${value} AS TEXT)
          WHERE (SELECT MIN("topRunId") FROM "RunIdentifier" WHERE ${having}) <> (SELECT MAX("topRunId") FROM "RunIdentifier" WHERE ${having})`,
    );
  }
}

/** Gives each run its work. When a parameter first proves to recur, its pipeline's other runs are judged again. */
export async function judgeWork(
  tx: Tx,
  members: FamilyMember<PlacedRun>[],
  origin: Origin,
): Promise<Map<string, string>> {
  const runs = indexBy(
    members.map(({ facts }) => facts),
    ({ id }) => id,
  );
  const isRerun = (id: string) => (runs.get(id)?.run?.groupId ?? id) !== id;
  const found = members.flatMap(({ facts: { id, pipelineId, run }, topRunId }) =>
    findIdentifiers(run?.parameters ?? {}).map((one) => ({ runId: id, pipelineId, topRunId, ...one })),
  );
  const before = await loadRowsWith(tx, 'RunIdentifier', 'runId', runs.keys());
  const after = found.filter(({ runId, topRunId }) => !isRerun(runId) && !isRerun(topRunId));
  await deleteWith(
    tx,
    'RunIdentifier',
    'runId',
    before.map(({ runId }) => runId),
  );
  await upsert(tx, 'RunIdentifier', after, { key: ['runId', 'name'] });

  const keyOf = ({ pipelineId, name }: Parameter) => `${pipelineId}/${name}`;
  const touched = groupInto([...before, ...after], keyOf);
  const recurring: Recurring = new Map();
  for (const parameter of uniqBy([...before, ...found], keyOf)) {
    const { pipelineId, name } = parameter;
    const recurred = await recurs(tx, parameter);
    await judgeValues(tx, parameter, touched.get(keyOf(parameter))?.map(({ value }) => value) ?? []);
    const recursNow = await recurs(tx, parameter);
    if (recursNow) recurring.set(pipelineId, (recurring.get(pipelineId) ?? new Set<string>()).add(name));
    if (recursNow !== recurred)
      await markFound(
        tx,
        'run',
        sql`SELECT "id" AS "key" FROM "JudgedRun" WHERE "pipelineId" = ${pipelineId}`,
        origin === 'live' ? 'backfill' : origin,
      );
  }
  return listWork(members, recurring);
}
