// Which import put what in a workspace, and moving it to another.
import { uniq } from 'es-toolkit';
import { hashOf } from '@/lib/base/hash';
import { type Row, type Tx, sql } from '@/lib/db';
import { execute, inChunks, isIn, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import type { Fact, PipelineReference } from '@/lib/rules/facts/facts';
import { makePipelineReference, repeatsReference } from '@/lib/rules/facts/pipeline-references';
import { markFound, markPending } from '@/lib/store/queues/pending';

export type ImportedKind = 'run' | 'reference' | 'list' | 'definition';

const makeListKey = (list: object) => hashOf({ ...list, seenAt: null });

export async function recordImported(tx: Tx, importId: string, facts: Fact[]): Promise<void> {
  const keys: Record<ImportedKind, string[]> = { run: [], reference: [], list: [], definition: [] };
  const references = new Map<string, PipelineReference>();
  for (const [index, fact] of facts.entries()) {
    if (fact.kind === 'attempt' && fact.attempt.childRunId) keys.run.push(fact.attempt.childRunId);
    if (repeatsReference(fact, facts[index - 1])) continue;
    if (fact.kind === 'run') keys.run.push(fact.run.id);
    else if (fact.kind === 'attempt') keys.run.push(fact.attempt.runId);
    else if (fact.kind === 'run-list') keys.list.push(makeListKey(fact.list));
    else if (fact.kind === 'definition')
      keys.definition.push([hashOf(fact.reference), fact.seenAt.getTime(), hashOf(fact.content)].join());
    if ('reference' in fact && fact.kind !== 'log')
      references.set(JSON.stringify(fact.reference), fact.reference);
  }
  keys.reference = [...references.values()].map((reference) => hashOf(reference));
  const rows = Object.entries(keys).flatMap(([kind, all]) =>
    uniq(all.filter(Boolean)).map((key) => ({ importId, kind, key })),
  );
  await upsert(tx, 'ImportedFact', rows, { key: ['importId', 'kind', 'key'] });
}

export interface Move {
  importId: string;
  /** The workspaces that the import's files were put in. */
  from: string[];
  to: string;
}

/** Stores some references again in the new workspace. Gives each one's new key. */
async function copyReferences(tx: Tx, { importId, from, to }: Move, keys: string[]) {
  const mentions = (await loadRowsWith(tx, 'Mention', 'key', keys)).filter(
    ({ source, workspace }) => source !== 'log' && workspace !== to && from.includes(workspace),
  );
  const copies = mentions.map((mention): [string, Row.Mention] => {
    const known = { ...mention, workspace: to } as PipelineReference;
    return [
      mention.key,
      { ...mention, workspace: to, key: hashOf(makePipelineReference(known.source, known)) },
    ];
  });
  await upsert(
    tx,
    'Mention',
    copies.map(([, copy]) => copy),
    { key: ['key'], greatest: 'seenAt' },
  );
  // The old keys stay on record until `dropMovedReferences`.
  await upsert(
    tx,
    'ImportedFact',
    copies
      .flat()
      .map((one) => ({ importId, kind: 'reference', key: typeof one === 'string' ? one : one.key })),
    { key: ['importId', 'kind', 'key'] },
  );
  await markPending(tx, 'identity', [''], 'backfill');
  return new Map(copies.map(([key, copy]) => [key, copy.key]));
}

async function moveRuns(tx: Tx, move: Move, runIds: string[]) {
  const placed = await loadRowsWith(tx, 'RunMention', 'runId', runIds);
  const newKeys = await copyReferences(
    tx,
    move,
    placed.map(({ mentionKey }) => mentionKey),
  );
  const moved = placed.flatMap((row) => {
    const mentionKey = newKeys.get(row.mentionKey);
    return mentionKey ? { ...row, mentionKey } : [];
  });
  await upsert(tx, 'RunMention', moved, { key: ['runId'] });
  await markPending(
    tx,
    'run',
    moved.map(({ runId }) => runId),
    'backfill',
  );
}

/** Notes a fact's new key in place of its old one. Says whether no other import gave the old one. */
async function swapKey(tx: Tx, importId: string, kind: ImportedKind, old: string, key: string) {
  await tx.client.importedFact.deleteMany({ where: { importId, kind, key: old } });
  await upsert(tx, 'ImportedFact', [{ importId, kind, key }], { key: ['importId', 'kind', 'key'] });
  const others = (await tx.client.import.findMany({ select: { id: true } })).map(({ id }) => id);
  const counts = await inChunks(others, (ids) =>
    tx.client.importedFact.count({ where: { importId: { in: ids }, kind, key: old } }),
  );
  return !counts.some(Boolean);
}

async function moveLists(tx: Tx, { importId, to }: Move, keys: string[]) {
  for (const { key: old, ...list } of await loadRowsWith(tx, 'RunList', 'key', keys)) {
    if (list.workspace === to) continue;
    const { workspace, firstRunId, cut, pipeline, runs, from, to: until } = { ...list, workspace: to };
    const key = makeListKey({ workspace, firstRunId, cut, pipeline, runs, from, to: until });
    await upsert(tx, 'RunList', [{ ...list, workspace, key }], { key: ['key'], greatest: 'seenAt' });
    await swapKey(tx, importId, 'list', old, key);
    await tx.client.runList.delete({ where: { key: old } });
  }
}

async function moveDefinitions(tx: Tx, move: Move, keys: string[]) {
  for (const old of keys) {
    const [oldMention = '', time, hash = ''] = old.split(',');
    const mentionKey = (await copyReferences(tx, move, [oldMention])).get(oldMention);
    if (!mentionKey) continue;
    const seenAt = new Date(Number(time));
    await upsert(tx, 'DefinitionSighting', [{ mentionKey, seenAt, hash }], {
      key: ['mentionKey', 'seenAt', 'hash'],
    });
    if (await swapKey(tx, move.importId, 'definition', old, [mentionKey, time, hash].join()))
      await tx.client.definitionSighting.deleteMany({ where: { mentionKey: oldMention, seenAt, hash } });
    // The runs of both pipelines are now judged by other definitions.
    const aliases = await loadRowsWith(tx, 'PipelineAlias', 'mentionKey', [oldMention, mentionKey]);
    await markFound(
      tx,
      'run',
      sql`SELECT "id" AS "key" FROM "JudgedRun" WHERE ${isIn(sql`"pipelineId"`, ['', ...aliases.map(({ pipelineId }) => pipelineId)])}`,
      'backfill',
    );
  }
}

/** Each moves some facts of its kind, and does nothing to those that have moved. */
export const MOVERS: Record<ImportedKind, (tx: Tx, move: Move, keys: string[]) => Promise<unknown>> = {
  reference: copyReferences,
  run: moveRuns,
  list: moveLists,
  definition: moveDefinitions,
};

/** Forgets the references that the import has left, unless something else still rests on them. */
export async function dropMovedReferences(tx: Tx, { importId, to }: Move): Promise<void> {
  const given = await tx.client.importedFact.findMany({ where: { importId, kind: 'reference' } });
  const left = (
    await loadRowsWith(
      tx,
      'Mention',
      'key',
      given.map(({ key }) => key),
    )
  ).filter(({ workspace }) => workspace !== to);
  await inChunks(
    left.map(({ key }) => key),
    async (keys) => {
      await tx.client.importedFact.deleteMany({ where: { importId, kind: 'reference', key: { in: keys } } });
      await execute(
        tx,
        sql`DELETE FROM "Mention" WHERE ${isIn(sql`"key"`, keys)}
            AND NOT EXISTS (SELECT 1 FROM "RunMention" r WHERE r."mentionKey" = "Mention"."key")
            AND NOT EXISTS (SELECT 1 FROM "DefinitionSighting" d WHERE d."mentionKey" = "Mention"."key")
            AND ("source" <> 'list' OR "key" NOT IN (SELECT "key" FROM "ImportedFact" WHERE "kind" = 'reference'))`,
      );
    },
  );
  await markPending(tx, 'identity', [''], 'backfill');
}
