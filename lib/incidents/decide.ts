import { z } from 'zod';
import { audit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { DAY } from '@/lib/days';
import type { Db, Tx } from '@/lib/db';
import { DECISIONS } from '@/lib/diagnosis/states';
import { UserError } from '@/lib/errors';
import { redact } from '@/lib/formats/redact';
import { validate } from '@/lib/validate';

const text = z.string().trim().max(5000).transform(redact);

const Decide = z
  .object({
    state: z.enum([...DECISIONS, 'open']),
    reason: text.default(''),
    days: z.number().positive().max(3660).optional(),
    /** The incident's `lastAt` as the person saw it. */
    lastAt: z.coerce.date().optional(),
  })
  .refine(({ state, reason }) => state !== 'accepted' || reason, 'Say why this failure is intended.')
  .refine(
    ({ state, days }) => (state !== 'accepted' && state !== 'snoozed') || days,
    'Say for how many days.',
  );

async function requireIncident({ client }: Tx, id: number) {
  const { mergedIntoId } = (await client.incident.findUnique({ where: { id } })) ?? {};
  const latest = await client.occurrence.findFirst({
    where: { incidentId: mergedIntoId ?? id },
    orderBy: [{ failedAt: 'desc' }, { id: 'desc' }],
  });
  if (!latest) throw new UserError('not-found', `There is no incident ${id}.`);
  return latest;
}

/** Resolves, snoozes or accepts an incident, or takes that back with `open`. */
export function decideIncident(db: Db, actor: Actor, id: number, input: unknown, now: Date): Promise<void> {
  const { state, reason, days, lastAt } = validate(Decide, input);
  return db.write(async (tx) => {
    const { incidentId, runId, failedAt } = await requireIncident(tx, id);
    if (state !== 'open' && lastAt && failedAt > lastAt)
      throw new UserError(
        'conflict',
        'This has failed again since the page was loaded. Look at the new failure first.',
      );

    // A snooze does not undo an earlier resolution, or the failures that it covered would count again.
    const replaced = state === 'open' || state === 'resolved' ? undefined : { not: 'resolved' };
    await tx.client.incidentDecision.updateMany({
      where: { incidentId, withdrawnAt: null, state: replaced },
      data: { withdrawnAt: now },
    });
    if (state !== 'open') {
      const expiresAt = days && state !== 'resolved' ? new Date(now.getTime() + days * DAY) : null;
      await tx.client.incidentDecision.create({
        data: {
          incidentId,
          runId,
          state,
          reason,
          coversUntil: failedAt,
          expiresAt,
          decidedBy: actor.name,
          decidedAt: now,
        },
      });
    }
    await audit(tx, actor, `incident.${state}`, `incident ${incidentId}`, reason);
  });
}

export function addNote(db: Db, actor: Actor, id: number, input: unknown, now: Date): Promise<void> {
  const note = validate(z.object({ text: text.refine(Boolean, 'write something first') }), input);
  return db.write(async (tx) => {
    const { incidentId } = await requireIncident(tx, id);
    await tx.client.incidentNote.create({ data: { incidentId, ...note, author: actor.name, at: now } });
    await audit(tx, actor, 'incident.note', `incident ${incidentId}`);
  });
}
