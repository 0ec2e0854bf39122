import { isEqual } from 'es-toolkit';
import { type Row, type Tx, sql } from '@/lib/db';
import { isIn, query } from '@/lib/db/query';
import { insertNumbered, upsert } from '@/lib/db/upsert';
import { getStateBeforeDecisions } from '@/lib/rules/diagnosis/states';
import { NO_DECISIONS } from '@/lib/store/loaders/later-runs';
import { loadDecidingOccurrences } from '@/lib/store/loaders/occurrence-outcomes';
import type { Origin } from '@/lib/store/queues/pending';
import { storeStandings } from './store-standings';

type Progress = Pick<Row.Incident, 'occurrences' | 'state'>;

function changesOf(before: Progress, after: Progress): string[] {
  const reopened = before.state !== 'open' && after.state === 'open';
  const closed = after.state !== before.state && after.state !== 'open' ? [after.state ?? 'emptied'] : [];
  if (after.occurrences <= before.occurrences) return reopened ? ['reopened'] : closed;
  return [!before.occurrences ? 'opened' : reopened ? 'reopened' : 'recurred', ...closed];
}

/** Brings incidents up to date with their occurrences, and records each change. */
export async function judgeIncidents(tx: Tx, keys: string[], origin: Origin): Promise<void> {
  const incidents = await query<Row.Incident>(
    tx,
    sql`SELECT * FROM "Incident" WHERE ${isIn(sql`"id"`, keys.map(Number))} AND "mergedIntoId" IS NULL ORDER BY "id"`,
  );
  const ids = incidents.map(({ id }) => id);
  const deciding = await loadDecidingOccurrences(tx, ids, NO_DECISIONS);
  const firsts = await query<{ id: number; firstAt: string | Date | null }>(
    tx,
    sql`SELECT i."id", (SELECT MIN(o."failedAt") FROM "Occurrence" o WHERE o."incidentId" = i."id") AS "firstAt"
        FROM "Incident" i WHERE ${isIn(sql`i."id"`, ids)}`,
  );
  const firstOf = new Map(firsts.map(({ id, firstAt }) => [id, firstAt ? new Date(firstAt) : null]));

  const [changed, events]: [Row.Incident[], Omit<Row.IncidentEvent, 'id'>[]] = [[], []];
  for (const before of incidents) {
    const outcomes = deciding.get(before.id) ?? [];
    const [latest] = outcomes;
    const { state = null, closedAt = null } = latest ? getStateBeforeDecisions(outcomes) : {};
    const after = {
      occurrences: before.tally,
      firstAt: firstOf.get(before.id) ?? null,
      lastAt: latest?.failedAt ?? null,
      latestId: latest?.id ?? null,
      state,
      closedAt,
    };
    if (isEqual({ ...before, ...after }, before)) continue;
    changed.push({ ...before, ...after });
    for (const change of changesOf(before, after))
      events.push({ incidentId: before.id, change, origin, runId: latest?.runId || null, at: new Date() });
  }
  await upsert(tx, 'Incident', changed, { key: ['id'] });
  await insertNumbered(tx, 'IncidentEvent', events);
  await storeStandings(tx, keys.map(Number), origin);
}
