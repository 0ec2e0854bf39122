import { clamp, difference, partition } from 'es-toolkit';
import { type Db, type Tx, sql } from '@/lib/db';
import { isIn, loadRowsWith, query } from '@/lib/db/query';
import { readRevision } from '@/lib/db/revision';
import { findPossibleRelatives } from '@/lib/store/facts/call-leads';
import { ORIGINS, type Origin, markPending } from '@/lib/store/queues/pending';
import { restoreMarks } from '@/lib/store/queues/set-aside';
import {
  type Stamps,
  loadStamps,
  redeemStamps,
  removeStamps,
  stampRuns,
} from '@/lib/store/queues/run-stamps';
import { type Assessment, type RunInputs, assessRuns, readRunInputs } from './assess-runs';
import type { Setbacks } from './setbacks';

/** The families that some marks come down to, and how their judgements then take the place of those marks. */
export interface Gathered {
  familyIds: string[];
  store(tx: Tx, assessment: Assessment): Promise<void>;
}

export interface RunStage {
  size: number;
  gather(tx: Tx, keys: string[], origin: Origin): Promise<Gathered>;
  /** Its gathering cannot be done twice, so it must share a transaction with its storing. */
  holdsLock?: boolean;
}

/** A caller that only times tie to a run cannot mark it, and does not find it until it has been judged once. */
async function hasNewRelatives(tx: Tx, familyIds: string[]): Promise<boolean> {
  return difference(await findPossibleRelatives(tx, familyIds), familyIds).length > 0;
}

const [USUAL_ROWS, MOST_TIMES] = [2500, 3];

/** Much of a batch's cost is its commit, so runs with few activity runs go in larger ones. The first stand for the rest. */
async function fillBatch(tx: Tx, keys: string[], { size, holdsLock }: RunStage): Promise<string[]> {
  const first = keys.slice(0, size);
  if (holdsLock || keys.length <= size) return first;
  const [found] = await query<{ rows: number }>(
    tx,
    sql`SELECT COUNT(*) AS "rows" FROM "Attempt" WHERE ${isIn(sql`"runId"`, first)}`,
  );
  return keys.slice(0, size * clamp(Math.floor(USUAL_ROWS / (size + (found?.rows ?? 0))), 1, MOST_TIMES));
}

/**
 * Judges one batch of runs in three steps: it reads their facts under the write lock, applies the rules outside it,
 * and stores the result under it, unless the runs have been marked again meanwhile.
 */
export class RunBatch {
  private keys: string[] = [];
  private inputs?: RunInputs;
  private stamps?: Stamps;
  private gathered?: Gathered;
  /** What the revision is after `begin`, until anyone else writes. */
  private revision?: number;

  constructor(
    private readonly stage: RunStage,
    private readonly origin: Origin,
    private readonly setbacks: Setbacks,
  ) {}

  /** Of the `waiting` keys, those that another process is judging come last. */
  async begin(tx: Tx, waiting: string[]): Promise<void> {
    const taken = await loadStamps(tx, waiting);
    const [free, stamped] = partition(waiting, (key) => !taken.has(key));
    const plan = this.setbacks.plan(await fillBatch(tx, free.length ? free : stamped, this.stage));
    this.keys = plan.keys;
    // What is set aside now may have got the facts that mend it since it failed.
    const deservesRetry = plan.failedWith && !(await redeemStamps(tx, plan.failedWith));

    this.gathered = await this.stage.gather(tx, this.keys, this.origin);
    const { familyIds } = this.gathered;
    if (!this.stage.holdsLock && (await this.markOwedNews(tx, familyIds))) return;
    this.inputs = await readRunInputs(tx, familyIds, plan.aside);
    if (familyIds.length && !plan.holdsLock && !this.stage.holdsLock) {
      this.stamps = await stampRuns(tx, familyIds);
      this.revision = (await readRevision(tx)) + 1;
      return;
    }
    await removeStamps(tx, familyIds);
    await this.gathered.store(tx, assessRuns(this.inputs));
    if (deservesRetry)
      await markPending(tx, 'run', this.keys, this.setbacks.pickRetryOrigin(this.keys, this.origin));
  }

  /** What a set-aside run hides is as much news as it was then, whatever reveals it. Says whether any must go first. */
  private async markOwedNews(tx: Tx, familyIds: string[]): Promise<boolean> {
    if (this.origin === 'live') return false;
    const owed = (await loadRowsWith(tx, 'SetAsideRun', 'runId', [...this.keys, ...familyIds])).filter(
      ({ runId, rank }) => rank > ORIGINS.indexOf(this.origin) && this.setbacks.isFirstPromotion(runId),
    );
    await restoreMarks(
      tx,
      owed.map(({ runId, rank }) => ({ kind: 'run', key: runId, rank })),
    );
    return owed.length > 0;
  }

  /** For after the transaction of `begin`. */
  async finish(db: Db): Promise<void> {
    const { keys, inputs, stamps, gathered } = this;
    if (!inputs || !gathered) return;
    if (stamps) {
      const assessment = assessRuns(inputs);
      const isStored = await db.write(async (tx) => {
        const isUndisturbed = (await readRevision(tx)) === this.revision;
        if (!isUndisturbed && (await hasNewRelatives(tx, gathered.familyIds))) return false;
        if (!(await redeemStamps(tx, stamps))) return false;
        await gathered.store(tx, assessment);
        return true;
      });
      if (!isStored) return this.setbacks.noteOvertaken(keys);
    }
    this.setbacks.noteStored([...keys, ...gathered.familyIds]);
  }

  /** Throws unless another try could help. */
  noteFailure(error: unknown): void {
    if (!this.keys.length) throw error;
    this.setbacks.noteFailure(this.keys, { error, inputs: this.inputs, stamps: this.stamps });
  }
}
