import { indexBy } from '@/lib/collections';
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
