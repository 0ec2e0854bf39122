import { z } from 'zod';
import { compileRunbooks } from '@/lib/rules/diagnosis/runbook-match';
import { fillInTitle, RunbookFields, getRunbookKey } from '@/lib/rules/formats/tables/runbook-table';
import type { View } from '@/lib/view/view';
import { toErrorRow, loadPastIncidents } from './past-errors';

export const PreviewInput = z
  .object({
    id: z.coerce.number().int().optional().describe('The runbook that is being edited.'),
    errorCode: z.string().optional(),
    pipeline: z.string().optional(),
    pattern: z.string().optional(),
  })
  .pipe(RunbookFields.safeExtend({ id: z.number().default(0) }).transform(fillInTitle));

/** `outranked` fits, but another runbook is shown. `lost` has this runbook today and would not have it any more. */
export const OUTCOMES = ['lost', 'matches', 'outranked'] as const;

const SHOWN = 50;

/** Which past errors a runbook would be shown for, were it saved like this. */
export async function previewRunbook(view: View, draft: z.output<typeof PreviewInput>) {
  const { id } = draft;
  const others = (await view.loadRunbooks()).runbooks.filter((other) => other.id !== id);
  const twin = others.find((other) => getRunbookKey(other) === getRunbookKey(draft));
  const [findDraft, findWinner] = [
    compileRunbooks([draft]),
    compileRunbooks(twin ? others : [...others, draft]),
  ];

  const rows = (await loadPastIncidents(view)).flatMap((incident) => {
    const tries = incident.tried.flatMap((occurrence) => {
      const had = occurrence.runbook?.id === id;
      if (!had && !findDraft(occurrence)) return [];
      const winner = findWinner(occurrence);
      const outcome: (typeof OUTCOMES)[number] = winner?.id === id ? 'matches' : had ? 'lost' : 'outranked';
      // The runbook that it displaces, or the one that beats it.
      const other = outcome !== 'matches' ? winner : had ? null : occurrence.runbook;
      return [{ ...toErrorRow(incident, occurrence), outcome, other: other?.title ?? null }];
    });
    return tries.find(({ outcome }) => outcome === 'matches') ?? tries[0] ?? [];
  });
  const countOf = (wanted: string) => rows.filter(({ outcome }) => outcome === wanted).length;
  return {
    matches: countOf('matches'),
    outranked: countOf('outranked'),
    lost: countOf('lost'),
    twin: twin?.title ?? null,
    rows: rows.sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome)).slice(0, SHOWN),
  };
}
export type Preview = Awaited<ReturnType<typeof previewRunbook>>;
