import { ELSEWHERE } from '@/lib/base/elsewhere';
import { type Row, sql } from '@/lib/db';
import { inChunks, isIn, query, loadRowsWith } from '@/lib/db/query';
import type { OccurrenceKind } from '@/lib/rules/diagnosis/states';
import type { Evidence, PathStep } from '@/lib/rules/diagnosis/types';
import type { ErrorClass } from '@/lib/rules/errors/types';
import { findStarterRunbook } from '@/lib/rules/diagnosis/starter-runbooks';
import { type Runbooks, type View, getPipelineFields } from '@/lib/view/view';

function describe(view: View, { findRunbook }: Runbooks, row: Row.Occurrence, pipelineId: string) {
  // A limited view has the causes of its own runs, without the incidents or the text of those that are not its own.
  const isElsewhere = !!view.limit && !pipelineId;
  // In place: copying so wide a row is slow, and triage has hundreds.
  const occurrence = Object.assign(
    row as Omit<typeof row, 'teamCodes' | 'items' | 'evidence'>,
    getPipelineFields(view, pipelineId),
    {
      ...(isElsewhere && { pipeline: ELSEWHERE.pipeline }),
      isElsewhere,
      kind: row.kind as OccurrenceKind,
      errorClass: row.errorClass as ErrorClass,
      teamCodes: row.teamCodes as string[],
      items: row.items as string[],
      evidence: row.evidence as Evidence[],
      accepted: view.runDecisions.acceptedIncidents.includes(row.incidentId),
    },
  );
  const runbook = isElsewhere ? null : findRunbook(occurrence);
  return Object.assign(occurrence, { runbook, starter: runbook ? null : findStarterRunbook(occurrence) });
}

/** An occurrence with what people have decided of it: its runbook, and whether it is accepted. */
export type Occurrence = ReturnType<typeof describe>;

export async function loadOccurrences(view: View, ids: string[]): Promise<Map<string, Occurrence>> {
  const rows = await inChunks(ids, (some) =>
    query<Row.Occurrence & { pipelineId: string | null }>(
      view,
      sql`SELECT o.*, i."pipelineId" FROM "Occurrence" o LEFT JOIN "Incident" i ON i."id" = o."incidentId"
          WHERE ${isIn(sql`o."id"`, some)}`,
    ),
  );
  if (!rows.length) return new Map();
  const runbooks = await view.loadRunbooks();
  return new Map(rows.map((row) => [row.id, describe(view, runbooks, row, row.pipelineId ?? '')]));
}

export type SeenCause = Occurrence & { seenFrom: string; waited: boolean; path: PathStep[] };

/** The causes of some runs, their children's included: earliest first, and accepted ones last. */
export const loadCauses = async (view: View, runIds: string[]) =>
  describeCauses(view, await loadRowsWith(view, 'RunCause', 'runId', runIds));

export async function describeCauses(view: View, links: Row.RunCause[]): Promise<SeenCause[]> {
  const occurrences = await loadOccurrences(
    view,
    links.map(({ occurrenceId }) => occurrenceId),
  );
  return links
    .flatMap(({ runId, occurrenceId, waited, path }) => {
      const occurrence = occurrences.get(occurrenceId);
      return occurrence
        ? [{ ...occurrence, seenFrom: runId, waited, path: path as unknown as PathStep[] }]
        : [];
    })
    .sort(
      (a, b) =>
        Number(a.accepted) - Number(b.accepted) ||
        a.failedAt.getTime() - b.failedAt.getTime() ||
        (a.id < b.id ? -1 : 1),
    );
}
