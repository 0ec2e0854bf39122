import { type Tx, sql } from '@/lib/db';
import { inChunks, isIn, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import type { LogEntry, Mention } from '@/lib/formats/facts';
import { mention } from '@/lib/formats/mentions';
import { hashOf } from '@/lib/hash';
import { markPending } from './pending';
import { logVersion, mentionVersion } from './versions';

const storeEntries = (tx: Tx, entries: LogEntry[]) =>
  upsert(
    tx,
    'LogEntry',
    entries.map((entry) => ({ ...entry, version: logVersion(entry) })),
    { key: ['key'], greatest: 'version' },
  );

/** Stores log entries, and who gave each. Returns how many are new or changed. */
export async function storeLog(
  tx: Tx,
  facts: { entry: LogEntry; mention: Mention }[],
  importId: string,
): Promise<number> {
  const readings = facts.map(({ entry, mention }) => {
    const mentionKey = hashOf(mention);
    return { id: hashOf(entry, mentionKey), runId: entry.runId, mentionKey, entry };
  });
  await upsert(tx, 'LogReading', readings, { key: ['id'], greatest: 'id' });
  await upsert(
    tx,
    'ImportedReading',
    readings.map(({ id }) => ({ readingId: id, importId })),
    { key: ['readingId', 'importId'] },
  );
  return storeEntries(
    tx,
    facts.map(({ entry }) => entry),
  );
}

/** Makes the log of some runs, and the pipeline that it puts them in, again from the readings that remain. */
async function restoreLog(tx: Tx, runIds: string[]) {
  const { client } = tx;
  const remaining = await client.logReading.findMany({ where: { runId: { in: runIds } } });
  await client.logEntry.deleteMany({ where: { runId: { in: runIds } } });
  await storeEntries(
    tx,
    remaining.map(({ entry }) => {
      const stored = entry as unknown as LogEntry;
      return { ...stored, loggedAt: stored.loggedAt && new Date(stored.loggedAt) };
    }),
  );

  await client.$executeRaw`
    DELETE FROM "RunMention" WHERE ${isIn(sql`"runId"`, runIds)}
    AND "mentionKey" IN (SELECT "key" FROM "Mention" WHERE "source" = 'log')`;
  const mentions = await inChunks(
    remaining.map(({ mentionKey }) => mentionKey),
    (keys) => client.mention.findMany({ where: { key: { in: keys } } }),
  );
  const versions = new Map(mentions.map((row) => [row.key, mentionVersion(mention('log', row as Mention))]));
  await upsert(
    tx,
    'RunMention',
    remaining.map(({ runId, mentionKey }) => ({
      runId,
      mentionKey,
      version: versions.get(mentionKey) ?? '',
    })),
    { key: ['runId'], greatest: 'version' },
  );
  await markPending(tx, 'run', runIds, 'backfill');
}

/** Takes back some of the entries that an import gave, keeping what any other gave too. False when none are left. */
export async function takeBackLog(tx: Tx, importId: string): Promise<boolean> {
  const { client } = tx;
  const given = await client.importedReading.findMany({ where: { importId }, take: 800 });
  if (!given.length) return false;
  const ids = given.map(({ readingId }) => readingId);
  await client.importedReading.deleteMany({ where: { importId, readingId: { in: ids } } });
  const orphans = await query<{ id: string; runId: string }>(
    tx,
    sql`SELECT r."id", r."runId" FROM "LogReading" r WHERE ${isIn(sql`r."id"`, ids)}
        AND NOT EXISTS (SELECT 1 FROM "ImportedReading" i WHERE i."readingId" = r."id")`,
  );
  await client.logReading.deleteMany({ where: { id: { in: orphans.map(({ id }) => id) } } });
  await restoreLog(tx, [...new Set(orphans.map(({ runId }) => runId))]);
  return true;
}

/** Forgets the pipelines and names that only entries which were taken back spoke of. */
export async function forgetUnloggedNames(tx: Tx): Promise<void> {
  const { client } = tx;
  await client.$executeRaw`
    DELETE FROM "Mention" WHERE "source" = 'log' AND "key" NOT IN (SELECT DISTINCT "mentionKey" FROM "LogReading")`;
  const names = await query<{ itemId: string; name: string; seenAt: string | Date | null }>(
    tx,
    sql`SELECT m."itemId", e."pipelineName" AS "name", MAX(e."loggedAt") AS "seenAt" FROM "LogEntry" e
        JOIN "RunMention" r ON r."runId" = e."runId" JOIN "Mention" m ON m."key" = r."mentionKey"
        WHERE m."itemId" <> '' AND e."pipelineName" <> '' GROUP BY m."itemId", e."pipelineName"`,
  );
  await client.loggedName.deleteMany();
  await upsert(
    tx,
    'LoggedName',
    names.map((row) => ({ ...row, seenAt: new Date(row.seenAt ?? 0) })),
    { key: ['itemId', 'name'] },
  );
  await client.$executeRaw`DELETE FROM "PipelineAlias" WHERE "mentionKey" NOT IN (SELECT "key" FROM "Mention")`;
  await client.$executeRaw`
    DELETE FROM "Pipeline" WHERE COALESCE("mergedIntoId", "id") NOT IN (SELECT "pipelineId" FROM "PipelineAlias")`;
  await markPending(tx, 'identity', [''], 'backfill');
}
