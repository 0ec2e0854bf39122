import { memoize, uniq } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { isControl } from '@/lib/rules/definitions/step-kinds';
import type { FamilyMember } from '@/lib/rules/diagnosis/diagnose';
import type { Failure } from '@/lib/rules/diagnosis/failures';
import { type Item, hasRun, getItemName } from '@/lib/rules/diagnosis/items';
import { startsJob, waitsForJob } from '@/lib/rules/diagnosis/started-jobs';
import { type RunCause, type RunFacts, getOccurrenceId } from '@/lib/rules/diagnosis/types';
import type { Asked } from '@/lib/rules/effects/effect';
import type { Load } from './loads';
import type { StepEnds } from './step-ends';

export type Member = FamilyMember<RunFacts & { pipelineId: string }>;

export const listOccurrenceIds = (causes: RunCause[]) =>
  uniq(causes.map(({ cause }) => getOccurrenceId(cause))).sort();

/** How a turn to write went. With `checked` false, it proves nothing even in a run that was checked. */
export type Result = Pick<Load, 'outcome' | 'at'> &
  Partial<Pick<Load, 'startedAt' | 'item' | 'rows' | 'occurrenceIds' | 'checked'>>;

export type StepTurn = Result & { step: string; ends: StepEnds };

/** The items of one run that do work, and how each went. */
export class ItemTurns {
  readonly items: Item[];
  readonly ownCauses: Map<string, RunCause[]>;
  readonly failures: Map<Item | null, Failure>;
  private readonly failedSteps: Set<string>;
  private readonly started;
  private readonly findNamedItems = memoize(({ cause }: RunCause) => {
    const names = new Set(cause.items);
    return new Set(this.member.layout.itemsOf(cause.step).filter((item) => names.has(getItemName(item))));
  });

  constructor(
    readonly member: Member,
    children: Member[],
  ) {
    const { layout, diagnosis, facts } = member;
    this.items = layout.items.filter(
      (item) => hasRun(item) && !isControl(item.kind) && !layout.isHandler(item.step),
    );
    this.ownCauses = groupInto(
      diagnosis.causes.filter(({ cause }) => cause.runId === facts.id),
      ({ cause }) => cause.step,
    );
    this.failures = indexBy(diagnosis.failures, ({ item }) => item);
    this.failedSteps = new Set(diagnosis.failures.map(({ step }) => step));
    this.started = indexBy(children, ({ call }) => call?.attempt?.id);
  }

  ask(item: Item): Asked {
    // A failed attempt may have no input on record.
    const { step, type, details } =
      item.attempts.findLast((one) => one.details?.does ?? one.details?.labels ?? one.details?.callee) ??
      item.last;
    const job = this.started.get(item.last.id);
    const { home, pipelineId } = (job?.partOfStep ? job : this.member).facts;
    const isOfJob = home && home.kind !== 'pipeline';
    return { step, type, details: isOfJob ? { ...details, callee: home.itemId || pipelineId } : details };
  }

  /** The log may say that an item failed though its row is green. One that names no item may mean any. */
  findCauses(item: Item): RunCause[] {
    const logged = this.failedSteps.has(item.step) ? [] : (this.ownCauses.get(item.step) ?? []);
    return (
      this.failures.get(item)?.causes ??
      logged.filter((one) => !this.findNamedItems(one).size || this.findNamedItems(one).has(item))
    );
  }

  judge(item: Item): Result {
    const startedAt = new Date(item.start);
    const begun = { at: startedAt, startedAt, item: getItemName(item) };
    const causes = this.findCauses(item);
    if (causes.length) return { ...begun, outcome: 'failed', occurrenceIds: listOccurrenceIds(causes) };
    if (item.state !== 'succeeded')
      return { ...begun, outcome: item.state === 'cancelled' ? 'cancelled' : 'running' };
    const rows = item.last.details?.rowsCopied ?? null;
    const done: Result = { outcome: 'succeeded', at: new Date(item.end), startedAt, item: begun.item, rows };

    // A step that starts a child run or a job has done only as much as that has.
    const child = this.started.get(item.last.id);
    if (!child) return this.waits(item) ? done : { ...begun, outcome: 'unseen' };
    const { causes: inside, state, verdict } = child.diagnosis;
    if (inside.length) return { ...begun, outcome: 'failed', occurrenceIds: listOccurrenceIds(inside) };
    if (state === 'running' || state === 'cancelled') return { ...begun, outcome: state };
    return {
      ...done,
      at: new Date(Math.max(item.end, child.call?.waited ? 0 : Number(child.facts.run?.endedAt ?? 0))),
      checked: child.partOfStep ? state === 'succeeded' : verdict === 'clean' || verdict === 'retried',
    };
  }

  private waits({ kind, step, last }: Item): boolean {
    const { wiring } = this.member.layout;
    if (kind === 'call') return !!(last.details?.waits ?? wiring?.get(step)?.step.call?.waits);
    return !startsJob(last) || waitsForJob(last, wiring);
  }
}
