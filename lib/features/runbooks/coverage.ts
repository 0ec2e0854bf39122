import { z } from 'zod';
import { indexBy } from '@/lib/base/collections';
import { type Sql, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { listStarters } from '@/lib/rules/diagnosis/starter-runbooks';
import { isAccepted } from '@/lib/store/loaders/later-runs';
import { type View, getPipelineFields } from '@/lib/view/view';
import type { ErrorRow } from './past-errors';

const collator = new Intl.Collator('en');

type Found = Omit<ErrorRow, 'pipeline' | 'workspace'> & { starterId: string | null };

/** Incidents `i`, commonest first, each with the error of an occurrence `o` and that one's match `m`. */
async function loadErrorRows(view: View, from: Sql) {
  const rows = await query<Found>(
    view,
    sql`SELECT i."id" AS "incidentId", i."pipelineId", o."step", o."summary", i."occurrences", i."lastAt", m."starterId"
        ${from} AND i."occurrences" > 0 ORDER BY i."occurrences" DESC, i."id" DESC`,
  );
  return rows.map(({ incidentId, pipelineId, step, summary, occurrences, lastAt, starterId }) => {
    const { pipeline, workspace } = getPipelineFields(view, pipelineId);
    return {
      row: { incidentId, pipelineId, pipeline, workspace, step, summary, occurrences, lastAt },
      starterId,
    };
  });
}

/** Each with its newest failure that has this runbook, or this starter. */
export async function findIncidentsWithRunbook(view: View, id: number | string): Promise<ErrorRow[]> {
  const isOwn =
    typeof id === 'number' ? sql`"runbookId" = ${id}` : sql`"runbookId" IS NULL AND "starterId" = ${id}`;
  const found = await loadErrorRows(
    view,
    sql`FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY "incidentId" ORDER BY "failedAt" DESC, "occurrenceId" DESC) AS "nth"
          FROM "RunbookMatch" WHERE ${isOwn}) m CROSS JOIN "Incident" i CROSS JOIN "Occurrence" o
        WHERE m."nth" = 1 AND i."id" = m."incidentId" AND o."id" = m."occurrenceId"`,
  );
  return found.map(({ row }) => row);
}

async function loadUses(view: View) {
  const rows = await query<{
    runbookId: number | null;
    starterId: string | null;
    incidents: number;
    lastAt: Date | string;
  }>(
    view,
    sql`SELECT "runbookId", "starterId", COUNT(DISTINCT "incidentId") AS "incidents", MAX("failedAt") AS "lastAt"
        FROM "RunbookMatch" GROUP BY "runbookId", "starterId"`,
  );
  const uses = indexBy(rows, ({ runbookId, starterId }) => runbookId ?? starterId);
  return <Runbook extends { id: number | string }>(runbook: Runbook) => {
    const { incidents = 0, lastAt } = uses.get(runbook.id) ?? {};
    return { ...runbook, incidents, lastMatchedAt: lastAt ? new Date(lastAt) : null };
  };
}

export const CoverageFilter = z.object({
  q: z.string().optional().describe('Text to look for.'),
  matched: z.enum(['yes', 'no']).optional().describe('Whether it is shown for any past error.'),
});

/** How much of what goes wrong the team has written down. An accepted failure needs no runbook, and is left out. */
export async function getRunbookCoverage(view: View, { q = '', matched }: z.output<typeof CoverageFilter>) {
  const isFound = (row: object) =>
    !q ||
    Object.values(row).some(
      (value) => typeof value === 'string' && value.toLowerCase().includes(q.toLowerCase()),
    );
  const isCounted = sql`NOT (${isAccepted(sql`i."id"`, view.runDecisions)})`;
  const [{ incidents = 0 } = {}] = await query<{ incidents?: number }>(
    view,
    sql`SELECT COUNT(*) AS "incidents" FROM "Incident" i WHERE i."occurrences" > 0 AND ${isCounted}`,
  );
  const titles = new Map<string | null, string>(listStarters().map(({ id, title }) => [id, title]));
  const found = await loadErrorRows(
    view,
    sql`FROM "Incident" i LEFT JOIN "RunbookMatch" m ON m."occurrenceId" = i."latestId" CROSS JOIN "Occurrence" o
        WHERE o."id" = i."latestId" AND m."runbookId" IS NULL AND ${isCounted}`,
  );
  const unmapped = found.map(({ row, starterId }) =>
    Object.assign(row, { starter: titles.get(starterId) ?? null }),
  );
  const addUse = await loadUses(view);
  const runbooks = (await view.loadRunbooks()).runbooks.map(addUse);
  return {
    totals: {
      incidents,
      covered: incidents - unmapped.length,
      share: incidents ? 1 - unmapped.length / incidents : null,
      starterOnly: unmapped.filter(({ starter }) => starter).length,
      runbooks: runbooks.length,
      neverMatched: runbooks.filter((runbook) => !runbook.incidents).length,
    },
    runbooks: runbooks
      .filter((row) => isFound(row) && (!matched || !!row.incidents === (matched === 'yes')))
      .sort((a, b) => b.incidents - a.incidents || collator.compare(a.title, b.title)),
    starters: listStarters().map(addUse).filter(isFound),
    unmapped: unmapped.filter(isFound),
  };
}
export type Coverage = Awaited<ReturnType<typeof getRunbookCoverage>>;
