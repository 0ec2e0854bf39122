import { z } from 'zod';
import { type Reader, type Row, sql } from '@/lib/db';
import { loadRowsWith, query } from '@/lib/db/query';
import { UserError } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';

/** People paste errors into notes and reasons, secrets and all. */
export const FreeText = z.string().trim().max(5000).transform(redactText);

/** The latest occurrence of an incident, or of the one that it was merged into. */
export async function requireIncident(db: Reader, given: number | string) {
  const id = /^\d{1,9}$/.test(String(given)) ? Number(given) : 0;
  const findIncident = async (wanted: number) => (await loadRowsWith(db, 'Incident', 'id', [wanted]))[0];
  const named = await findIncident(id);
  const { mergedIntoId } = named ?? {};
  // A limited person sees the cause of their own run without being allowed its incident.
  const incident = mergedIntoId ? await findIncident(mergedIntoId) : named;
  const [latest] = incident
    ? await query<Row.Occurrence>(
        db,
        sql`SELECT * FROM "Occurrence" WHERE "incidentId" = ${incident.id} ORDER BY "failedAt" DESC, "id" DESC LIMIT 1`,
      )
    : [];
  if (!latest)
    throw new UserError(
      'not-found',
      `There is no incident ${given}${db.limit ? ' in your workspaces' : ''}, or later data has shown that it was no failure.`,
    );
  return latest;
}
