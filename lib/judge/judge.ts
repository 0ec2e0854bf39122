import { setTimeout as sleep } from 'node:timers/promises';
import { zip } from 'es-toolkit';
import { forgetAnswers } from '@/lib/base/answer-cache';
import type { Db, Tx } from '@/lib/db';
import { markAside } from '@/lib/db/revision';
import { wipeLeftovers } from './redaction/leftovers';
import { redactStored } from './redaction/redact-stored';
import { judgeUnnamedLoads } from './assets/infer-loads';
import { judgeAssets } from './assets/judge-assets';
import { judgeLineage } from './assets/judge-lineage';
import { judgeReports } from './assets/judge-reports';
import { judgeBaselines, judgeObservedLimits } from './judge-baselines';
import { judgeDayTotals, judgeDays } from './judge-days';
import { judgeDebuts } from './judge-debuts';
import { gatherEntries, gatherMarkedRuns } from './judge-entries';
import { judgeIdentity } from './judge-identity';
import { judgeIncidents } from './judge-incidents';
import { judgeOutages } from './judge-outages';
import { judgeOutcomes } from './judge-outcomes';
import { judgeOverdue } from './judge-overdue';
import { judgeStuck } from './judge-stuck';
import { followAcceptances } from './affected-closings';
import { matchRunbooks } from './match-runbooks';
import { storeClosings } from './store-closings';
import { storeStandings } from './store-standings';
import { RunBatch, type RunStage } from './run-batch';
import { Setbacks } from './setbacks';
import { StageSetbacks, holdUnplacedRuns, releaseKeys } from './stage-setbacks';
import {
  type Origin,
  type PendingKind,
  clearPending,
  markAllForRebuild,
  loadNextPending,
  loadWaitingOrigins,
} from '@/lib/store/queues/pending';
import { listRetries, restoreMarks } from '@/lib/store/queues/set-aside';
import { resettleRows } from '@/lib/store/facts/store-log';

async function judgePipelines(tx: Tx, pipelineIds: string[]) {
  for (const pipelineId of pipelineIds) {
    await judgeObservedLimits(tx, pipelineId);
    await judgeBaselines(tx, pipelineId);
    await judgeDebuts(tx, pipelineId);
  }
}

interface PlainStage {
  size: number;
  judge(tx: Tx, keys: string[], origin: Origin): Promise<void>;
}
type Stage = { kind: PendingKind } & (PlainStage | RunStage);

/** Each stage reads what those before it wrote. The sizes keep a transaction short. */
const STAGES: Stage[] = [
  { kind: 'identity', size: 1, judge: (tx, _, origin) => judgeIdentity(tx, origin) },
  { kind: 'redaction', size: 1, judge: redactStored },
  { kind: 'log', size: 500, judge: resettleRows },
  { kind: 'run', size: 250, gather: gatherMarkedRuns },
  { kind: 'entry', size: 250, gather: gatherEntries, holdsLock: true },
  { kind: 'incident', size: 400, judge: judgeIncidents },
  { kind: 'acceptance', size: 100, judge: followAcceptances },
  { kind: 'closing', size: 500, judge: storeClosings },
  { kind: 'standing', size: 500, judge: (tx, keys, origin) => storeStandings(tx, keys.map(Number), origin) },
  { kind: 'day', size: 180, judge: judgeDays },
  { kind: 'total', size: 30, judge: judgeDayTotals },
  { kind: 'pipeline', size: 10, judge: judgePipelines },
  // These three add occurrences, whose incidents are then judged in their turn.
  { kind: 'outcome', size: 100, judge: judgeOutcomes },
  { kind: 'due', size: 100, judge: judgeOverdue },
  { kind: 'running', size: 1, judge: judgeStuck },
  { kind: 'outage', size: 500, judge: judgeOutages },
  { kind: 'load', size: 100, judge: judgeUnnamedLoads },
  { kind: 'report', size: 100, judge: judgeReports },
  { kind: 'lineage', size: 1, judge: (tx, _, origin) => judgeLineage(tx, origin) },
  { kind: 'asset', size: 100, judge: judgeAssets },
  { kind: 'match', size: 900, judge: matchRunbooks },
];

/** So many processes can each find runs that no other is judging. */
const JUDGES_AT_ONCE = 4;
/** A commit costs as much as a small batch, so one transaction takes batches of a kind for this long. */
const TURN_MS = 250;

/** New facts go through every stage ahead of a rebuild, which may take many minutes. */
async function findNextBatch(tx: Tx, withRebuild: boolean) {
  const origins = await loadWaitingOrigins(
    tx,
    STAGES.map(({ kind }) => kind),
  );
  const waiting = zip(STAGES, origins).flatMap(([stage, origin]) => (origin ? { stage, origin } : []));
  // No run can be placed until identities are settled.
  const news = waiting.find(({ stage, origin }) => origin !== 'rebuild' || stage.kind === 'identity');
  const next = news ?? (withRebuild ? waiting[0] : undefined);
  if (!next) return null;
  const { stage, origin } = next;
  const size = stage.size * ('gather' in stage ? JUDGES_AT_ONCE : 1);
  return { stage, origin, keys: await loadNextPending(tx, stage.kind, origin, size) };
}

/** `onBatch` hears of each batch before it is judged. */
async function judgeBatches(
  tx: Tx,
  { stage, keys: first, origin }: { stage: Stage & PlainStage; keys: string[]; origin: Origin },
  setbacks: StageSetbacks,
  onBatch: (keys: string[]) => void,
) {
  const [until, limit] = [performance.now() + TURN_MS, setbacks.getLimit(stage.kind)];
  for (let keys = first.slice(0, limit); keys.length;) {
    if (await setbacks.restoreOwedNews(tx, stage.kind, keys, origin)) return;
    onBatch(keys);
    await clearPending(tx, stage.kind, keys, origin);
    await releaseKeys(tx, stage.kind, keys, origin);
    await stage.judge(tx, keys, origin);
    if (limit || stage.size === 1 || performance.now() > until) return;
    keys = await loadNextPending(tx, stage.kind, origin, stage.size);
  }
}

/** Says whether there was anything to judge. */
async function takeTurn(db: Db, withRebuild: boolean, ofRuns: Setbacks, ofStages: StageSetbacks) {
  let runs: RunBatch | undefined;
  let batch: { stage: Stage; keys: string[] } | undefined;
  try {
    const wasWaiting = await db.write(async (tx) => {
      const next = await findNextBatch(tx, withRebuild);
      if (!next) {
        markAside(tx);
        return false;
      }
      const { stage, keys, origin } = next;
      if (!('gather' in stage))
        await judgeBatches(tx, { stage, keys, origin }, ofStages, (keys) => {
          batch = { stage, keys };
        });
      else if (stage.kind !== 'run' || !(await holdUnplacedRuns(tx, keys)))
        await (runs = new RunBatch(stage, origin, ofRuns)).begin(tx, keys);
      return true;
    });
    await runs?.finish(db);
    if (batch) ofStages.noteSuccess(batch.stage);
    return wasWaiting;
  } catch (error) {
    if (runs) runs.noteFailure(error);
    else if (batch) await ofStages.noteFailure(db, batch.stage.kind, batch.keys, error);
    else throw error;
    return true;
  }
}

async function judgeUntilDone(db: Db, withRebuild: boolean, signal?: AbortSignal) {
  const retries = await listRetries(db);
  if (retries.length) await db.write((tx) => restoreMarks(tx, retries));
  const [ofRuns, ofStages] = [new Setbacks(), new StageSetbacks()];
  // The pause lets another process take the write lock.
  while (!signal?.aborted && (await takeTurn(db, withRebuild, ofRuns, ofStages))) await sleep(2);
  forgetAnswers();
  if (!signal?.aborted) await wipeLeftovers(db);
}

/** Judges everything that is waiting, whichever process stored it. Safe to stop and to run twice at once. */
export const judgePending = (db: Db, signal?: AbortSignal) => judgeUntilDone(db, true, signal);

/** Judges new facts only, and leaves any rebuild to the worker. */
export const judgeNews = (db: Db, signal?: AbortSignal) => judgeUntilDone(db, false, signal);

const PATIENCE_MS = 2000;

/** A decision that bears on assets. The answer waits a moment for them, so that the next page shows its effect. */
export async function writeAndJudge<Result>(db: Db, work: (tx: Tx) => Promise<Result>): Promise<Result> {
  const result = await db.write(work);
  await judgeNews(db.limit?.whole ?? db, AbortSignal.timeout(PATIENCE_MS));
  return result;
}

export async function rebuildJudgements(db: Db): Promise<void> {
  await db.write(markAllForRebuild);
  await judgePending(db);
}
