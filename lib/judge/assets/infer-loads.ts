import { chunk, uniqBy } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { DAY } from '@/lib/base/days';
import { type Row, type Tx, sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { type Link, makeEnd, makeLink } from '@/lib/rules/assets/links';
import { LATEST_ARRIVAL, type Load, OVERDUE_RUN, type UnnamedTurn, makeLoad } from '@/lib/rules/assets/loads';
import { namePipelineAsset } from '@/lib/rules/assets/names';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import { type Origin, findEarliestDays } from '@/lib/store/queues/pending';
import { type KnownRun, type LoadUnder, createEarlierRunFinder, createLoadLister } from './earlier-runs';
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
  const ids = going.map(({ id }) => id);
  return ids
    .flatMap(await createLoadLister(tx, ids))
    .filter((load) => load.outcome === 'succeeded' && load.at <= at);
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

/** One run's turns, and the earlier run that shows what they would have loaded. */
interface Case {
  runId: string;
  own: UnnamedTurn[];
  at: Date;
  run?: TurnRun;
  earlier?: KnownRun;
}

/** Those with nothing to go by are left out. */
async function listCases(tx: Tx, pipelineId: string, turns: UnnamedTurn[]): Promise<Case[]> {
  const runs = indexBy(await loadTurnRuns(tx, turns), ({ id }) => id);
  const getStart = ({ runId, at }: UnnamedTurn) => runs.get(runId)?.topStartedAt ?? at;
  const from = turns.map(getStart).reduce((a, b) => (a < b ? a : b));
  const findEarlier = await createEarlierRunFinder(tx, pipelineId, from);
  const cases: Case[] = [];
  for (const [runId, own] of groupInto(turns, (turn) => turn.runId)) {
    const [first] = own;
    if (!first) continue;
    const run = runs.get(runId);
    const isLeftToParent = !!run?.countsInParent && !run.work;
    const earlier = isLeftToParent ? undefined : await findEarlier(getStart(first), run?.work ?? '');
    if (earlier || own.some(({ guesses }) => guesses.length))
      cases.push({ runId, own, at: first.at, run, earlier });
  }
  return cases;
}

function inferMissing({ runId, own, run, earlier }: Case, usual: LoadUnder[], done: LoadUnder[]): Load[] {
  const { groupId = runId, topRunId = runId } = run ?? {};
  const ids = { runId, groupId, topRunId, topGroupId: run?.topGroupId ?? topRunId };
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
  return uniqBy(found, ({ link }) => writerKey(link)).filter(({ link }) => !named.has(writerKey(link)));
}

/** Few, since each may have thousands of loads. */
const CASES_AT_ONCE = 25;

async function inferLoads(tx: Tx, pipelineId: string, turns: UnnamedTurn[]): Promise<Load[]> {
  const inferred: Load[][] = [];
  for (const cases of chunk(await listCases(tx, pipelineId, turns), CASES_AT_ONCE)) {
    const listLoads = await createLoadLister(
      tx,
      cases.flatMap(({ run, earlier }) => [run?.id ?? [], earlier?.id ?? []].flat()),
    );
    for (const one of cases) {
      const usual = one.earlier
        ? listLoads(one.earlier.id).filter(({ outcome }) => outcome !== 'emptied')
        : [];
      const done = one.run ? listLoads(one.runId) : await loadDoneInTime(tx, pipelineId, one.at);
      inferred.push(inferMissing(one, usual, done));
    }
  }
  return inferred.flat();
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
