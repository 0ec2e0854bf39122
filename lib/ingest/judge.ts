import { setTimeout as sleep } from 'node:timers/promises';
import type { Db, Tx } from '@/lib/db';
import { judgeBaselines, judgeObservedLimits } from './judge-baselines';
import { judgeDays } from './judge-days';
import { judgeIdentity } from './judge-identity';
import { judgeIncidents } from './judge-incidents';
import { judgeRuns } from './judge-runs';
import { type Origin, type PendingKind, clearPending, markAllForRebuild, nextPending } from './pending';

async function judgePipelines(tx: Tx, pipelineIds: string[], origin: Origin) {
  for (const pipelineId of pipelineIds) {
    await judgeObservedLimits(tx, pipelineId);
    await judgeBaselines(tx, pipelineId);
    await judgeIncidents(tx, pipelineId, origin);
  }
}

/** Each stage reads what those before it wrote. The sizes keep a transaction short. */
const STAGES: {
  kind: PendingKind;
  size: number;
  judge: (tx: Tx, keys: string[], origin: Origin) => Promise<void>;
}[] = [
  { kind: 'identity', size: 1, judge: (tx, _, origin) => judgeIdentity(tx, origin) },
  { kind: 'run', size: 250, judge: judgeRuns },
  { kind: 'day', size: 60, judge: judgeDays },
  { kind: 'pipeline', size: 10, judge: judgePipelines },
];

async function judgeSome(tx: Tx): Promise<boolean> {
  for (const { kind, size, judge } of STAGES) {
    const next = await nextPending(tx, kind, size);
    if (!next) continue;
    await clearPending(tx, kind, next.keys);
    await judge(tx, next.keys, next.origin);
    return true;
  }
  return false;
}

/** Judges everything that is waiting, whichever process stored it. Safe to stop and to run twice at once. */
export async function judgePending(db: Db, signal?: AbortSignal): Promise<void> {
  // The pause lets another process take the write lock.
  while (!signal?.aborted && (await db.write(judgeSome))) await sleep(2);
}

export async function rebuild(db: Db): Promise<void> {
  await db.write(markAllForRebuild);
  await judgePending(db);
}
