import { z } from 'zod';
import { audit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db, Reader } from '@/lib/db';
import { inChunks } from '@/lib/db/query';
import { UserError } from '@/lib/errors';
import { validate } from '@/lib/validate';

export const Declaration = z.object({
  step: z.string().min(1).max(500),
  safe: z.boolean().nullable().describe('Null takes the declaration back.'),
});

/** A declaration made on a pipeline that was later merged into one of these still holds. */
const withMerged = ({ client }: Reader, pipelineIds: string[]) =>
  inChunks(pipelineIds, (ids) =>
    client.pipeline.findMany({
      where: { OR: [{ id: { in: ids } }, { mergedIntoId: { in: ids } }] },
      select: { id: true, mergedIntoId: true },
    }),
  );

/** What people have said about repeating the steps of some pipelines. Where two disagree, "unsafe" comes first. */
export async function loadDeclarations(db: Reader, pipelineIds: string[]) {
  const current = new Map(
    (await withMerged(db, pipelineIds)).map(({ id, mergedIntoId }) => [id, mergedIntoId ?? id]),
  );
  const rows = await inChunks(current.keys(), (ids) =>
    db.client.stepSafety.findMany({ where: { pipelineId: { in: ids } } }),
  );
  return rows
    .map((row) => ({ ...row, pipelineId: current.get(row.pipelineId) ?? row.pipelineId }))
    .sort((a, b) => Number(a.safe) - Number(b.safe));
}

export function declareStep(
  db: Db,
  actor: Actor,
  pipelineId: string,
  input: unknown,
  now: Date,
): Promise<void> {
  const { step, safe } = validate(Declaration, input);
  return db.write(async (tx) => {
    const pipeline = await tx.client.pipeline.findUnique({ where: { id: pipelineId } });
    if (!pipeline) throw new UserError('not-found', 'There is no such pipeline.');
    const ids = (await withMerged(tx, [pipeline.mergedIntoId ?? pipelineId])).map(({ id }) => id);
    await tx.client.stepSafety.deleteMany({ where: { pipelineId: { in: ids }, step } });
    if (safe !== null)
      await tx.client.stepSafety.create({
        data: { pipelineId, step, safe, declaredBy: actor.name, at: now },
      });
    await audit(
      tx,
      actor,
      'step.declare',
      `${step} in ${pipeline.name}`,
      safe === null ? 'taken back' : safe ? 'safe to repeat' : 'unsafe to repeat',
    );
  });
}
