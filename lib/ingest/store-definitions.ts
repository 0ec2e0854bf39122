import { type Tx, sql } from '@/lib/db';
import { upsert } from '@/lib/db/upsert';
import { hashOf } from '@/lib/hash';
import type { JsonObject } from '@/lib/json';
import { type Origin, markFound } from './pending';

export async function storeDefinition(
  tx: Tx,
  mentionKey: string,
  seenAt: Date,
  content: JsonObject,
  origin: Origin,
): Promise<void> {
  const hash = hashOf(content);
  await upsert(tx, 'Definition', [{ hash, content }], { key: ['hash'] });
  if (
    !(await upsert(tx, 'DefinitionSighting', [{ mentionKey, seenAt, hash }], {
      key: ['mentionKey', 'seenAt', 'hash'],
    }))
  )
    return;

  const alias = await tx.client.pipelineAlias.findUnique({ where: { mentionKey } });
  if (!alias) return;
  const aliases = await tx.client.pipelineAlias.findMany({ where: { pipelineId: alias.pipelineId } });
  const [, previous] = await tx.client.definitionSighting.findMany({
    where: {
      mentionKey: { in: aliases.map((other) => other.mentionKey) },
      OR: [{ seenAt: { lt: seenAt } }, { seenAt, hash: { lte: hash } }],
    },
    orderBy: [{ seenAt: 'desc' }, { hash: 'desc' }],
    take: 2,
  });
  // Seeing the same definition again changes no verdict.
  if (previous?.hash === hash) return;
  await markFound(
    tx,
    'run',
    sql`SELECT "id" AS "key" FROM "JudgedRun" WHERE "pipelineId" = ${alias.pipelineId}`,
    origin === 'live' ? 'backfill' : origin,
  );
}
