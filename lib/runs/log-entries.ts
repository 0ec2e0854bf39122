import type { Reader } from '@/lib/db';
import { inChunks } from '@/lib/db/query';
import type { LogEntry } from '@/lib/formats/facts';

/** The log entries of some runs in order of time, with items named from the control table where the log names none. */
export async function loadLogEntries(db: Reader, runIds: string[]): Promise<LogEntry[]> {
  const entries = await inChunks(runIds, (ids) =>
    db.client.logEntry.findMany({ where: { runId: { in: ids } }, omit: { version: true } }),
  );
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
