import { maxBy, minBy, sumBy } from 'es-toolkit';
import { groupInto } from '@/lib/collections';
import { type StepKind, isContainer, isLoop, isReadOnly } from '@/lib/engine/step-kinds';
import type { Wiring } from '@/lib/engine/wiring';
import type { Attempt } from '@/lib/formats/facts';
import { type Item, isWithin, itemsOf } from './items';
import { UNKNOWN_PASS, sortOutRows } from './unnumbered';

interface Container {
  name: string;
  kind: StepKind;
}

/** A run's items, and which container holds which step: from the definition, or else from the rows' times. */
export class Layout {
  readonly items: Item[];
  /** How many failed rows are left out, because nothing tells whether a retry made them good. */
  readonly undecided: number;
  readonly byStep: Map<string, Item[]>;
  private readonly containers = new Map<string, Container[]>();
  private readonly lastPasses = new Map<string, Set<Item | undefined>>();

  constructor(
    attempts: Attempt[],
    readonly wiring: Wiring | null,
  ) {
    const { rows, undecided } = sortOutRows(attempts, wiring);
    this.undecided = undecided;
    this.items = itemsOf(rows);
    this.byStep = groupInto(this.items, ({ step }) => step);
  }

  itemsOf(step: string): Item[] {
    return this.byStep.get(step) ?? [];
  }

  /** Outermost first. */
  containersOf(step: string): Container[] {
    const known =
      this.wiring?.get(step)?.containers ?? this.containers.get(step) ?? this.inferContainers(step);
    this.containers.set(step, known);
    return known;
  }

  loopsOf(step: string): Container[] {
    return this.containersOf(step).filter(({ kind }) => isLoop(kind));
  }

  isInLoop(step: string): boolean {
    return this.loopsOf(step).length > 0 || this.itemsOf(step).some((item) => item.iteration);
  }

  isReadOnly(step: string): boolean {
    const [item] = this.itemsOf(step);
    return (
      !!item && isReadOnly(item.kind, item.last.details?.method ?? this.wiring?.get(step)?.step.method ?? '')
    );
  }

  isPolling(step: string): boolean {
    return this.isReadOnly(step) && this.loopsOf(step).at(-1)?.kind === 'until';
  }

  /** False for a polling pass that was followed by another, or may yet be. */
  decides(item: Item): boolean {
    if (!this.isPolling(item.step)) return true;
    const last = this.lastPasses.get(item.step) ?? this.findLastPasses(item.step);
    this.lastPasses.set(item.step, last);
    return last.has(item);
  }

  /** Whether two items can belong to the same pass of every loop that they share. */
  areTogether(a: Item, b: Item): boolean {
    if (!a.iteration || !b.iteration || a.iteration === b.iteration) return true;
    if (a.iteration.startsWith(UNKNOWN_PASS) || b.iteration.startsWith(UNKNOWN_PASS))
      return a.step !== b.step;
    const [first, second] = [a, b].map(({ step }) => this.loopsOf(step).at(-1)?.name);
    return a.step !== b.step && first !== second;
  }

  private findLastPasses(step: string) {
    const passes = this.itemsOf(step);
    const untils = this.itemsOf(this.loopsOf(step).at(-1)?.name ?? '');
    if (!untils.length) return new Set([passes.at(-1)]);
    const ended = untils.filter((until) => until.state !== 'running');
    return new Set(
      ended.map((until) =>
        maxBy(
          passes.filter((pass) => isWithin(pass, until)),
          (pass) => pass.end,
        ),
      ),
    );
  }

  private inferContainers(step: string): Container[] {
    const own = this.itemsOf(step);
    const span = (items: Item[]) => sumBy(items, (item) => item.end - item.start) / items.length;
    const holds = (outer: Item, inner: Item) =>
      isWithin(inner, outer) &&
      (isLoop(outer.kind)
        ? inner.iteration !== outer.iteration ||
          (outer.kind === 'until' && inner.attempts.length + own.length > 2)
        : inner.iteration === outer.iteration);
    const around = [...this.byStep].flatMap(([name, outers]) => {
      const kind = outers[0]?.kind;
      if (!kind || !isContainer(kind) || name === step || !own.length) return [];
      const ends = [minBy(own, (item) => item.start), maxBy(own, (item) => item.start)];
      const holdsAll = ends.every((inner) => inner && outers.some((outer) => holds(outer, inner)));
      return holdsAll ? [{ name, kind, span: span(outers) }] : [];
    });
    return around.sort((a, b) => b.span - a.span || (a.name < b.name ? -1 : 1));
  }
}
