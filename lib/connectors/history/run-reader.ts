import { chunk, mapAsync, partition } from 'es-toolkit';
import { indexBy } from '@/lib/collections';
import { HOUR } from '@/lib/days';
import type { Row, Tx } from '@/lib/db';
import { upsert } from '@/lib/db/upsert';
import { stateOf } from '@/lib/formats/status';
import type { Batch, Progress, Sync } from '@/lib/sources/kind';
import { isUnknownId } from '../azure/service-error';
import { endsSync } from './isolate';
import { newsAmong } from './news';
import { type Reading, type RunState, hasEnded, readSteps } from './read-steps';
import type { RunFact, RunRef, RunService } from './run-service';
import { dueBy, timeOf } from './timing';

const AT_ONCE = 4;
const PER_BATCH = 20;
const LEAST_GAP_MS = 30_000;
/** After this many failures in a row, a pipeline's other runs wait for the next sync. */
const STRIKES = 3;
/** A run that has failed to be read this often is tried only now and then, so that it cannot keep its source failing. */
const MANY_FAILURES = 12;

interface Outcome extends Omit<Reading, 'next'> {
  ref: RunRef;
  live: boolean;
  /** Undefined leaves the run's place in the queue as it is. */
  next?: Reading['next'];
  failures?: number;
}

/** Stores runs with their activity runs, and keeps a queue of those that need another look. One serves one sync. */
export class RunReader {
  private readonly read = new Set<string>();
  private readonly strikes = new Map<string, number>();
  private readonly nextSync: Date;

  constructor(
    private readonly sync: Sync<unknown>,
    private readonly service: RunService,
    private readonly watchedSince: number,
  ) {
    this.nextSync = new Date(timeOf(sync) + sync.everyMs);
  }

  /**
   * Stores what is new in a list of runs, newest first, and `closing` with the last of them. The activity runs
   * of failed runs are read at once, so that an incident starts with its real cause. Others can wait in the queue.
   */
  async take(
    facts: RunFact[],
    placeOf: (fact: RunFact) => string,
    closing: Omit<Batch, 'origin' | 'also'>,
  ): Promise<void> {
    const news = await newsAmong(this.sync, facts);
    news.sort((a, b) => b.fact.run.startedAt.getTime() - a.fact.run.startedAt.getTime());
    const batches = news.length ? chunk(news, PER_BATCH) : [[]];
    for (const batch of batches) {
      const outcomes = await mapAsync(
        batch,
        ({ fact, needsSteps }) => this.listed(fact, placeOf(fact), needsSteps),
        { concurrency: AT_ONCE },
      );
      await this.store(outcomes, batch === batches.at(-1) ? closing : {});
    }
  }

  /** Works through the queue, newest first. Gives progress if it runs out of time. */
  async follow(): Promise<Progress | undefined> {
    const { sync } = this;
    const { followedRun } = sync.db.client;
    const due = {
      sourceId: sync.sourceId,
      OR: [
        { dueAt: { lte: new Date(dueBy(timeOf(sync))) } },
        ...(sync.forced ? [{ dueAt: { not: null } }] : []),
      ],
    };
    const before = (last?: Row.FollowedRun) =>
      last
        ? {
            OR: [
              { startedAt: { lt: last.startedAt } },
              { startedAt: last.startedAt, runId: { lt: last.runId } },
            ],
          }
        : {};
    const backlog = sync.cursors.get('backlog') as { total: number } | undefined;
    const total = Math.max(backlog?.total ?? 0, await followedRun.count({ where: due }));

    for (let last: Row.FollowedRun | undefined, worked = false; ;) {
      const where = { AND: [due, before(last)] };
      const rows = await followedRun.findMany({
        where,
        orderBy: [{ startedAt: 'desc' }, { runId: 'desc' }],
        take: PER_BATCH,
      });
      if (!rows.length) break;
      // A slice that has not shortened the queue goes on, or the next would only repeat it.
      if (worked && sync.outOfTime()) {
        await sync.store({ origin: 'backfill', cursors: { backlog: { total } } });
        return { done: total - (await followedRun.count({ where })), total, unit: 'runs' };
      }
      const wanted = rows.filter(({ runId, place }) => !this.read.has(runId) && this.canRead(place));
      const runs = await sync.db.client.run.findMany({
        where: { id: { in: wanted.map(({ runId }) => runId) } },
        select: { id: true, status: true, endedAt: true },
      });
      const stored = indexBy(runs, ({ id }) => id);
      const outcomes = await mapAsync(wanted, async (row) => this.followed(row, stored.get(row.runId)), {
        concurrency: AT_ONCE,
      });
      await this.store(outcomes, {});
      last = rows.at(-1);
      worked ||= outcomes.some(({ next }) => next === 'done' || next === 'never');
    }
    if (backlog) await sync.store({ origin: 'backfill', cursors: { backlog: null } });
  }

  /** When to sync again, for the queue or for the next list of runs. */
  async againAt(nextList: number): Promise<Date> {
    const now = timeOf(this.sync);
    const where = { sourceId: this.sync.sourceId, dueAt: { gt: new Date(now) } };
    const { _min } = await this.sync.db.client.followedRun.aggregate({ where, _min: { dueAt: true } });
    return new Date(
      Math.max(
        now + LEAST_GAP_MS,
        Math.min(nextList, _min.dueAt?.getTime() ?? Infinity, this.nextSync.getTime()),
      ),
    );
  }

  private canRead(place: string) {
    return this.service.nameOf(place) !== undefined && (this.strikes.get(place) ?? 0) < STRIKES;
  }

  private isLive(run: RunState, { startedAt }: RunRef) {
    return !hasEnded(run) || (run.endedAt ?? startedAt).getTime() >= this.watchedSince;
  }

  private async listed(fact: RunFact, place: string, needsSteps: boolean): Promise<Outcome> {
    const { run } = fact;
    const ref = { runId: run.id, place, startedAt: run.startedAt };
    const alone = { ref, live: this.isLive(run, ref), facts: [fact], rejected: [] };
    if (!needsSteps) return alone;
    const urgent = stateOf(run.status) === 'failed' || (alone.live && !this.sync.outOfTime());
    if (!urgent || !this.canRead(place)) return { ...alone, next: this.sync.clock.now() };
    const outcome = await this.tolerating(alone, 0, async () => this.steps(ref, run));
    return { ...outcome, facts: [...new Set([fact, ...outcome.facts])] };
  }

  private followed(row: Row.FollowedRun, stored: RunState | undefined): Promise<Outcome> | Outcome {
    const nothing = { ref: row, live: !stored || this.isLive(stored, row), facts: [], rejected: [] };
    if (!this.canRead(row.place)) return nothing;
    return this.tolerating(nothing, row.failures, async () => {
      if (stored && hasEnded(stored)) return this.steps(row, stored);
      const fact = await this.service.fetchRun(row);
      const reading = await this.steps(row, fact.run);
      return { ...reading, facts: [fact, ...reading.facts] };
    });
  }

  private steps(ref: RunRef, run: RunState) {
    return readSteps(this.service, ref, run, timeOf(this.sync), this.nextSync);
  }

  private async tolerating(base: Outcome, failures: number, read: () => Promise<Reading>): Promise<Outcome> {
    const { runId, place } = base.ref;
    this.read.add(runId);
    try {
      const reading = await read();
      this.strikes.delete(place);
      return { ...base, ...reading };
    } catch (error) {
      if (endsSync(error, this.sync.signal)) throw error;
      if (isUnknownId(error))
        return {
          ...base,
          next: 'never',
          rejected: [{ place: `Run ${runId}`, reason: 'the service dropped it before it was seen to end' }],
        };
      this.strikes.set(place, (this.strikes.get(place) ?? 0) + 1);
      this.sync.problem(`Activity runs of ${this.service.nameOf(place)}: ${this.service.explain(error)}`);
      return {
        ...base,
        failures: failures + 1,
        next: new Date(timeOf(this.sync) + (failures < MANY_FAILURES ? 0 : 6 * HOUR)),
      };
    }
  }

  private async store(outcomes: Outcome[], closing: Omit<Batch, 'origin' | 'also'>) {
    const [live, history] = partition(outcomes, (outcome) => outcome.live);
    const batchOf = (own: Outcome[], origin: Batch['origin'], more: typeof closing): Batch => ({
      origin,
      cursors: more.cursors,
      facts: [...own.flatMap(({ facts }) => facts), ...(more.facts ?? [])],
      rejected: [...own.flatMap(({ rejected }) => rejected), ...(more.rejected ?? [])],
      also: (tx) => this.requeue(tx, own),
    });
    // What closes a list is news even when its runs are not: it is how a run that never started shows.
    if (history.length) await this.sync.store(batchOf(history, 'backfill', {}));
    if (live.length || Object.keys(closing).length) await this.sync.store(batchOf(live, 'live', closing));
  }

  private async requeue(tx: Tx, outcomes: Outcome[]) {
    const { sourceId } = this.sync;
    const done = outcomes.filter(({ next }) => next === 'done').map(({ ref }) => ref.runId);
    if (done.length) await tx.client.followedRun.deleteMany({ where: { sourceId, runId: { in: done } } });
    const rows = outcomes.flatMap(({ ref: { runId, place, startedAt }, next, failures = 0 }) =>
      next && next !== 'done'
        ? { sourceId, runId, place, startedAt, failures, dueAt: next === 'never' ? null : next }
        : [],
    );
    await upsert(tx, 'FollowedRun', rows, { key: ['sourceId', 'runId'] });
  }
}
