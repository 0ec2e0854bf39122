import type { Reader } from '@/lib/db';
import { indexBy } from '@/lib/collections';
import { inChunks } from '@/lib/db/query';
import type { LogEntry } from '@/lib/formats/facts';

/** `probable` marks an entry that names no run, and was matched to this one by pipeline and time. */
export type RunLogEntry = LogEntry & { probable?: boolean };

async function matchedEntries({ client }: Reader, runIds: string[]): Promise<RunLogEntry[]> {
  const matches = indexBy(
    await inChunks(runIds, (ids) => client.logMatch.findMany({ where: { runId: { in: ids } } })),
    ({ key }) => key,
  );
  const entries = await inChunks(matches.keys(), (keys) =>
    client.logEntry.findMany({ where: { key: { in: keys } }, omit: { version: true } }),
  );
  return entries.map((entry) => ({
    ...entry,
    runId: matches.get(entry.key)?.runId ?? entry.runId,
    probable: true,
  }));
}

/** The log entries of some runs in order of time, with items named from the control table where the log names none. */
export async function loadLogEntries(db: Reader, runIds: string[]): Promise<RunLogEntry[]> {
  const own = await inChunks(runIds, (ids) =>
    db.client.logEntry.findMany({ where: { runId: { in: ids } }, omit: { version: true } }),
  );
  const entries = [...own, ...(await matchedEntries(db, runIds))];
  const unnamed = entries.filter(({ item, parameterId }) => !item && parameterId);
  const controls = await inChunks(
    unnamed.map(({ parameterId }) => parameterId),
    (ids) => db.client.controlRow.findMany({ where: { parameterId: { in: ids } } }),
  );
  const items = new Map(
    controls.map(({ parameterId, workspace, item }) => [`${parameterId}/${workspace}`, item]),
  );
  for (const entry of unnamed)
    entry.item =
      items.get(`${entry.parameterId}/${entry.workspace}`) ?? items.get(`${entry.parameterId}/`) ?? '';
  return entries.sort(
    (a, b) => (a.loggedAt?.getTime() ?? 0) - (b.loggedAt?.getTime() ?? 0) || (a.key < b.key ? -1 : 1),
  );
}
