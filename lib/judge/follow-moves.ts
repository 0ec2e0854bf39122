import { uniqBy } from 'es-toolkit';
import { type Tx, sql } from '@/lib/db';
import { inChunks, loadRowsWith } from '@/lib/db/query';
import type { Move } from './moves';
import { markAssetsOfOccurrences } from '@/lib/store/queues/asset-marks';
import { type Origin, markFound, markPending } from '@/lib/store/queues/pending';

/** A resolution stops short of open failures that the person who made it never saw. */
async function limitResolutions({ client }: Tx, resolvedId: number, joinedId: number) {
  const { state, firstAt } = await client.incident.findUniqueOrThrow({ where: { id: joinedId } });
  const resolved = { state: 'resolved', withdrawnAt: null };
  if (state !== 'open' || !firstAt) return;
  if (await client.incidentDecision.count({ where: { incidentId: joinedId, ...resolved } })) return;
  await client.incidentDecision.updateMany({
    where: { incidentId: resolvedId, ...resolved, coversUntil: { gte: firstAt } },
    data: { coversUntil: new Date(firstAt.getTime() - 1) },
  });
}

/** Joins an emptied incident to the one that took its occurrences. The older id lives on, and the other redirects. */
async function merge(tx: Tx, emptiedId: number, targetId: number, origin: Origin) {
  const { client } = tx;
  const emptied = await client.incident.findUniqueOrThrow({ where: { id: emptiedId } });
  const target = await client.incident.findUniqueOrThrow({ where: { id: targetId } });
  const { key, pipelineId, step, signature, tally } = target;
  const [kept, gone] = [Math.min(emptiedId, targetId), Math.max(emptiedId, targetId)];
  await limitResolutions(tx, emptiedId, targetId);
  await limitResolutions(tx, targetId, emptiedId);
  await client.incident.update({
    where: { id: gone },
    data: {
      key: null,
      mergedIntoId: kept,
      occurrences: 0,
      tally: 0,
      state: null,
      closedAt: null,
    },
  });
  // Occurrences that both had already reported are not news.
  const occurrences = emptied.occurrences + target.occurrences;
  await client.incident.update({
    where: { id: kept },
    data: { key, pipelineId, step, signature, tally, occurrences },
  });
  await client.incident.updateMany({ where: { mergedIntoId: gone }, data: { mergedIntoId: kept } });

  const change = { where: { incidentId: gone }, data: { incidentId: kept } };
  await client.occurrence.updateMany(change);
  await client.closing.updateMany(change);
  await client.incidentDecision.updateMany(change);
  await client.incidentNote.updateMany(change);
  await client.outageChoice.updateMany(change);
  await client.incidentEvent.updateMany(change);
  // An incident that was never shown is only the old one under a better name.
  if (target.state)
    await client.incidentEvent.create({
      data: { incidentId: kept, change: 'merged', origin, at: new Date() },
    });
  await markPending(tx, 'incident', [String(kept)], origin);
  await markFound(
    tx,
    'match',
    sql`SELECT "id" AS "key" FROM "Occurrence" WHERE "incidentId" = ${kept}`,
    origin,
  );
  return { kept, gone };
}

/** An acceptance is of one error, so it follows only the occurrence that it was made on. */
async function moveAcceptances({ client }: Tx, moves: Move[]) {
  const made = await inChunks(
    moves.map(({ from }) => from),
    (ids) => client.incidentDecision.findMany({ where: { incidentId: { in: ids }, state: 'accepted' } }),
  );
  for (const { id, incidentId, runId } of made) {
    const move = moves.find(({ from, fromRunId }) => from === incidentId && fromRunId === runId);
    if (move)
      await client.incidentDecision.update({
        where: { id },
        data: { incidentId: move.to, runId: move.toRunId },
      });
  }
}

/** A resolution or a snooze was of all that the incident held, so it also holds for a new part that splits off. */
async function shareDecisions({ client }: Tx, from: number, to: number) {
  const shared = { withdrawnAt: null, state: { not: 'accepted' } };
  const decisions = await client.incidentDecision.findMany({
    where: { incidentId: from, ...shared },
    omit: { id: true },
    orderBy: { id: 'asc' },
  });
  if (!decisions.length || !(await client.incident.count({ where: { id: to, state: null } }))) return;
  if (await client.incidentDecision.count({ where: { incidentId: to, ...shared } })) return;
  await client.incidentDecision.createMany({
    data: decisions.map((decision) => ({ ...decision, incidentId: to })),
  });
}

/** Occurrences move a batch at a time, so what looked like a split may end as a merge that holds a decision twice. */
async function dropCopies({ client }: Tx, incidentId: number) {
  const all = await client.incidentDecision.findMany({ where: { incidentId }, orderBy: { id: 'asc' } });
  const originals = uniqBy(all, ({ state, decidedAt, decidedBy, runId, withdrawnAt }) =>
    JSON.stringify([state, decidedAt, decidedBy, runId, withdrawnAt]),
  );
  const copies = all.filter((decision) => !originals.includes(decision)).map(({ id }) => id);
  if (copies.length) await client.incidentDecision.deleteMany({ where: { id: { in: copies } } });
}

export async function followMoves(tx: Tx, moves: Move[], origin: Origin): Promise<void> {
  await moveAcceptances(tx, moves);
  const routes = uniqBy(moves, ({ from, to }) => `${from}/${to}`);
  for (const { from, to } of routes) await shareDecisions(tx, from, to);

  const redirects = new Map<number, number>();
  const current = (id: number): number => {
    const next = redirects.get(id);
    return next ? current(next) : id;
  };
  for (const { from, to } of routes) {
    if (current(from) === current(to)) continue;
    if (!(await tx.client.incident.count({ where: { id: current(from), tally: 0 } }))) continue;
    const { kept, gone } = await merge(tx, current(from), current(to), origin);
    await dropCopies(tx, kept);
    redirects.set(gone, kept);
  }
  const decided = await loadRowsWith(
    tx,
    'IncidentDecision',
    'incidentId',
    routes.map(({ to }) => current(to)),
  );
  await markAssetsOfOccurrences(
    tx,
    'incidentId',
    decided.map(({ incidentId }) => incidentId),
    origin,
  );
  if (decided.some(({ state }) => state === 'accepted'))
    await markPending(
      tx,
      'acceptance',
      routes.flatMap(({ from, to }) => [from, to].map(current).map(String)),
      origin,
    );
}
