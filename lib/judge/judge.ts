import { setTimeout as sleep } from 'node:timers/promises';
import { forgetAnswers } from '@/lib/base/answer-cache';
import type { Db, Tx } from '@/lib/db';
import { wipeLeftovers } from './redaction/leftovers';
import { redactStored } from './redaction/redact-stored';
import { judgeUnnamedLoads } from './assets/infer-loads';
import { judgeAssets } from './assets/judge-assets';
import { judgeLineage } from './assets/judge-lineage';
import { judgeReports } from './assets/judge-reports';
import { judgeBaselines, judgeObservedLimits } from './judge-baselines';
import { judgeDays } from './judge-days';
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
import {
  type Origin,
  type PendingKind,
  clearPending,
  markAllForRebuild,
  loadNextPending,
} from '@/lib/store/queues/pending';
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
  { kind: 'incident', size: 100, judge: judgeIncidents },
  { kind: 'acceptance', size: 100, judge: followAcceptances },
  { kind: 'closing', size: 500, judge: storeClosings },
  { kind: 'standing', size: 500, judge: (tx, keys, origin) => storeStandings(tx, keys.map(Number), origin) },
  { kind: 'day', size: 180, judge: judgeDays },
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
const TURN_MS = 100;

/** New facts go through every stage ahead of a rebuild, which may take many minutes. */
async function findNextBatch(tx: Tx, withRebuild: boolean) {
  let rebuilding = null;
  for (const stage of STAGES) {
    const next = await loadNextPending(tx, stage.kind, stage.size * ('gather' in stage ? JUDGES_AT_ONCE : 1));
    if (!next) continue;
    // No run can be placed until identities are settled.
    if (next.origin !== 'rebuild' || stage.kind === 'identity') return { stage, ...next };
    rebuilding ??= { stage, ...next };
  }
  return withRebuild ? rebuilding : null;
}

async function judgeBatches(tx: Tx, stage: Stage & PlainStage, first: string[], origin: Origin) {
  const until = performance.now() + TURN_MS;
  for (let keys = first; keys.length;) {
    await clearPending(tx, stage.kind, keys, origin);
    await stage.judge(tx, keys, origin);
    if (stage.size === 1 || performance.now() > until) return;
    const next = await loadNextPending(tx, stage.kind, stage.size);
    keys = next?.origin === origin ? next.keys : [];
  }
}

/** Says whether there was anything to judge. */
async function takeTurn(db: Db, withRebuild: boolean, setbacks: Setbacks): Promise<boolean> {
  let runs: RunBatch | undefined;
  try {
    const wasWaiting = await db.write(async (tx) => {
      const next = await findNextBatch(tx, withRebuild);
      if (!next) return false;
      const { stage, keys, origin } = next;
      if ('gather' in stage) await (runs = new RunBatch(stage, origin, setbacks)).begin(tx, keys);
      else await judgeBatches(tx, stage, keys, origin);
      return true;
    });
    await runs?.finish(db);
    return wasWaiting;
  } catch (error) {
    if (!runs) throw error;
    runs.noteFailure(error);
    return true;
  }
}

async function judgeUntilDone(db: Db, withRebuild: boolean, signal?: AbortSignal) {
  const setbacks = new Setbacks();
  // The pause lets another process take the write lock.
  while (!signal?.aborted && (await takeTurn(db, withRebuild, setbacks))) await sleep(2);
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
