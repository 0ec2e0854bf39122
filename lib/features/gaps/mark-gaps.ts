import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { type Db, type Tx, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { writeAndJudge } from '@/lib/judge/judge';
import { markAssetsOfOccurrences } from '@/lib/store/queues/asset-marks';
import { UserError } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';
import { normaliseRunId } from '@/lib/features/runs/judged-runs';

export const Mark = z.object({
  gaps: z
    .array(
      z.object({
        id: z
          .string()
          .max(100)
          .optional()
          .describe('One gap, as the list gives it. Without it, every gap of the run and step.'),
        runId: z.string().transform(normaliseRunId),
        step: z.string().max(1000).transform(redactText),
      }),
    )
    .min(1)
    .max(500),
  madeUp: z.boolean().default(true),
  note: z.string().trim().max(1000).default('').transform(redactText),
});

/** Each of these gaps that has a mark. A mark of format 1, which covers them all, first becomes one for each. */
async function ownMarks(
  { client: { madeUpGap } }: Tx,
  where: { runId: string; step: string },
  ids: string[],
) {
  const marks = await madeUpGap.findMany({ where });
  const shared = marks.find(({ occurrenceId }) => !occurrenceId);
  if (!shared) return marks;
  const own = ids.map((occurrenceId) => ({ ...shared, occurrenceId }));
  await madeUpGap.deleteMany({ where });
  await madeUpGap.createMany({ data: own });
  return own;
}

/** Says that these gaps' data was loaded some other way, or takes that back. All are marked or none. */
export function markGaps(
  db: Db,
  actor: Actor,
  { gaps, madeUp, note }: z.output<typeof Mark>,
  now: Date,
): Promise<void> {
  return writeAndJudge(db, async (tx) => {
    const { madeUpGap } = tx.client;
    for (const { id, ...where } of new Map(gaps.map((one) => [JSON.stringify(one), one])).values()) {
      const name = `${where.step} in run ${where.runId}`;
      const all = (
        await query<{ id: string }>(
          tx,
          sql`SELECT o."id" FROM "Occurrence" o JOIN "Incident" i ON i."id" = o."incidentId" WHERE o."runId" = ${where.runId} AND o."step" = ${where.step}`,
        )
      ).map((one) => one.id);
      const chosen = all.filter((one) => one === (id ?? one));
      if (!chosen.length)
        throw new UserError('not-found', `No failure of ${name}${id ? ` with the id ${id}` : ''} is known.`);
      const marks = (await ownMarks(tx, where, all)).filter(({ occurrenceId }) =>
        chosen.includes(occurrenceId),
      );
      const unmarked = chosen.filter((one) => !marks.some(({ occurrenceId }) => occurrenceId === one));
      if (madeUp && !unmarked.length)
        throw new UserError('conflict', `${marks[0]?.markedBy} has already marked ${name} as backfilled.`);
      if (madeUp)
        await madeUpGap.createMany({
          data: unmarked.map((occurrenceId) => ({
            ...where,
            occurrenceId,
            note,
            markedBy: actor.name,
            at: now,
          })),
        });
      else await madeUpGap.deleteMany({ where: { ...where, occurrenceId: { in: chosen } } });
      await markAssetsOfOccurrences(tx, 'id', chosen);
      await recordAudit(tx, actor, madeUp ? 'gap.made-up' : 'gap.reopen', name, note);
    }
  });
}
