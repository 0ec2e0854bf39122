import type { Fact } from './facts';

/** Tracks the runs whose activity rows can be trusted to be all there. */
export class Listings {
  private page = new Set<string>();
  private readonly whole = new Set<string>();
  private readonly damaged = new Set<string>();
  private previous: string[] = [];

  saw(fact: Fact) {
    if (fact.kind === 'attempt') this.page.add(fact.attempt.runId);
  }

  /** Takes any text of a rejected row that may be its run's id. */
  lostRowOf(runId: string) {
    if (runId.length <= 100) this.damaged.add(runId.toLowerCase());
  }

  endPage(more: boolean) {
    // The last page may be empty, and then it ends the listing of the page before it.
    const runIds = this.page.size ? [...this.page] : this.previous;
    if (!more) runIds.forEach((runId) => this.whole.add(runId));
    this.previous = runIds;
    this.page = new Set();
  }

  *finish(): Generator<{ fact: Fact }> {
    this.endPage(!this.page.size);
    for (const runId of this.whole)
      if (!this.damaged.has(runId)) yield { fact: { kind: 'full-listing', runId } };
  }
}
