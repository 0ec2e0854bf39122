import { z } from 'zod';
import type { Reader } from '@/lib/db';
import { UserError } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';

/** People paste errors into notes and reasons, secrets and all. */
export const FreeText = z.string().trim().max(5000).transform(redactText);

/** The latest occurrence of an incident, or of the one that it was merged into. */
export async function requireIncident({ client, limit }: Reader, given: number | string) {
  const id = /^\d{1,9}$/.test(String(given)) ? Number(given) : 0;
  const findIncident = (wanted: number) => client.incident.findUnique({ where: { id: wanted } });
  const named = await findIncident(id);
  const { mergedIntoId } = named ?? {};
  // A limited person sees the cause of their own run without being allowed its incident.
  const incident = mergedIntoId ? await findIncident(mergedIntoId) : named;
  const latest =
    incident &&
    (await client.occurrence.findFirst({
      where: { incidentId: incident.id },
      orderBy: [{ failedAt: 'desc' }, { id: 'desc' }],
    }));
  if (!latest)
    throw new UserError(
      'not-found',
      `There is no incident ${given}${limit ? ' in your workspaces' : ''}, or later data has shown that it was no failure.`,
    );
  return latest;
}
