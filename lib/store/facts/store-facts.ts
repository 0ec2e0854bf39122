import { flatMap, sum } from 'es-toolkit';
import { type Tx, sql } from '@/lib/db';
import { inChunks, isIn } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { isLegacyCall } from '@/lib/rules/diagnosis/called-run';
import type { Fact, PipelineReference } from '@/lib/rules/facts/facts';
import { buildJobStep } from '@/lib/rules/facts/job-step';
import { repeatsReference } from '@/lib/rules/facts/pipeline-references';
import { isGuid } from '@/lib/rules/values/fields';
import { hashOf } from '@/lib/base/hash';
import { markSecrets } from './secret-marks';
import { storeRunbooks } from './store-runbooks';
import { storeCallLeads } from './call-leads';
import { type Origin, markFound, markPending } from '@/lib/store/queues/pending';
import { storeCatalog } from './store-catalog';
import { storeDefinition } from './store-definitions';
import { storeItemSightings } from './store-lineage';
import { storeLog } from './store-log';
import { storeSchedules, storeSeenPeriod } from './store-schedules';
import { getAttemptVersion, getReferenceVersion, getRunVersion, makeVersion } from './versions';

function runIdOf(fact: Fact): string | undefined {
  if (fact.kind === 'run') return fact.run.id;
  if (fact.kind === 'attempt') return fact.attempt.runId;
  return fact.kind === 'log' ? fact.entry.runId : undefined;
}

/** Which run a log entry is in is for `storeLog` to say. */
const historyIdOf = (fact: Fact) => (fact.kind === 'log' ? undefined : runIdOf(fact));

/** Storing these kinds reads nothing, so the result is the same whatever else is being stored at the time. */
const MERGED_KINDS: Fact['kind'][] = ['run', 'attempt', 'full-listing', 'listing-part', 'run-list'];

/** The workspace whose lock is enough for storing some facts, if they are all run history of one. */
export function findSoleWorkspace(facts: Fact[]): string | undefined {
  const workspaces = new Set<string>();
  for (const fact of facts) {
    if (!MERGED_KINDS.includes(fact.kind)) return undefined;
    if ('reference' in fact) workspaces.add(fact.reference.workspace || fact.reference.workspaceId);
  }
  return workspaces.size === 1 ? [...workspaces][0] : undefined;
}

/** A legacy Fabric call says which pipeline its child is of, which may be all that is ever known of the child. */
function childReferences(fact: Fact) {
  if (fact.kind !== 'attempt' || !fact.attempt.childRunId || fact.reference.service !== 'fabric') return [];
  const itemId = fact.attempt.details?.callee ?? '';
  if (!isLegacyCall(fact.attempt) || !isGuid(itemId)) return [];
  const reference = { ...fact.reference, itemId, name: '' };
  // It ranks above a log's word, and below that of the child's own rows.
  const version = makeVersion(reference, '02');
  return {
    fact,
    runId: fact.attempt.childRunId,
    reference,
    key: hashOf(reference),
    version,
  };
}

/** A notebook's exit value is kept on its one step, which then has nothing left to be read. */
function readExitFacts(fact: Fact): Fact[] {
  if (fact.kind !== 'run' || fact.exitValue === undefined) return [];
  const { reference, run, exitValue } = fact;
  return [
    { kind: 'attempt', reference, attempt: buildJobStep('notebook', run, { exitValue }) },
    { kind: 'full-listing', runId: run.id },
  ];
}

async function storeReferences(tx: Tx, facts: Fact[]) {
  const known = new Map<string, { key: string; version: string }>();
  const identify = (reference: PipelineReference) => {
    const text = JSON.stringify(reference);
    const identity = known.get(text) ?? { key: hashOf(reference), version: getReferenceVersion(reference) };
    known.set(text, identity);
    return identity;
  };
  const news = facts.filter((fact, i) => !repeatsReference(fact, facts[i - 1]));
  const own = news.flatMap((fact) =>
    (fact.kind === 'schedules' ? fact.schedules : 'reference' in fact ? [fact] : []).map(({ reference }) => ({
      fact,
      runId: historyIdOf(fact),
      reference,
      ...identify(reference),
    })),
  );
  const references = [...own, ...flatMap(facts, childReferences)];

  // Only a list is dated: it is what tells an old name from a new one.
  const rows = references.map(({ fact, reference, key }) => ({
    key,
    kind: '',
    ...reference,
    seenAt: fact.kind === 'pipeline' ? fact.seenAt : new Date(0),
  }));
  const mentioned = await upsert(tx, 'Mention', rows, { key: ['key'], greatest: 'seenAt' });

  const ofRuns = references.flatMap(({ runId, key, version }) =>
    runId ? [{ runId, mentionKey: key, version }] : [],
  );
  return {
    mentioned,
    placed: await upsert(tx, 'RunMention', ofRuns, { key: ['runId'], greatest: 'version' }),
  };
}

/**
 * Stores facts and marks what they touch for judging. Any order and any repetition leave the same rows.
 * Returns how many runs, activity runs, log entries, control rows, definitions, schedules and runbooks were new or changed.
 */
export async function storeFacts(tx: Tx, given: Fact[], origin: Origin, importId = ''): Promise<number> {
  const facts = [...given, ...flatMap(given, readExitFacts)];
  const of = <Kind extends Fact['kind']>(kind: Kind) =>
    facts.filter((fact): fact is Extract<Fact, { kind: Kind }> => fact.kind === kind);
  const listings = of('full-listing').map(({ runId }) => ({ runId }));
  await markSecrets(tx, facts, runIdOf);
  const { mentioned, placed } = await storeReferences(tx, facts);
  const changes = [
    await upsert(
      tx,
      'Run',
      of('run').map(({ run, updatedAt }) => ({ ...run, version: getRunVersion(run, updatedAt) })),
      { key: ['id'], greatest: 'version' },
    ),
    await upsert(
      tx,
      'Attempt',
      of('attempt').map(({ attempt }) => ({ version: getAttemptVersion(attempt), ...attempt })),
      { key: ['runId', 'id'], greatest: 'version' },
    ),
    await storeLog(tx, of('log'), importId, origin),
  ];
  const mayBeFabric = of('attempt').filter(
    ({ reference }) => !['adf', 'synapse'].includes(reference.service),
  );
  await storeCallLeads(
    tx,
    mayBeFabric.map(({ attempt }) => attempt),
  );
  const parts = of('listing-part').map(({ part }) => part);
  const listed =
    (await upsert(tx, 'FullListing', listings, { key: ['runId'] })) +
    (await upsert(tx, 'ListingPart', parts, { key: ['runId', 'ending', 'firstRow'], greatest: 'rows' }));
  if (placed || listed || changes.some(Boolean)) {
    await markPending(
      tx,
      'run',
      new Set([
        ...facts.map(historyIdOf).filter((id) => id !== undefined),
        ...[...listings, ...parts].map(({ runId }) => runId),
      ]),
      origin,
    );
  }

  const lists = of('run-list').map(({ list }) => ({ ...list, key: hashOf({ ...list, seenAt: null }) }));
  await upsert(tx, 'RunList', lists, { key: ['key'], greatest: 'seenAt' });

  const controls = of('control').map(({ row }) => ({ ...row, version: makeVersion(row) }));
  const named = await upsert(tx, 'ControlRow', controls, {
    key: ['parameterId', 'workspace'],
    greatest: 'version',
  });
  if (named) {
    await inChunks(
      controls.map(({ parameterId }) => parameterId),
      (ids) =>
        markFound(
          tx,
          'run',
          sql`SELECT "runId" AS "key" FROM "LogEntry" WHERE ${isIn(sql`"parameterId"`, ids)}`,
          origin,
        ),
    );
  }

  for (const { reference, seenAt, content } of of('definition'))
    changes.push(Number(await storeDefinition(tx, hashOf(reference), seenAt, content, origin)));
  changes.push(await storeCatalog(tx, of('catalog'), origin));
  for (const fact of of('schedules')) changes.push(Number(await storeSchedules(tx, fact, origin)));
  for (const fact of of('seen-in-full')) await storeSeenPeriod(tx, fact, origin);
  await storeItemSightings(
    tx,
    of('items').map(({ sighting }) => sighting),
    origin,
  );
  const runbooks = of('runbook').map(({ runbook }) => runbook);
  changes.push(await storeRunbooks(tx, runbooks));
  // Last, because every workspace shares this row, and the next to mark it waits for this transaction.
  if (mentioned) await markPending(tx, 'identity', [''], origin);
  return sum([...changes, named]);
}
