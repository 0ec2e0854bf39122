import { median, windowed } from 'es-toolkit';
import { type Reader, type Row, sql } from '@/lib/db';
import { query } from '@/lib/db/query';

const RECENT_RUNS = 10;
const LEAST_RUNS = 3;

/**
 * The usual time between a pipeline's runs up to this one, if most were started on demand. An API call or
 * a run condition starts such a pipeline, although the service calls each start Manual.
 */
export async function getOnDemandIntervalMs(
  db: Reader,
  { pipelineId, startedAt }: Pick<Row.JudgedRun, 'pipelineId' | 'startedAt'>,
): Promise<number | undefined> {
  const runs = await query<Pick<Row.JudgedRun, 'id' | 'groupId' | 'startedAt' | 'manual'>>(
    db,
    sql`SELECT "id", "groupId", "startedAt", "manual" FROM "JudgedRun"
        WHERE "pipelineId" = ${pipelineId} AND "startedAt" <= ${startedAt} AND COALESCE("parentRunId", '') = ''
        ORDER BY "startedAt" DESC LIMIT ${RECENT_RUNS}`,
  );
  const firstTries = runs.filter(({ id, groupId }) => id === groupId);
  const starts = firstTries.filter(({ manual }) => manual).map((run) => run.startedAt.getTime());
  if (starts.length < LEAST_RUNS || starts.length <= firstTries.length / 2) return;
  return median(windowed(starts, 2).map(([later = 0, earlier = 0]) => later - earlier));
}
