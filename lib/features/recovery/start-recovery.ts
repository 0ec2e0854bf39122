import { z } from 'zod';
import type { Actor } from '@/lib/auth/rights';
import { UserError } from '@/lib/base/errors';
import { pluralise } from '@/lib/base/words';
import type { Db } from '@/lib/db';
import { upsert } from '@/lib/db/upsert';
import type { PlanStep } from '@/lib/features/outages/plan';
import type { Permit } from '@/lib/rules/outages/recovery-steps';
import { openView } from '@/lib/view/view';
import { recordEvent } from './events';
import { type StepRow, USUAL_AT_ONCE, findOverlap, isStartable, judgeProgress } from './progress';
import { getTerms } from './steps';
import type { Subject } from './subject';

export const RecoveryStart = z.object({
  digest: z
    .string()
    .describe('That of the plan which the person read. If the plan has changed since, nothing starts.'),
  atOnce: z.number().int().min(1).max(50).default(USUAL_AT_ONCE),
});

export const toSigner = ({ kind, id, name }: Actor) => ({ actorKind: kind, actorId: id, actorName: name });

/** A person's word on a run, as they saw it. */
export const makeStoredStep = (
  recoveryId: number,
  row: StepRow,
  plan: PlanStep,
  permit: Permit,
  actor: Actor,
) => ({
  ...{ recoveryId, runId: row.runId, wave: row.wave, after: row.after, permit, ...toSigner(actor) },
  action: plan.action,
  safety: plan.safety,
  terms: getTerms(plan),
  seenRequestAt:
    permit === 'confirmed' || row.request?.state === 'refused' ? (row.request?.at ?? null) : null,
  isTrial: false,
});

/** One confirmation, of every run that is not held. The worker does the rest. */
export async function startRecovery(
  db: Db,
  actor: Actor,
  given: Subject,
  { digest, atOnce }: z.output<typeof RecoveryStart>,
  now: Date,
): Promise<{ id: number }> {
  const progress = await judgeProgress(await openView(db, now), given, null);
  const { subject, rows } = progress;
  if (!rows.some(({ byHand }) => !byHand))
    throw new UserError('conflict', rows[0]?.byHand ?? 'Nothing needs to be run again.');
  return db.write(async (tx) => {
    const other =
      (await tx.client.recovery.findFirst({
        where: { kind: subject.kind, subjectId: subject.id, endedAt: null },
      })) ?? (await findOverlap(tx, progress));
    if (other)
      throw new UserError(
        'conflict',
        `${other.startedBy} has already started a recovery of ${other.kind} ${other.subjectId}.`,
      );
    if (digest !== progress.digest)
      throw new UserError(
        'conflict',
        'The plan has changed since you read it. Read it again before you start.',
      );
    const recovery = await tx.client.recovery.create({
      data: {
        ...{ kind: subject.kind, subjectId: subject.id, state: 'running', atOnce, note: '' },
        ...{ startedBy: actor.name, startedAt: now, decidedAt: now },
      },
    });
    const steps = rows.flatMap((row) =>
      row.plan
        ? makeStoredStep(recovery.id, row, row.plan, isStartable(row) ? 'confirmed' : 'unconfirmed', actor)
        : [],
    );
    await upsert(tx, 'RecoveryStep', steps, { key: ['recoveryId', 'runId'] });
    const text = `started the recovery, confirming ${rows.filter(isStartable).length} of ${pluralise(rows.length, 'run')}.`;
    await recordEvent(tx, recovery, actor, { what: 'start', text, at: now });
    return { id: recovery.id };
  });
}
