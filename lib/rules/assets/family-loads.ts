import { memoize, minBy, partition, uniqBy } from 'es-toolkit';
import { groupInto, indexBy } from '@/lib/base/collections';
import { NO_CATALOG } from '@/lib/rules/facts/effects';
import type { ReportedRun } from '@/lib/rules/facts/lineage';
import { ItemTurns, type Member, listOccurrenceIds } from './item-turns';
import { type DeclaredLink, type LinkEnd, catchesUp, listDeclaredEnds, makeEnd, makeLink } from './links';
import { type Load, type LoadOutcome, type LoadRun, type UnnamedTurn, isMissed, makeLoad } from './loads';
import type { Lesson } from './logged-turns';
import { namePipelineAsset } from './names';
import { isReportedFrom } from './reported-turns';
import { StepLoads, getFailureStart } from './step-loads';

/** A lesson holds for the runs after `at` that do the same work. */
export type TaughtLesson = Lesson & { pipelineId: string; work: string; at: Date };

/** What is known of some runs besides their own facts. */
export interface Surroundings {
  declaredLinks: DeclaredLink[];
  work: Map<string, string>;
  reports: ReportedRun[];
  lessons: TaughtLesson[];
}

function getRunOutcome({ diagnosis: { causes, state } }: Member): LoadOutcome | null {
  if (causes.length) return 'failed';
  if (state === 'succeeded' || state === 'running') return state;
  // A cancelled run counts as missed only if it is an incident, which is judged later.
  return state === 'unknown' ? 'unseen' : null;
}

function getRunTime({ diagnosis, facts }: Member): Date {
  const first = minBy(diagnosis.causes, ({ cause }) => cause.failedAt.getTime())?.cause.failedAt;
  if (diagnosis.failures.length) return getFailureStart(diagnosis.failures);
  return first ?? facts.run?.endedAt ?? diagnosis.startedAt;
}

/** With rows missing, or no definition to show what a failure stopped, only earlier runs tell what else was due. */
function findUnnamedRest(member: Member): UnnamedTurn[] {
  const { id: runId, causes, complete, state, verdict, startedAt } = member.diagnosis;
  const turn = { runId, step: '', guesses: [], occurrenceIds: listOccurrenceIds(causes) };
  // A rerun keeps what had succeeded, and has no rows for it.
  if ((member.facts.run?.groupId ?? runId) !== runId) return [];
  if (causes.length && state !== 'running' && (!member.facts.wiring || (!complete && state !== 'succeeded')))
    return [{ ...turn, outcome: 'skipped', at: getRunTime(member) }];
  const isUnseen = verdict === 'unchecked' || (state === 'succeeded' && !complete);
  return isUnseen ? [{ ...turn, outcome: 'unseen', at: startedAt, occurrenceIds: [] }] : [];
}

export type FamilyLoads = ReturnType<typeof listFamilyLoads>;

/** The loads of whole families of runs: those of their steps, and one for each run as a whole. */
export function listFamilyLoads(members: Member[], { declaredLinks, work, reports, lessons }: Surroundings) {
  const byId = indexBy(members, ({ facts }) => facts.id);
  const children = groupInto(members, ({ parentRunId }) => parentRunId);
  const declaredOf = groupInto(declaredLinks, ({ pipelineId }) => pipelineId);
  const getDeclared = ({ facts }: Member) => declaredOf.get(facts.pipelineId) ?? [];
  const getParent = ({ parentRunId }: Member) => byId.get(parentRunId ?? '');
  const getGroupId = (runId: string) => byId.get(runId)?.facts.run?.groupId ?? runId;

  function listFeeds(member: Member | undefined): LinkEnd[] {
    return member
      ? [...listDeclaredEnds(getDeclared(member), '', 'reads'), ...listFeeds(getParent(member))]
      : [];
  }
  /** The retry of its calling activity did its work again. */
  const isSuperseded = (member: Member | undefined): boolean =>
    !!member && (member.call?.counts === false || isSuperseded(getParent(member)));
  const getRun = ({ facts: { id }, topRunId }: Member): LoadRun => ({
    runId: id,
    groupId: getGroupId(id),
    topRunId,
    topGroupId: getGroupId(topRunId),
  });

  const reportsOf = groupInto(reports, ({ ownerId }) => ownerId);
  const lessonsOf = groupInto(lessons, ({ pipelineId }) => pipelineId);
  const twins = groupInto(
    members,
    ({ facts, parentRunId }) => `${parentRunId ?? facts.id}/${facts.pipelineId}`,
  );
  function listLessons(member: Member): Lesson[] {
    const { facts, diagnosis, parentRunId } = member;
    const own = work.get(facts.id) ?? '';
    const taught = (lessonsOf.get(facts.pipelineId) ?? []).filter(
      (one) => one.at < diagnosis.startedAt && (!one.work || one.work === own),
    );
    const alike = (!own && taught.length && twins.get(`${parentRunId}/${facts.pipelineId}`)) || [];
    if (alike.length < 2) return taught;
    // Where nothing tells a shared child's runs apart, only all of them together show that a table was loaded.
    const isLastOfGood =
      member === alike.at(-1) &&
      getParent(member)?.diagnosis.state !== 'running' &&
      alike.every((one) => one.diagnosis.state === 'succeeded' && !one.diagnosis.causes.length);
    return taught.filter(({ item }) => item || isLastOfGood);
  }

  const getTurns = memoize((member: Member) => new ItemTurns(member, children.get(member.facts.id) ?? []));
  const getSteps = memoize((member: Member) => {
    const { id, pipelineId, home, wiring, catalog = NO_CATALOG, run } = member.facts;
    const setting = {
      ...{ pipelineId, wiring, catalog, workspace: home?.workspace ?? '', parameters: run?.parameters },
      declared: getDeclared(member),
      fedBy: listFeeds(member),
    };
    return new StepLoads(getTurns(member), getRun(member), setting, {
      reports: (reportsOf.get(id) ?? []).filter((one) => isReportedFrom(one, home)),
      taught: listLessons(member),
    });
  });

  /** A job's failure is that of the step which started it, and that step loads the model. */
  function takeIntoStep(member: Member, loads: Load[]): Load[] {
    const parent = member.partOfStep ? getParent(member) : undefined;
    if (!parent) return loads;
    const { step = '', attempt } = member.call ?? {};
    const item = parent.layout.itemsOf(step).find(({ last }) => last.id === attempt?.id);
    const occurrenceIds = listOccurrenceIds(item ? getTurns(parent).findCauses(item) : []);
    return loads
      .filter(({ link }) => link.target?.evidence !== 'refresh')
      .map((load) =>
        occurrenceIds.length
          ? { ...load, outcome: 'failed', at: load.startedAt, rows: null, mends: '', occurrenceIds }
          : { ...load, occurrenceIds },
      );
  }

  const listOwnAndBelow = (member: Member): Member[] => [
    member,
    ...(children.get(member.facts.id) ?? []).flatMap(listOwnAndBelow),
  ];
  const mendsItself = (member: Member) =>
    member.diagnosis.steps.every(
      ({ step, role }) =>
        role !== 'work' || getSteps(member).mending.has(step) || catchesUp(getDeclared(member), step),
    );

  function listRunLoads(member: Member): Load[] {
    const { facts, diagnosis } = member;
    const outcome = getRunOutcome(member);
    if (!outcome) return [];
    const family = listOwnAndBelow(member);
    const written = new Set(family.flatMap((one) => getSteps(one).loads.map(({ link }) => link.assetId)));
    const inputs = [
      ...listFeeds(member),
      ...getSteps(member).looseReads.filter(({ id }) => !written.has(id)),
    ];
    const checked = !!facts.run && !diagnosis.doubts.length;
    const mends = catchesUp(getDeclared(member), '') || (checked && family.every(mendsItself));
    const targets = [
      makeEnd(namePipelineAsset(facts.pipelineId), 'run'),
      ...listDeclaredEnds(getDeclared(member), '', 'writes'),
    ];
    return targets.map((target) =>
      makeLoad(getRun(member), makeLink(facts.pipelineId, '', target, inputs), outcome, getRunTime(member), {
        startedAt: diagnosis.startedAt,
        mends: mends ? 'own' : '',
        checked,
        item: work.get(facts.id) ?? '',
        occurrenceIds: listOccurrenceIds(diagnosis.causes),
      }),
    );
  }

  const listUnnamed = memoize((member: Member): UnnamedTurn[] => {
    if (member.partOfStep) return [];
    const own = [...getSteps(member).unnamed, ...findUnnamedRest(member)];
    // With no parameters, one run of a shared child says nothing of another. Its caller's earlier runs do.
    const ofChildren = (children.get(member.facts.id) ?? []).flatMap((child) =>
      child.call?.counts && !work.get(child.facts.id)
        ? listUnnamed(child).map((turn) => ({
            ...turn,
            runId: member.facts.id,
            step: child.call?.step ?? '',
            guesses: [],
          }))
        : [],
    );
    const [missed, unseen] = partition([...own, ...ofChildren], ({ outcome }) => isMissed(outcome));
    return uniqBy([...missed, ...unseen], ({ step }) => step);
  });

  return {
    loads: members.flatMap((member) =>
      takeIntoStep(member, [...getSteps(member).loads, ...listRunLoads(member)]).filter(
        ({ outcome }) => !isMissed(outcome) || !isSuperseded(member),
      ),
    ),
    unnamed: members.flatMap((member) => (isSuperseded(member) ? [] : listUnnamed(member))),
    lessons: members.flatMap((member) => {
      const { id: runId, pipelineId } = member.facts;
      const place = { runId, pipelineId, work: work.get(runId) ?? '', at: member.diagnosis.startedAt };
      return getSteps(member).lessons.map((lesson) => ({ ...lesson, ...place }));
    }),
  };
}
