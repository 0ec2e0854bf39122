import { groupInto } from '@/lib/collections';
import { stateOf } from '@/lib/formats/status';
import { matchCalls } from './calls';
import { diagnoseRun, startOf } from './diagnose-run';
import { Layout } from './layout';
import type { Call, Diagnosis, RunFacts } from './types';

export interface FamilyMember<Facts extends RunFacts = RunFacts> {
  facts: Facts;
  diagnosis: Diagnosis;
  /** It may be a run that has not been seen. */
  parentRunId: string | null;
  call: Call | null;
  topRunId: string;
  topStartedAt: Date;
}

const MAX_GENERATIONS = 100;

/** Each run's parent: the one it names, or else the first that called it. A link that would close a cycle is dropped. */
function parentsOf(runs: RunFacts[]): Map<string, string> {
  const parents = new Map<string, string>();
  function link(child: string | null, parent: string | null | undefined) {
    if (!child || !parent || parents.has(child)) return;
    let generations = 0;
    for (let up: string | undefined = parent; up; up = parents.get(up))
      if (up === child || ++generations > MAX_GENERATIONS) return;
    parents.set(child, parent);
  }
  for (const { id, run } of runs) link(id, run?.parentRunId);
  for (const { id, attempts } of runs) {
    for (const { childRunId, status } of attempts) if (stateOf(status) !== 'skipped') link(childRunId, id);
  }
  return parents;
}

/** Diagnoses whole families, children first. Every known relative of a run must be among `runs`. */
export function diagnose<Facts extends RunFacts>(runs: Facts[], errorWords: string[]): FamilyMember<Facts>[] {
  const starts = new Map(runs.map((facts) => [facts.id, startOf(facts).getTime()]));
  const ordered = runs.toSorted(
    (a, b) => (starts.get(a.id) ?? 0) - (starts.get(b.id) ?? 0) || (a.id < b.id ? -1 : 1),
  );
  const parents = parentsOf(ordered);
  const children = groupInto(ordered, ({ id }) => parents.get(id));

  const members: FamilyMember<Facts>[] = [];
  function visit(
    facts: Facts,
    call: Call | null,
    top: Pick<FamilyMember, 'topRunId' | 'topStartedAt'>,
  ): Diagnosis {
    const layout = new Layout(facts.attempts, facts.wiring);
    const called = [...matchCalls(facts, layout, children.get(facts.id) ?? [])];
    const diagnosed = called.map(([child, how]) => ({ ...how, diagnosis: visit(child, how, top) }));
    const diagnosis = diagnoseRun(facts, layout, diagnosed, errorWords);
    members.push({ facts, diagnosis, parentRunId: parents.get(facts.id) ?? null, call, ...top });
    return diagnosis;
  }
  for (const facts of ordered) {
    const parent = parents.get(facts.id);
    if (!parent || !starts.has(parent))
      visit(facts, null, { topRunId: parent ?? facts.id, topStartedAt: startOf(facts) });
  }
  return members;
}
