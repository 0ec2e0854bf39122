import { maxBy, minBy, sum, uniq } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { isControl } from '@/lib/rules/definitions/step-kinds';
import { type Failure, getFailureCauses } from '@/lib/rules/diagnosis/failures';
import { hasRun } from '@/lib/rules/diagnosis/items';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import type { ReportedRun } from '@/lib/rules/facts/lineage';
import { findBlockedSteps } from './blocked-steps';
import { type ItemTurns, type Member, type StepTurn, listOccurrenceIds } from './item-turns';
import { type Link, type LinkEnd, catchesUp, makeLink } from './links';
import {
  type Load,
  type LoadOutcome,
  type LoadRun,
  type Mends,
  type UnnamedTurn,
  isMissed,
  makeLoad,
} from './loads';
import { type Lesson, LoggedTurns } from './logged-turns';
import { isSparkStep, listReportedTurns } from './reported-turns';
import { type PipelineSetting, type StepEnds, createEndFinder } from './step-ends';

export const getFailureStart = (failures: Failure[]) =>
  new Date(failures.reduce((first, { item, end }) => Math.min(first, item?.start ?? end), Infinity));

/** The items of a step that write one asset make one load, which is missed if any of them is. */
function mergeLoads([first, ...others]: Load[]): Load[] {
  if (!first || !others.length) return first ? [first] : [];
  const all = [first, ...others];
  const { pipelineId, step, target } = first.link;
  const missed = all.filter(({ outcome }) => isMissed(outcome));
  const deciding =
    minBy(missed, ({ at }) => at.getTime()) ??
    all.find(({ outcome }) => outcome !== 'succeeded') ??
    maxBy(all, ({ at }) => at.getTime()) ??
    first;
  const counts = all.flatMap(({ rows }) => rows ?? []);
  const inputs = uniq(all.map(({ link }) => link)).flatMap((link) => link.inputs);
  return [
    {
      ...deciding,
      link: makeLink(pipelineId, step, target, inputs),
      startedAt: minBy(all, ({ startedAt }) => startedAt.getTime())?.startedAt ?? first.startedAt,
      rows: counts.length && !missed.length ? sum(counts) : null,
      mends: all.every(({ mends }) => mends === first.mends) ? first.mends : '',
      checked: all.every(({ checked }) => checked),
      item: all.every(({ item }) => item === first.item) ? first.item : '',
      occurrenceIds: uniq(missed.flatMap(({ occurrenceIds }) => occurrenceIds)).sort(),
    },
  ];
}

/** What one run's own steps loaded and missed. */
export class StepLoads {
  readonly loads: Load[];
  readonly unnamed: UnnamedTurn[] = [];
  /** What was read by steps whose target is not known. */
  readonly looseReads: LinkEnd[] = [];
  /** The steps whose work makes up for an earlier miss. */
  readonly mending = new Set<string>();
  readonly lessons: Lesson[] = [];
  private readonly found: Load[] = [];
  private readonly own: StepTurn[] = [];
  private readonly emptied = new Map<string, Load>();
  private readonly member: Member;
  private readonly findEnds;
  private readonly ownCauses;

  constructor(
    private readonly turns: ItemTurns,
    private readonly run: LoadRun,
    private readonly setting: PipelineSetting,
    { reports, taught }: { reports: ReportedRun[]; taught: Lesson[] },
  ) {
    this.member = turns.member;
    this.ownCauses = turns.ownCauses;
    this.findEnds = createEndFinder(setting);
    this.addPrunedSteps();
    this.addItems();
    for (const turn of listReportedTurns(turns, this.findEnds, reports)) this.add(turn);
    if (taught.length || this.member.facts.log.some(({ destination }) => destination)) {
      const logged = new LoggedTurns(turns, this.findEnds, [...this.own]);
      for (const turn of logged.list(taught)) this.add(turn);
      this.lessons = logged.lessons;
    }
    this.addMissedSteps();
    const filled = new Set(this.found.map(({ link }) => link.assetId));
    const unfilled = [...this.emptied.values()].filter(({ link }) => !filled.has(link.assetId));
    this.loads = [
      ...groupInto([...this.found, ...unfilled], ({ link }) => link.assetId + link.step).values(),
    ].flatMap(mergeLoads);
  }

  private isChecked(step: string): boolean {
    const { diagnosis, layout, facts } = this.member;
    if (this.ownCauses.has(NO_STEP) || !facts.run) return false;
    // A pipeline may ask about what it has just loaded, before it ends.
    if (diagnosis.state === 'running') return !layout.isInLoop(step);
    return diagnosis.complete && diagnosis.verdict !== 'unchecked';
  }

  private findMends(ends: StepEnds, { assetId, target, step }: Link): Mends {
    if (ends.readsAll && (ends.replaces || this.emptied.has(assetId)))
      // Another step's files in the same folder are not written again.
      return target?.kind === 'folder' || ends.isPart ? 'own' : 'all';
    return catchesUp(this.setting.declared, step) ? 'own' : '';
  }

  private add(turn: StepTurn) {
    const { step, ends, outcome, at, checked = true } = turn;
    if (ends.onlyEmpties && outcome === 'succeeded') {
      for (const link of ends.links) this.emptied.set(link.assetId, makeLoad(this.run, link, 'emptied', at));
      this.mending.add(step);
      return;
    }
    this.own.push(turn);
    for (const link of ends.links) {
      const mends = outcome === 'succeeded' ? this.findMends(ends, link) : '';
      if (mends) this.mending.add(step);
      const { startedAt = at, item = '', rows = null, occurrenceIds = [] } = turn;
      const known = { startedAt, item, rows, occurrenceIds, mends, checked: checked && this.isChecked(step) };
      this.found.push(makeLoad(this.run, link, outcome, at, known));
    }
  }

  private addPrunedSteps() {
    const { facts, layout } = this.member;
    for (const { step, type, startedAt, longestMs, loads, role } of facts.pruned ?? []) {
      if (role !== 'work' || layout.byStep.has(step) || this.ownCauses.has(step)) continue;
      const rows = loads && sum(loads.map(([, copied]) => copied));
      const endedAt = new Date(startedAt.getTime() + (longestMs ?? 0));
      this.add({
        step,
        ends: this.findEnds({ step, type }),
        outcome: 'succeeded',
        at: endedAt,
        startedAt,
        rows,
      });
    }
  }

  private addItems() {
    const { layout } = this.member;
    const unnamed: Failure[] = [];
    for (const item of this.turns.items) {
      const { step, last } = item;
      const ends = this.findEnds(this.turns.ask(item));
      this.add(Object.assign(this.turns.judge(item), { step, ends }));

      const isRead = !layout.isReadOnly(step) || this.setting.declared.some((one) => one.step === step);
      if (isRead && !ends.links.length) this.looseReads.push(...ends.reads);
      // A notebook reports only the tables that it reached.
      if (ends.links.length && (!isSparkStep(last.type) || layout.isInLoop(step))) continue;
      const failure = this.turns.failures.get(item);
      // A child that failed has its own loads.
      if (failure?.causes.some(({ cause }) => cause.runId === this.run.runId)) unnamed.push(failure);
    }
    for (const [step, own] of groupInto(unnamed, (failure) => failure.step))
      this.addUnnamed(step, 'failed', own, null);
  }

  private addUnnamed(step: string, outcome: LoadOutcome, by: Failure[], guess: StepEnds | null) {
    if (this.unnamed.some((turn) => turn.step === step)) return;
    const occurrenceIds = listOccurrenceIds(getFailureCauses(by));
    const guesses = guess && !guess.onlyEmpties ? guess.links : [];
    this.unnamed.push({
      runId: this.run.runId,
      step,
      outcome,
      at: getFailureStart(by),
      occurrenceIds,
      guesses,
    });
  }

  private addMissedSteps() {
    const { layout, diagnosis } = this.member;
    const findDefined = (step: string) =>
      this.findEnds({ step, type: layout.wiring?.get(step)?.step.type ?? '' });
    const rowless = [...this.ownCauses].flatMap(([step, causes]): Failure[] =>
      layout.byStep.has(step) || step === NO_STEP
        ? []
        : causes.map((one) => ({ step, item: null, end: one.cause.failedAt.getTime(), causes: [one] })),
    );
    for (const [step, own] of groupInto(rowless, (failure) => failure.step))
      this.addUnnamed(step, 'failed', own, findDefined(step));

    for (const { wired, by, isCertain } of findBlockedSteps(layout, diagnosis.failures)) {
      const { name: step, kind } = wired.step;
      if (isControl(kind)) continue;
      const ends = findDefined(step);
      // Other passes wrote the same asset, so earlier runs would show nothing to be missing.
      if (ends.links.length && isCertain && layout.itemsOf(step).some(hasRun))
        this.add({
          ...{ step, ends, outcome: 'skipped', at: getFailureStart(by) },
          occurrenceIds: listOccurrenceIds(getFailureCauses(by)),
        });
      else this.addUnnamed(step, 'skipped', by, isCertain ? ends : null);
    }
  }
}
