import { difference, isEqual } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { deleteWith, isIn, loadRowsWith, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { type Matchable, compileRunbooks } from '@/lib/rules/diagnosis/runbook-match';
import { findStarterRunbook } from '@/lib/rules/diagnosis/starter-runbooks';
import { listRunbooks } from '@/lib/store/facts/store-runbooks';
import { EVERY_KEY, type Origin, markFound } from '@/lib/store/queues/pending';

type Found = Matchable &
  Pick<Row.Occurrence, 'id' | 'incidentId' | 'failedAt' | 'signature' | 'stepType' | 'timedOut'>;

/** Stores the runbook of each of these occurrences, which may be gone. */
export async function matchRunbooks(tx: Tx, ids: string[], origin: Origin): Promise<void> {
  if (ids.includes(EVERY_KEY))
    await markFound(tx, 'match', sql`SELECT "id" AS "key" FROM "Occurrence"`, origin);
  const found = await query<Found>(
    tx,
    sql`SELECT o."id", o."incidentId", o."failedAt", o."message", o."serviceCode", o."teamCodes", o."signature", o."stepType",
          o."timedOut", COALESCE((SELECT p."name" FROM "Pipeline" p WHERE p."id" = i."pipelineId"), i."pipelineId") AS "pipeline"
        FROM "Occurrence" o CROSS JOIN "Incident" i WHERE ${isIn(sql`o."id"`, ids)} AND i."id" = o."incidentId"`,
  );
  const findRunbook = compileRunbooks(await listRunbooks(tx));
  const matches = found.map((occurrence) => {
    const { id: occurrenceId, incidentId, failedAt } = occurrence;
    const runbookId = findRunbook(occurrence)?.id ?? null;
    const starterId = runbookId ? null : (findStarterRunbook(occurrence)?.id ?? null);
    return { occurrenceId, incidentId, failedAt, runbookId, starterId };
  });
  const stored = indexBy(
    await loadRowsWith(tx, 'RunbookMatch', 'occurrenceId', ids),
    (row) => row.occurrenceId,
  );
  const gone = difference(
    [...stored.keys()],
    found.map(({ id }) => id),
  );
  await deleteWith(tx, 'RunbookMatch', 'occurrenceId', gone);
  await upsert(
    tx,
    'RunbookMatch',
    matches.filter((match) => !isEqual(match, stored.get(match.occurrenceId))),
    { key: ['occurrenceId'] },
  );
}
