import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db } from '@/lib/db';
import { liftLimit } from '@/lib/db/limited-db';
import { writeAndJudge } from '@/lib/judge/judge';
import { storeStandings } from '@/lib/judge/store-standings';
import { markAssetsOfOccurrences } from '@/lib/store/queues/asset-marks';
import { markPending } from '@/lib/store/queues/pending';
import { UserError } from '@/lib/base/errors';

export const Undo = z.object({
  decisionIds: z
    .array(
      z
        .number()
        .int()
        .positive()
        .max(2 ** 31 - 1),
    )
    .min(1)
    .max(500),
});

/** Puts incidents back as they were before their latest decision. Only the audit log remembers it. */
export function undoDecisions(db: Db, actor: Actor, { decisionIds }: z.output<typeof Undo>): Promise<void> {
  return writeAndJudge(db, async (tx) => {
    const { incidentDecision } = tx.client;
    const incidentIds: number[] = [];
    for (const id of decisionIds.toSorted((a, b) => b - a)) {
      const decision = await incidentDecision.findUnique({ where: { id } });
      if (!decision) throw new UserError('conflict', 'That has already been undone.');
      const last = await incidentDecision.findFirst({
        where: { incidentId: decision.incidentId },
        orderBy: { id: 'desc' },
      });
      if (last?.id !== id)
        throw new UserError(
          'conflict',
          `${last?.decidedBy} has made a later decision, so this one cannot be undone.`,
        );
      await incidentDecision.delete({ where: { id } });
      await incidentDecision.updateMany({
        where: { incidentId: decision.incidentId, endedById: id },
        data: { withdrawnAt: null, endedById: null },
      });
      incidentIds.push(decision.incidentId);
      await recordAudit(tx, actor, 'incident.undo', `incident ${decision.incidentId}`, decision.state);
    }
    await liftLimit(tx, (whole) => storeStandings(whole, incidentIds, 'backfill'));
    await markAssetsOfOccurrences(tx, 'incidentId', incidentIds);
    await markPending(tx, 'acceptance', incidentIds.map(String), 'backfill');
  });
}
