import { groupInto, indexBy } from '@/lib/collections';
import type { Tx } from '@/lib/db';
import { inChunks } from '@/lib/db/query';

/** The id of the incident for each key, opening those that are new. */
export async function incidentsFor(
  tx: Tx,
  wanted: { key: string; pipelineId: string; step: string; signature: string }[],
) {
  const find = async () => {
    const found = await inChunks(
      wanted.map(({ key }) => key),
      (keys) =>
        tx.client.incident.findMany({ where: { key: { in: keys } }, select: { id: true, key: true } }),
    );
    return new Map(found.map(({ key, id }) => [key, id]));
  };
  const known = await find();
  const missing = [...indexBy(wanted, ({ key }) => key).values()].filter(({ key }) => !known.has(key));
  if (!missing.length) return known;
  await tx.client.incident.createMany({ data: missing.map((incident) => ({ ...incident, occurrences: 0 })) });
  return find();
}

/** Counting an incident afresh would take longer the more often it had occurred. A rebuild does that. */
export async function countOccurrences(
  tx: Tx,
  removed: { incidentId: number }[],
  added: { incidentId: number }[],
) {
  const changes = new Map<number, number>();
  for (const { incidentId } of removed) changes.set(incidentId, (changes.get(incidentId) ?? 0) - 1);
  for (const { incidentId } of added) changes.set(incidentId, (changes.get(incidentId) ?? 0) + 1);
  for (const [increment = 0, ids] of groupInto(changes.keys(), (id) => changes.get(id))) {
    if (increment)
      await inChunks(ids, (some) =>
        tx.client.incident.updateMany({ where: { id: { in: some } }, data: { tally: { increment } } }),
      );
  }
}
