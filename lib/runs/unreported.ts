import { type Row, sql } from '@/lib/db';
import { isIn, query } from '@/lib/db/query';
import { occurrenceState } from '@/lib/diagnosis/states';
import { UNREPORTED_KINDS } from '@/lib/diagnosis/unreported';
import { loadStandings } from '@/lib/incidents/standings';
import type { View } from '@/lib/view';

/** What is wrong with a run although nothing in it failed: it was stuck or cancelled, or a load was empty. */
export async function unreportedIn(view: View, runId: string) {
  const rows = await query<Row.Occurrence>(
    view,
    sql`SELECT * FROM "Occurrence" WHERE "runId" = ${runId} AND ${isIn(sql`"kind"`, UNREPORTED_KINDS)} ORDER BY "failedAt", "id"`,
  );
  const standings = await loadStandings(
    view,
    rows.map(({ id }) => id),
    view.lens,
  );
  return rows.map(({ id, incidentId, kind, step, message }) => {
    const standing = standings.find((one) => one.id === id);
    return { incidentId, kind, step, message, state: standing ? occurrenceState(standing) : 'open' };
  });
}
