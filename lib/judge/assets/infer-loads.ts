import { memoize, uniqBy } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { DAY } from '@/lib/base/days';
import { type Row, type Tx, sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { type Link, makeEnd, makeLink } from '@/lib/rules/assets/links';
import { LATEST_ARRIVAL, type Load, OVERDUE_RUN, type UnnamedTurn, makeLoad } from '@/lib/rules/assets/loads';
import { namePipelineAsset } from '@/lib/rules/assets/names';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import { type Origin, findEarliestDays } from '@/lib/store/queues/pending';
import { type KnownRun, type LoadUnder, createEarlierRunFinder, loadLoadsUnder } from './earlier-runs';
import { replaceLoads } from './replace-loads';

/** A run that was cancelled or never came missed all that it had not loaded. */
async function loadLapsedTurns(tx: Tx, pipelineId: string, from: Date): Promise<UnnamedTurn[]> {
  const lapses = await query<Pick<Row.Occurrence, 'id' | 'runId' | 'failedAt'>>(
    tx,
    sql`SELECT o."id", o."runId", o."failedAt" FROM "Incident" i CROSS JOIN "Occurrence" o
        WHERE i."pipelineId" = ${pipelineId} AND i."step" = ${NO_STEP} AND o."incidentId" = i."id" AND o."failedAt" >= ${from} AND o."kind" || '' IN ('overdue', 'cancelled')`,
  );
  const guesses = [makeLink(pipelineId, '', makeEnd(namePipelineAsset(pipelineId), 'run'), [])];
  return lapses.map(({ id, runId, failedAt: at }) => ({
    runId: runId || OVERDUE_RUN + id,
    outcome: runId ? 'cancelled' : 'overdue',
    ...{ step: '', at, occurrenceIds: [id], guesses },
  }));
}

const writerKey = ({ assetId, pipelineId, step }: Link) => JSON.stringify([assetId, pipelineId, step]);

/** A run that is past its deadline may still have loaded some things in good time. */
async function loadDoneInTime(tx: Tx, pipelineId: string, at: Date): Promise<LoadUnder[]> {
  const going = await query<{ id: string }>(
    tx,
    sql`SELECT "id" FROM "JudgedRun" WHERE "pipelineId" = ${pipelineId} AND "startedAt" <= ${at}
          AND "startedAt" > ${new Date(at.getTime() - DAY)} AND ("state" = 'running' OR "endedAt" > ${at})`,
  );
  const loads: LoadUnder[] = [];
  for (const { id } of going) loads.push(...(await loadLoadsUnder(tx, id)));
  return loads.filter((load) => load.outcome === 'succeeded' && load.at <= at);
}

function findLateUntil({ outcome, at }: UnnamedTurn, earlier: KnownRun | undefined): Date | null {
  const interval = at.getTime() - (earlier?.topStartedAt.getTime() ?? 0);
  return outcome === 'overdue' ? new Date(at.getTime() + Math.min(interval / 2, LATEST_ARRIVAL)) : null;
}

type TurnRun = Pick<
  Row.JudgedRun,
  'id' | 'groupId' | 'topRunId' | 'topStartedAt' | 'work' | 'countsInParent' | 'definitionHash'
> & { topGroupId: string | null };

const loadTurnRuns = (tx: Tx, turns: UnnamedTurn[]) =>
  inChunks(
    turns.map(({ runId }) => runId),
    (ids) =>
      query<TurnRun>(
        tx,
        sql`SELECT r."id", r."groupId", r."topRunId", r."topStartedAt", r."work", r."countsInParent", r."definitionHash",
              (SELECT top."groupId" FROM "JudgedRun" top WHERE top."id" = r."topRunId") AS "topGroupId"
            FROM "JudgedRun" r WHERE ${isIn(sql`r."id"`, ids)}`,
      ),
  );

async function inferLoads(tx: Tx, pipelineId: string, turns: UnnamedTurn[]): Promise<Load[]> {
  const runs = indexBy(await loadTurnRuns(tx, turns), ({ id }) => id);
  const getStart = ({ runId, at }: UnnamedTurn) => runs.get(runId)?.topStartedAt ?? at;
  const from = turns.map(getStart).reduce((a, b) => (a < b ? a : b));
  const findEarlier = await createEarlierRunFinder(tx, pipelineId, from);
  const loadUsual = memoize(async (runId: string) =>
    (await loadLoadsUnder(tx, runId)).filter(({ outcome }) => outcome !== 'emptied'),
  );

  const inferred: Load[] = [];
  for (const [runId, own] of groupInto(turns, (turn) => turn.runId)) {
    const [first] = own;
    if (!first) continue;
    const run = runs.get(runId);
    const { groupId = runId, topRunId = runId, work = '' } = run ?? {};
    const ids = { runId, groupId, topRunId, topGroupId: run?.topGroupId ?? topRunId };
    const isLeftToParent = !!run?.countsInParent && !work;
    const earlier = isLeftToParent ? undefined : await findEarlier(getStart(first), work);
    const usual = earlier ? await loadUsual(earlier.id) : [];
    if (!usual.length && own.every(({ guesses }) => !guesses.length)) continue;
    const done = run ? await loadLoadsUnder(tx, runId) : await loadDoneInTime(tx, pipelineId, first.at);
    const named = new Set(done.map(({ link }) => writerKey(link)));

    const steps = own.toSorted((a, b) => (a.step < b.step ? 1 : -1));
    const found = steps.flatMap((turn) => {
      const { step, outcome, at, occurrenceIds, guesses } = turn;
      const shown = usual.filter(({ under }) => !step || under === step);
      // Rows know more than a definition does, unless it has changed since.
      const isShown =
        shown.length > 0 && (!step || !guesses.length || earlier?.definitionHash === run?.definitionHash);
      const more = { occurrenceIds, lateUntil: findLateUntil(turn, earlier) };
      return isShown
        ? shown.map(({ link, item }) => makeLoad(ids, link, outcome, at, { ...more, item }))
        : guesses.map((link) => makeLoad(ids, link, outcome, at, more));
    });
    inferred.push(
      ...uniqBy(found, ({ link }) => writerKey(link)).filter(({ link }) => !named.has(writerKey(link))),
    );
  }
  return inferred;
}

/** Works out from earlier runs which assets were due, where a run's own rows do not say. */
export async function judgeUnnamedLoads(tx: Tx, keys: string[], origin: Origin): Promise<void> {
  for (const [pipelineId, day] of findEarliestDays(keys)) {
    // A day early, as days are cut in the team's zone.
    const from = new Date((day - 1) * DAY);
    const found = [
      ...(await query<UnnamedTurn>(
        tx,
        sql`SELECT * FROM "UnnamedTurn" WHERE "pipelineId" = ${pipelineId} AND "at" >= ${from}`,
      )),
      ...(await loadLapsedTurns(tx, pipelineId, from)),
    ];
    const before = await query<Row.Load>(
      tx,
      sql`SELECT * FROM "Load" WHERE "inferredFor" = ${pipelineId} AND "at" >= ${from}`,
    );
    await replaceLoads(
      tx,
      before,
      found.length ? await inferLoads(tx, pipelineId, found) : [],
      pipelineId,
      origin,
    );
  }
}
