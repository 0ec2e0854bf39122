import { groupInto, indexBy } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { deleteWith, inChunks, isIn, loadRowsWith, query } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { FOREVER } from '@/lib/rules/assets/periods';
import { getPlace } from '@/lib/rules/diagnosis/states';
import { loadRunDecisions } from '@/lib/store/loaders/decisions';
import { assessIncidents } from '@/lib/store/loaders/standings';
import { type Origin, clearPending } from '@/lib/store/queues/pending';
import { BEFORE_ANY_EXPIRY } from './store-closings';

/** The times at which each incident may change with no new fact or decision, earliest first. */
async function loadExpiries(tx: Tx, incidentIds: number[]) {
  const rows = await inChunks(incidentIds, (ids) =>
    query<{ incidentId: number; at: Date | string }>(
      tx,
      sql`SELECT "incidentId", "until" AS "at" FROM "Closing" WHERE ${isIn(sql`"incidentId"`, ids)} AND "until" < ${FOREVER}
          UNION SELECT "incidentId", "expiresAt" FROM "IncidentDecision"
            WHERE ${isIn(sql`"incidentId"`, ids)} AND "withdrawnAt" IS NULL AND "expiresAt" IS NOT NULL
          ORDER BY 2`,
    ),
  );
  const byIncident = groupInto(rows, ({ incidentId }) => incidentId);
  return (id: number) => byIncident.get(id)?.map(({ at }) => new Date(at)) ?? [];
}

async function loadSearchTexts(tx: Tx, occurrenceIds: string[]) {
  const rows = await inChunks(occurrenceIds, (ids) =>
    query<{ id: string; message: string; serviceCode: string; teamCodes: string[] }>(
      tx,
      sql`SELECT "id", "message", "serviceCode", "teamCodes" FROM "Occurrence" WHERE ${isIn(sql`"id"`, ids)}`,
    ),
  );
  return new Map(
    rows.map(({ id, message, serviceCode, teamCodes }) => [
      id,
      [message, serviceCode, ...teamCodes].join('\n'),
    ]),
  );
}

/** Call it in the transaction that changes an incident or a decision on it. */
export async function storeStandings(tx: Tx, incidentIds: number[], origin: Origin): Promise<void> {
  const incidents = await loadRowsWith(tx, 'Incident', 'id', incidentIds);
  const expiriesOf = await loadExpiries(tx, incidentIds);
  const periods = incidents.flatMap((incident) => {
    const starts = [BEFORE_ANY_EXPIRY, ...expiriesOf(incident.id)];
    return starts.map((from, index) => ({ incident, from, until: starts[index + 1] ?? FOREVER }));
  });

  const standings: Row.Standing[] = [];
  for (const [time, own] of groupInto(periods, ({ from }) => from.getTime())) {
    const from = new Date(time);
    const assessed = await assessIncidents(
      tx,
      own.map(({ incident }) => incident),
      await loadRunDecisions(tx, from),
    );
    const texts = await loadSearchTexts(
      tx,
      assessed.map(({ shownId }) => shownId),
    );
    const periodOf = indexBy(own, ({ incident }) => incident.id);
    for (const one of assessed)
      standings.push({
        incidentId: one.id,
        from,
        until: periodOf.get(one.id)?.until ?? FOREVER,
        pipelineId: one.pipelineId,
        step: one.step,
        state: one.state,
        kind: one.kind,
        place: getPlace(one),
        occurrences: one.occurrences,
        firstMs: one.firstAt.getTime(),
        lastMs: one.lastAt.getTime(),
        closedMs: one.closedAt?.getTime() ?? null,
        shownId: one.shownId,
        acknowledged: !!one.acknowledgedBy,
        assigneeId: one.assigneeId,
        searchText: `${one.step}\n${texts.get(one.shownId)}`.toLowerCase(),
      });
  }
  await deleteWith(tx, 'Standing', 'incidentId', incidentIds);
  await upsert(tx, 'Standing', standings, { key: ['incidentId', 'from'] });
  await clearPending(tx, 'standing', incidentIds.map(String), origin);
}
