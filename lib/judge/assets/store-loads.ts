import { isEqual } from 'es-toolkit';
import { runWithinTime } from '@/lib/base/time-limit';
import type { Row, Tx } from '@/lib/db';
import { deleteWith, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import {
  type FamilyLoads,
  type Surroundings,
  type TaughtLesson,
  listFamilyLoads,
} from '@/lib/rules/assets/family-loads';
import type { Member } from '@/lib/rules/assets/item-turns';
import { type Load, type UnnamedTurn, isMissed } from '@/lib/rules/assets/loads';
import { joinLinks } from '@/lib/store/loaders/asset-links';
import { loadReportedRuns } from '@/lib/store/loaders/lineage';
import { markAssets } from '@/lib/store/queues/asset-marks';
import { type Origin, markPending } from '@/lib/store/queues/pending';
import { loadLessons, storeLessons } from './lessons';
import { replaceLoads } from './replace-loads';

const stepKey = (runId: string, step: string) => `${runId}/${step}`;

const isFromRow = ({ link: { target, inputs } }: Load) =>
  [target, ...inputs].some((end) => end && !['definition', 'person'].includes(end.evidence));

const nameKey = ({ runId, link }: Load) => `${runId}/${link.target?.name}`;

/** The loads of some families, and what they were listed from. */
export interface ListedLoads extends Surroundings {
  members: Member[];
  found: FamilyLoads;
  timeLimitMs: number;
}

/** Storing runs can change their work, or teach a lesson that bears on them. Their loads are then listed again. */
async function settleLoads(tx: Tx, listed: ListedLoads, work: Map<string, string>, origin: Origin) {
  const { members, timeLimitMs } = listed;
  const runs = members.map(({ facts }) => facts);
  const list = (lessons: TaughtLesson[]) =>
    runWithinTime(timeLimitMs, () => listFamilyLoads(members, { ...listed, work, lessons }));
  const found = isEqual(work, listed.work) ? listed.found : list(listed.lessons);
  const since = await storeLessons(
    tx,
    runs.map(({ id }) => id),
    found.lessons,
    origin,
  );
  const isTaught = members.some(
    ({ facts, diagnosis: { startedAt } }) => startedAt > (since.get(facts.pipelineId) ?? startedAt),
  );
  return isTaught
    ? list(
        await loadLessons(
          tx,
          runs.map(({ pipelineId }) => pipelineId),
        ),
      )
    : found;
}

/** What was missed because of a failure that a run had before it was set aside is still missed. */
async function loadKnownMisses(tx: Tx, members: Member[], before: Row.Load[]) {
  const asideIds = members.flatMap(({ facts }) => (facts.setAside ? facts.id : []));
  if (!asideIds.length) return { loads: [], unnamed: [] };
  const causeIds = new Set(
    (await loadRowsWith(tx, 'RunCause', 'runId', asideIds)).map(({ occurrenceId }) => occurrenceId),
  );
  const isKnown = ({ outcome, occurrenceIds }: Load | UnnamedTurn) =>
    isMissed(outcome) && occurrenceIds.some((id) => causeIds.has(id));
  const turns = await loadRowsWith(
    tx,
    'UnnamedTurn',
    'runId',
    members.map(({ facts }) => facts.id),
  );
  return {
    loads: (await joinLinks(tx, before)).filter(isKnown),
    unnamed: (turns as unknown as UnnamedTurn[]).filter(isKnown),
  };
}

async function replaceRunLoads(
  tx: Tx,
  runIds: string[],
  members: Member[],
  { loads, unnamed }: Pick<FamilyLoads, 'loads' | 'unnamed'>,
  origin: Origin,
): Promise<void> {
  const reports = await loadReportedRuns(tx, 'ownerId', runIds);
  await markPending(
    tx,
    'report',
    reports.map(({ key }) => key),
    origin,
  );
  const before = (await loadRowsWith(tx, 'Load', 'runId', runIds)).filter(({ inferredFor }) => !inferredFor);

  // What only a row could name stays, once retention has dropped the row.
  const pruned = new Set(
    members.flatMap(({ facts, layout }) =>
      (facts.pruned ?? []).flatMap(({ step }) => (layout.byStep.has(step) ? [] : stepKey(facts.id, step))),
    ),
  );
  const kept = (pruned.size ? await joinLinks(tx, before) : []).filter(
    (load) => pruned.has(stepKey(load.runId, load.link.step)) && isFromRow(load),
  );
  const keptSteps = new Set(kept.map(({ runId, link }) => stepKey(runId, link.step)));
  const keptNames = new Set(kept.map(nameKey));
  const fresh = loads.filter((load) => {
    const { step, target } = load.link;
    // With the rows gone, a log or an event can no longer be tied to its step.
    const isKept =
      keptSteps.has(stepKey(load.runId, step)) ||
      (load.outcome === 'succeeded' && step && keptNames.has(nameKey(load)));
    return !isKept || target?.evidence === 'person';
  });
  const known = await loadKnownMisses(tx, members, before);
  await replaceLoads(tx, before, [...kept, ...fresh, ...known.loads], null, origin);
  // An unchanged load may now have other occurrences, or other children, behind it.
  await markAssets(tx, before, origin);

  const pipelineIds = new Map(members.map(({ facts }) => [facts.id, facts.pipelineId]));
  await deleteWith(tx, 'UnnamedTurn', 'runId', runIds);
  await upsert(
    tx,
    'UnnamedTurn',
    [...unnamed, ...known.unnamed].map((turn) => ({
      ...turn,
      pipelineId: pipelineIds.get(turn.runId) ?? '',
    })),
    { key: ['runId', 'step'] },
  );
}

export async function storeLoads(
  tx: Tx,
  listed: ListedLoads,
  work: Map<string, string>,
  origin: Origin,
): Promise<void> {
  const { members } = listed;
  const found = await settleLoads(tx, listed, work, origin);
  await replaceRunLoads(
    tx,
    members.map(({ facts }) => facts.id),
    members,
    found,
    origin,
  );
}

export async function forgetLoads(tx: Tx, runIds: string[], origin: Origin): Promise<void> {
  await storeLessons(tx, runIds, [], origin);
  await replaceRunLoads(tx, runIds, [], { loads: [], unnamed: [] }, origin);
}
