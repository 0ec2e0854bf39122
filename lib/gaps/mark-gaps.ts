import { z } from 'zod';
import { audit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db } from '@/lib/db';
import { UserError } from '@/lib/errors';
import { redact } from '@/lib/formats/redact';
import { normalRunId } from '@/lib/runs/get-run';
import { validate } from '@/lib/validate';

export const Mark = z.object({
  gaps: z
    .array(
      z.object({ runId: z.string().transform(normalRunId), step: z.string().max(1000).transform(redact) }),
    )
    .min(1)
    .max(500),
  madeUp: z.boolean().default(true),
  note: z.string().trim().max(1000).default('').transform(redact),
});

/** Says that these steps' data was loaded some other way, or takes that back. All are marked or none. */
export function markGaps(db: Db, actor: Actor, input: unknown, now: Date): Promise<void> {
  const { gaps, madeUp, note } = validate(Mark, input);
  return db.write(async (tx) => {
    const { occurrence, madeUpGap } = tx.client;
    // Run and step outlive a change to the signature rules, which an occurrence's id does not.
    for (const gap of new Map(gaps.map((one) => [JSON.stringify(one), one])).values()) {
      const name = `${gap.step} in run ${gap.runId}`;
      if (!(await occurrence.count({ where: gap })))
        throw new UserError('not-found', `No failure of ${name} is known.`);
      const mark = await madeUpGap.findFirst({ where: gap });
      if (madeUp && mark)
        throw new UserError('conflict', `${mark.markedBy} has already marked ${name} as made up.`);
      if (madeUp) await madeUpGap.create({ data: { ...gap, note, markedBy: actor.name, at: now } });
      else await madeUpGap.deleteMany({ where: gap });
      await audit(tx, actor, madeUp ? 'gap.made-up' : 'gap.reopen', name, note);
    }
  });
}
