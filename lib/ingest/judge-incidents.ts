import { indexBy } from '@/lib/collections';
import { type Tx, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { naturalState } from '@/lib/diagnosis/states';
import { NO_DECISIONS } from '@/lib/incidents/later-runs';
import { loadDecidingOccurrences } from '@/lib/incidents/standings';
import type { Origin } from './pending';

/** Brings a pipeline's incidents up to date with their occurrences, and records each change. */
export async function judgeIncidents(tx: Tx, pipelineId: string, origin: Origin): Promise<void> {
  const incidents = await tx.client.incident.findMany({ where: { pipelineId, mergedIntoId: null } });
  if (!incidents.length) return;
  const deciding = await loadDecidingOccurrences(
    tx,
    incidents.map(({ id }) => id),
    NO_DECISIONS,
  );
  const counts = await query<{ id: number; occurrences: number; firstAt: string | Date }>(
    tx,
    sql`SELECT o."incidentId" AS "id", COUNT(*) AS "occurrences", MIN(o."failedAt") AS "firstAt"
        FROM "Incident" i JOIN "Occurrence" o ON o."incidentId" = i."id" WHERE i."pipelineId" = ${pipelineId} GROUP BY o."incidentId"`,
  );
  const countOf = indexBy(counts, ({ id }) => id);

  for (const before of incidents) {
    const standings = deciding.get(before.id) ?? [];
    const [latest] = standings;
    const count = countOf.get(before.id);
    const { state = null, closedAt = null } = latest ? naturalState(standings) : {};
    const after = {
      occurrences: count?.occurrences ?? 0,
      firstAt: count ? new Date(count.firstAt) : null,
      lastAt: latest?.failedAt ?? null,
      latestId: latest?.id ?? null,
      state,
      closedAt,
    };
    if (JSON.stringify({ ...before, ...after }) === JSON.stringify(before)) continue;
    await tx.client.incident.update({ where: { id: before.id }, data: after });

    const news =
      after.occurrences > before.occurrences &&
      (before.occurrences
        ? before.state !== 'open' && state === 'open'
          ? 'reopened'
          : 'recurred'
        : 'opened');
    const turn = state !== before.state && (state === 'open' ? !news && 'reopened' : (state ?? 'emptied'));
    const changes = [news, turn].filter((change) => change !== false);
    await tx.client.incidentEvent.createMany({
      data: changes.map((change) => ({
        incidentId: before.id,
        change,
        origin,
        runId: latest?.runId,
        at: new Date(),
      })),
    });
  }
}
