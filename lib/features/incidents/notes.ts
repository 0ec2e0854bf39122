import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db } from '@/lib/db';
import { markAside } from '@/lib/db/revision';
import { FreeText, requireIncident } from './require';

export const Notes = z.object({
  incidentIds: z.array(z.number().int()).min(1).max(500),
  text: FreeText.refine(Boolean, 'write something first'),
});

export function addNotes(
  db: Db,
  actor: Actor,
  { incidentIds, text }: z.output<typeof Notes>,
  now: Date,
): Promise<void> {
  return db.write(async (tx) => {
    markAside(tx);
    for (const id of incidentIds) {
      const { incidentId } = await requireIncident(tx, id);
      await tx.client.incidentNote.create({ data: { incidentId, text, author: actor.name, at: now } });
      await recordAudit(tx, actor, 'incident.note', `incident ${incidentId}`);
    }
  });
}
