import { difference } from 'es-toolkit';
import { toDay } from '@/lib/base/days';
import type { Tx } from '@/lib/db';
import { deleteWith, loadRowsWith } from '@/lib/db/query';
import { type NewRow, upsert } from '@/lib/db/upsert';
import type { FamilyMember } from '@/lib/rules/diagnosis/diagnose';
import { ANY_WORK } from '@/lib/rules/diagnosis/same-work';
import { buildSearchText } from '@/lib/rules/diagnosis/search-text';
import { noteReturnedRows } from '@/lib/store/loaders/pruned-steps';
import { judgeClosingsAround } from './affected-closings';
import type { Assessment } from './assess-runs';
import { findRerunGroups, judgeRecoveries, markIncidentsAround } from './affected-incidents';
import { judgePasses, findFirstPassedBy } from './judge-passes';
import { storeLoads } from './assets/store-loads';
import { judgeWork } from './judge-work';
import { watchForDebuts } from './judge-debuts';
import type { PlacedRun } from './load-families';
import {
  ORIGINS,
  type Origin,
  clearPending,
  makeDayKey,
  findEarliestDays,
  markPending,
} from '@/lib/store/queues/pending';
import { storeDrawings } from './store-drawings';
import { storeOccurrences } from './store-occurrences';

function judgedRun(
  { facts, diagnosis, call, layout, ...family }: FamilyMember<PlacedRun>,
  work: string,
  zone: string,
): NewRow<'JudgedRun'> {
  const { id, run, pipelineId, definitionHash } = facts;
  const { state, verdict, complete, startedAt, doubts, absentSteps } = diagnosis;
  return {
    id,
    pipelineId,
    status: run?.status ?? null,
    state,
    verdict,
    complete,
    doubts: doubts.length ? doubts : null,
    doubtKind: doubts[0]?.kind ?? '',
    lacksSteps: absentSteps.length > 0,
    manual: run?.manual ?? false,
    inLog: facts.inLog,
    startedAt,
    endedAt: run?.endedAt ?? null,
    day: toDay(startedAt, zone),
    groupId: run?.groupId ?? id,
    callerStep: call?.step ?? null,
    countsInParent: call?.counts ?? false,
    waitedFor: call?.waited ?? false,
    ...family,
    definitionHash,
    work,
    searchText: buildSearchText({ facts, diagnosis, layout }),
  };
}

/** A log entry gives a name to a Fabric pipeline that its runs know only by id. */
async function learnNames(tx: Tx, runs: PlacedRun[], origin: Origin) {
  const names = runs.flatMap(({ itemId, log }) =>
    log.flatMap(({ pipelineName: name, loggedAt }) =>
      itemId && name ? [{ itemId, name, seenAt: loggedAt ?? new Date(0) }] : [],
    ),
  );
  if (await upsert(tx, 'LoggedName', names, { key: ['itemId', 'name'], greatest: 'seenAt' }))
    await markPending(tx, 'identity', [''], origin);
}

/** Puts the judgements of some whole families in the place of their earlier ones. */
export async function storeRuns(tx: Tx, assessment: Assessment, origin: Origin): Promise<void> {
  const { runs, members, settings } = assessment;
  const { timeZone } = settings;
  const ids = runs.map(({ id }) => id);
  const work = await judgeWork(tx, members, origin);
  const judged = members.map((member) => judgedRun(member, work.get(member.facts.id) ?? ANY_WORK, timeZone));
  const before = await loadRowsWith(tx, 'JudgedRun', 'id', ids);

  // What these runs closed before matters as much as what they close now.
  await markIncidentsAround(
    tx,
    before.map(({ id }) => id),
    origin,
  );
  const passedBefore = await findFirstPassedBy(
    tx,
    before.map(({ id }) => id),
  );
  await upsert(tx, 'JudgedRun', judged, { key: ['id'] });
  const asideIds = runs.flatMap(({ id, setAside }) => (setAside ? id : []));
  const wereAside = before.flatMap(({ id, doubtKind }) => (doubtKind === 'set-aside' ? id : []));
  await deleteWith(tx, 'SetAsideRun', 'runId', difference(wereAside, asideIds));
  await upsert(
    tx,
    'SetAsideRun',
    asideIds.map((runId) => ({ runId, rank: ORIGINS.indexOf(origin) })),
    { key: ['runId'], greatest: 'rank' },
  );
  await deleteWith(
    tx,
    'StepResult',
    'runId',
    before.map(({ id }) => id),
  );
  const steps = members.flatMap(({ facts, diagnosis }) =>
    diagnosis.steps.map((step) => ({ runId: facts.id, pipelineId: facts.pipelineId, ...step })),
  );
  await upsert(tx, 'StepResult', steps, { key: ['runId', 'step'] });
  await storeDrawings(
    tx,
    members,
    before.map(({ id }) => id),
  );
  const passed = [...passedBefore, ...(await findFirstPassedBy(tx, ids))];
  await watchForDebuts(
    tx,
    members.flatMap(({ facts: { pipelineId }, diagnosis }) =>
      diagnosis.absentSteps.map((step) => ({ pipelineId, step })),
    ),
  );
  await storeOccurrences(tx, members, work, timeZone, origin);
  await storeLoads(tx, assessment, work, origin);
  await judgePasses(
    tx,
    passed.map(({ id }) => id),
  );
  await markPending(
    tx,
    'incident',
    passed.map(({ incidentId }) => String(incidentId)),
    origin,
  );

  await judgeRecoveries(tx, await findRerunGroups(tx, before, judged), origin);
  await markIncidentsAround(tx, ids, origin);
  await judgeClosingsAround(tx, [...before, ...judged], passed, origin);

  await clearPending(tx, 'run', ids, origin);
  const days = [...before, ...judged].map(({ pipelineId, day }) => makeDayKey(pipelineId, day));
  await markPending(tx, 'day', days, origin);
  const onwards = [...findEarliestDays(days)].map(([pipelineId, day]) => makeDayKey(pipelineId, day));
  for (const kind of ['outcome', 'due', 'load'] as const) await markPending(tx, kind, onwards, origin);
  await markPending(tx, 'running', [''], origin);
  await learnNames(tx, runs, origin);
  await noteReturnedRows(tx, runs);
}
