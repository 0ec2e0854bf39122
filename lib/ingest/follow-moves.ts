import type { Tx } from '@/lib/db';
import type { Origin } from './pending';

/** An occurrence that later facts, or new rules, put in another incident. */
export interface Move {
  from: number;
  to: number;
  fromRunId: string;
  toRunId: string;
}

/** Joins an emptied incident to the one that took its occurrences. The older id lives on, and the other redirects. */
async function merge(
  { client }: Tx,
  emptiedId: number,
  targetId: number,
  origin: Origin,
): Promise<{ kept: number; gone: number }> {
  const { key, pipelineId, step, signature, state } = await client.incident.findUniqueOrThrow({
    where: { id: targetId },
  });
  const [kept, gone] = [Math.min(emptiedId, targetId), Math.max(emptiedId, targetId)];
  await client.incident.update({
    where: { id: gone },
    data: { key: null, mergedIntoId: kept, occurrences: 0, state: null },
  });
  await client.incident.update({ where: { id: kept }, data: { key, pipelineId, step, signature } });
  await client.incident.updateMany({ where: { mergedIntoId: gone }, data: { mergedIntoId: kept } });

  const change = { where: { incidentId: gone }, data: { incidentId: kept } };
  await client.occurrence.updateMany(change);
  await client.incidentDecision.updateMany(change);
  await client.incidentNote.updateMany(change);
  await client.incidentEvent.updateMany(change);
  // An incident that was never shown is only the old one under a better name.
  if (state)
    await client.incidentEvent.create({
      data: { incidentId: kept, change: 'merged', origin, at: new Date() },
    });
  return { kept, gone };
}

export async function followMoves(tx: Tx, moves: Move[], origin: Origin): Promise<void> {
  for (const { from, to, fromRunId, toRunId } of moves) {
    await tx.client.incidentDecision.updateMany({
      where: { incidentId: from, runId: fromRunId },
      data: { incidentId: to, runId: toRunId },
    });
  }
  const redirects = new Map<number, number>();
  const current = (id: number): number => {
    const next = redirects.get(id);
    return next ? current(next) : id;
  };
  for (const [from, to] of new Map(moves.map((move) => [move.from, move.to]))) {
    if (
      current(from) === current(to) ||
      (await tx.client.occurrence.findFirst({ where: { incidentId: current(from) }, select: { id: true } }))
    )
      continue;
    const { kept, gone } = await merge(tx, current(from), current(to), origin);
    redirects.set(gone, kept);
  }
}
