import { groupInto } from '@/lib/base/collections';
import { type Sql, sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import type { View } from '@/lib/view/view';

export interface WorkingStep {
  pipelineId: string;
  /** Empty for a pipeline none of whose activities have been seen. */
  step: string;
  type: string;
  /** Failpath knows of something that it writes. */
  isLinked: boolean;
}

/** By pipeline, the steps of its recent runs that may change data. Null asks for every pipeline. */
export async function loadWorkingSteps(
  view: View,
  pipelineIds: string[] | null,
): Promise<Map<string, WorkingStep[]>> {
  const select = <Found extends object>(column: Sql, statement: (isWanted: Sql) => Sql) =>
    pipelineIds
      ? inChunks(pipelineIds, (ids) => query<Found>(view, statement(isIn(column, ids))))
      : query<Found>(view, statement(sql`${column} <> ''`));
  const seen = await select<Omit<WorkingStep, 'isLinked'> & { role: string }>(
    sql`b."pipelineId"`,
    (
      isWanted,
    ) => sql`SELECT b."pipelineId", b."step", b."type", d."role" FROM "StepBaseline" b CROSS JOIN "StepDay" d
        WHERE ${isWanted} AND d."pipelineId" = b."pipelineId" AND d."day" = b."lastDay" AND d."step" = b."step" ORDER BY 1, 2`,
  );
  const links = await select<{ pipelineId: string; step: string; kind: string }>(
    sql`l."pipelineId"`,
    (isWanted) => sql`SELECT DISTINCT l."pipelineId", l."step",
          CASE WHEN l."step" = '' AND EXISTS (SELECT 1 FROM "Asset" a WHERE a."id" = l."assetId" AND a."kind" || '' = 'pipeline')
            THEN 'pipeline' ELSE 'data' END AS "kind"
        FROM "AssetLink" l WHERE ${isWanted} AND l."assetId" <> ''`,
  );
  const writing = new Set(
    links.flatMap(({ pipelineId, step, kind }) => (kind === 'pipeline' ? [] : `${pipelineId}/${step}`)),
  );
  const known = new Set(seen.map(({ pipelineId }) => pipelineId));
  const unseen = links
    .filter(({ pipelineId, kind }) => kind === 'pipeline' && !known.has(pipelineId))
    .map(({ pipelineId }) => ({ pipelineId, step: '', type: '' }));
  return groupInto(
    [...seen.filter(({ role }) => role === 'work'), ...unseen].map(({ pipelineId, step, type }) => ({
      pipelineId,
      step,
      type,
      isLinked: writing.has(`${pipelineId}/${step}`) || writing.has(`${pipelineId}/`),
    })),
    ({ pipelineId }) => pipelineId,
  );
}
