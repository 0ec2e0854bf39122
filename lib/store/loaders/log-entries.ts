import { type Reader, sql } from '@/lib/db';
import { indexBy } from '@/lib/base/collections';
import { loadRowsWith, query } from '@/lib/db/query';
import type { LogEntry } from '@/lib/rules/facts/facts';

/** `probable` marks an entry that names no run, and was matched to this one by pipeline and time. */
export type RunLogEntry = LogEntry & { probable?: boolean };

const entriesWith = async (db: Reader, column: 'key' | 'runId', values: Iterable<string>) =>
  (await loadRowsWith(db, 'LogEntry', column, values)).map(
    ({ version, rowKey, mentionKey, pushed, claimedRunId, ...entry }) => entry,
  );

async function matchedEntries(db: Reader, runIds: string[]): Promise<RunLogEntry[]> {
  const matches = indexBy(await loadRowsWith(db, 'LogMatch', 'runId', runIds), ({ key }) => key);
  const entries = await entriesWith(db, 'key', matches.keys());
  return entries.map((entry) => ({
    ...entry,
    runId: matches.get(entry.key)?.runId ?? entry.runId,
    probable: true,
  }));
}

/** In order of time, with the control table's names where the log gives none. */
async function completeEntries(db: Reader, entries: RunLogEntry[]): Promise<RunLogEntry[]> {
  const unnamed = entries.filter(
    ({ item, destination, parameterId }) => parameterId && !(item && destination),
  );
  const controls = await loadRowsWith(
    db,
    'ControlRow',
    'parameterId',
    unnamed.map(({ parameterId }) => parameterId),
  );
  const byId = indexBy(controls, ({ parameterId, workspace }) => `${parameterId}/${workspace}`);
  for (const entry of unnamed) {
    const control = byId.get(`${entry.parameterId}/${entry.workspace}`) ?? byId.get(`${entry.parameterId}/`);
    entry.item ||= control?.item ?? '';
    entry.destination ||= control?.destination ?? '';
  }
  return entries.sort(
    (a, b) => (a.loggedAt?.getTime() ?? 0) - (b.loggedAt?.getTime() ?? 0) || (a.key < b.key ? -1 : 1),
  );
}

export const loadLogEntries = async (db: Reader, runIds: string[]) =>
  completeEntries(db, [...(await entriesWith(db, 'runId', runIds)), ...(await matchedEntries(db, runIds))]);

const selectEntriesOf = (runId: string) =>
  sql`(SELECT "key", "failure", "loggedAt", 0 AS "probable" FROM "LogEntry" WHERE "runId" = ${runId}
      UNION ALL SELECT e."key", e."failure", e."loggedAt", 1 FROM "LogMatch" m JOIN "LogEntry" e ON e."key" = m."key" WHERE m."runId" = ${runId}) found`;

export async function countLogEntries(db: Reader, runId: string): Promise<number> {
  const [found] = await query<{ entries: number }>(
    db,
    sql`SELECT COUNT(*) AS "entries" FROM ${selectEntriesOf(runId)}`,
  );
  return found?.entries ?? 0;
}

/** A run's first failures, and then its first other entries, up to a limit. */
export async function loadFirstLogEntries(db: Reader, runId: string, limit: number): Promise<RunLogEntry[]> {
  const first = await query<{ key: string; probable: number }>(
    db,
    sql`SELECT "key", "probable" FROM ${selectEntriesOf(runId)} ORDER BY "failure" DESC, "loggedAt" NULLS FIRST, "key" LIMIT ${limit}`,
  );
  const isProbable = new Map(first.map(({ key, probable }) => [key, !!probable]));
  const entries = await entriesWith(db, 'key', isProbable.keys());
  return completeEntries(
    db,
    entries.map((entry) => ({ ...entry, runId, probable: isProbable.get(entry.key) })),
  );
}
