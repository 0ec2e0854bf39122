import { groupInto, indexBy } from '@/lib/base/collections';
import { type Reader, type Row, type Tx, sql } from '@/lib/db';
import { inChunks, isIn, loadAllRows, loadRowsWith, query } from '@/lib/db/query';
import { type Load, isMissed } from '@/lib/rules/assets/loads';
import type { Turn } from '@/lib/rules/assets/periods';
import { SKIPPED_ROWS } from '@/lib/rules/diagnosis/empty-loads';

type Occurrence = Pick<Row.Occurrence, 'id' | 'incidentId' | 'runId' | 'step' | 'kind' | 'failedAt'> & {
  items: string[];
};

const COLUMNS = sql`SELECT "id", "incidentId", "runId", "step", "kind", "failedAt", "items" FROM "Occurrence"`;

/** Gives the first run of a chain of reruns that people have confirmed. */
export async function createGroupFinder(tx: Tx): Promise<(runId: string) => string> {
  const confirmed = (await loadAllRows(tx, 'ConfirmedRerun')).sort((a, b) => (a.runId < b.runId ? -1 : 1));
  const firsts = new Map<string, string>();
  const findFirst = (runId: string): string => {
    const earlier = firsts.get(runId);
    return earlier ? findFirst(earlier) : runId;
  };
  for (const { runId, rerunId } of confirmed)
    if (findFirst(runId) !== findFirst(rerunId)) firsts.set(findFirst(rerunId), findFirst(runId));
  return findFirst;
}

/** Applies what people have said, and what was found odd, to some loads. A miss that is intended is no turn. */
export type Decider = (loads: Load[]) => Omit<Turn, 'spoiledBy'>[];

/** Gives a decider for any of these loads. */
export async function createDecider(tx: Reader, loads: Load[]): Promise<Decider> {
  const causes = await inChunks(
    loads.flatMap(({ occurrenceIds }) => occurrenceIds),
    (ids) => query<Occurrence>(tx, sql`${COLUMNS} WHERE ${isIn(sql`"id"`, ids)}`),
  );
  const oddities = await inChunks(
    loads.map(({ runId }) => runId),
    (ids) =>
      query<Occurrence>(
        tx,
        sql`${COLUMNS} WHERE ${isIn(sql`"runId"`, ids)} AND "kind" || '' IN ('empty-load', 'written-twice') AND "signature" <> ${SKIPPED_ROWS}`,
      ),
  );
  const made = await loadRowsWith(
    tx,
    'IncidentDecision',
    'incidentId',
    [...causes, ...oddities].map(({ incidentId }) => incidentId),
  );
  const decisions = groupInto(
    made.filter(({ withdrawnAt }) => !withdrawnAt),
    ({ incidentId }) => incidentId,
  );
  const marks = groupInto(
    await loadRowsWith(
      tx,
      'MadeUpGap',
      'runId',
      causes.map(({ runId }) => runId),
    ),
    ({ runId }) => runId,
  );
  const hasTrouble = oddities.length > 0 || loads.some(({ outcome }) => isMissed(outcome));
  const backfills = groupInto(
    await loadRowsWith(
      tx,
      'AssetBackfill',
      'assetId',
      hasTrouble ? loads.map(({ link }) => link.assetId) : [],
    ),
    ({ assetId }) => assetId,
  );

  // Catching up, and a rerun of a parent, make up only for the same work.
  const needsWork =
    hasTrouble &&
    loads.some(
      ({ mends, link, topRunId, topGroupId }) => link.step && (mends === 'own' || topGroupId !== topRunId),
    );
  const runs = indexBy(
    await inChunks(needsWork ? loads.map(({ runId }) => runId) : [], (ids) =>
      query<Pick<Row.JudgedRun, 'id' | 'pipelineId' | 'work'>>(
        tx,
        sql`SELECT "id", "pipelineId", "work" FROM "JudgedRun" WHERE ${isIn(sql`"id"`, ids)}`,
      ),
    ),
    ({ id }) => id,
  );

  const isDecided = ({ incidentId, failedAt }: Occurrence, state: 'accepted' | 'resolved') =>
    !!decisions
      .get(incidentId)
      ?.some((one) => one.state === state && failedAt <= (one.expiresAt ?? one.coversUntil));
  const byId = indexBy(causes, ({ id }) => id);
  const odditiesOf = groupInto(
    oddities.filter((one) => !isDecided(one, 'accepted') && !isDecided(one, 'resolved')),
    ({ runId }) => runId,
  );
  const findMarkTime = (cause: Occurrence | undefined) =>
    marks
      .get(cause?.runId ?? '')
      ?.find(({ step, occurrenceId }) => step === cause?.step && [cause.id, ''].includes(occurrenceId))
      ?.at.getTime() ?? Infinity;

  function decide(load: Load): ReturnType<Decider> {
    const { link, item, at } = load;
    // What makes a run fail stops its work, intended or not.
    const occurrenceIds = load.occurrenceIds.filter((id) => {
      const cause = byId.get(id);
      return !cause || cause.kind === 'failed' || !isDecided(cause, 'accepted');
    });
    const isIntended = load.occurrenceIds.length > 0 && !occurrenceIds.length;
    if (isIntended && (link.step || load.outcome !== 'failed')) return [];
    const markedAt = occurrenceIds.length
      ? Math.max(...occurrenceIds.map((id) => findMarkTime(byId.get(id))))
      : Infinity;
    const backfilledAt = Math.min(
      markedAt,
      ...(backfills.get(link.assetId) ?? []).flatMap((one) => (one.at >= at ? one.at.getTime() : [])),
    );
    const suspicions = (odditiesOf.get(load.runId) ?? []).filter(
      ({ step, items }) =>
        !link.step || (step === link.step && (!item || !items.length || items.includes(item))),
    );
    const run = runs.get(load.runId);
    const failedAt = Math.max(0, ...occurrenceIds.map((id) => Number(byId.get(id)?.failedAt ?? 0)));
    return [
      {
        ...load,
        // A step that never began wrote nothing meanwhile.
        failedAt: failedAt && load.outcome === 'failed' ? new Date(failedAt) : null,
        // A load that was worked out for a caller's run is not of that run's work.
        work: run?.pipelineId === link.pipelineId ? run.work : '',
        occurrenceIds,
        outcome: isIntended ? 'succeeded' : load.outcome,
        backfilledAt: backfilledAt < Infinity ? new Date(backfilledAt) : null,
        suspicions: suspicions.map(({ id }) => id).sort(),
      },
    ];
  }
  return (some) => some.flatMap(decide);
}
