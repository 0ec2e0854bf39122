import { z } from 'zod';
import { getActorId, recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { DAY } from '@/lib/base/days';
import type { Db, Tx } from '@/lib/db';
import { liftLimit } from '@/lib/db/limited-db';
import { writeAndJudge } from '@/lib/judge/judge';
import { storeStandings } from '@/lib/judge/store-standings';
import { markAssetsOfOccurrences } from '@/lib/store/queues/asset-marks';
import { markPending } from '@/lib/store/queues/pending';
import { UserError, badInput } from '@/lib/base/errors';
import { FreeText, requireIncident } from './require';

const CHOICES = ['acknowledged', 'assigned', 'snoozed', 'resolved', 'accepted', 'open'] as const;
export type Choice = (typeof CHOICES)[number];

/** What each choice ends. A snooze leaves an earlier resolution, or the failures that it covered would count again. */
const ENDS: Record<Choice, Choice[]> = {
  acknowledged: ['acknowledged'],
  assigned: ['assigned'],
  snoozed: ['snoozed', 'accepted'],
  accepted: ['snoozed', 'accepted', 'acknowledged'],
  resolved: ['snoozed', 'accepted', 'acknowledged', 'resolved'],
  open: ['snoozed', 'accepted', 'acknowledged', 'resolved'],
};

const Seen = z.object({
  id: z
    .number()
    .int()
    .positive()
    .max(2 ** 31 - 1),
  revision: z
    .number()
    .optional()
    .describe('As it was read. If someone else has decided since, the answer is a conflict.'),
  lastAt: z.coerce
    .date()
    .optional()
    .describe('As it was read. If it has failed since, closing it is a conflict.'),
});

export const Decide = z
  .object({
    incidents: z.array(Seen).min(1).max(500),
    state: z.enum(CHOICES),
    reason: FreeText.default(''),
    days: z.number().positive().max(3660).optional().describe('How long a snooze or an acceptance lasts.'),
    assignee: z.string().default('me').describe('A user’s id, "me", or empty for nobody.'),
  })
  .refine(({ state, reason }) => state !== 'accepted' || reason, 'Say why this failure is intended.')
  .refine(
    ({ state, days }) => (state !== 'accepted' && state !== 'snoozed') || days,
    'Say for how many days.',
  );

async function findAssignee({ client }: Tx, actor: Actor, id: string) {
  if (!id) return {};
  const user = id === 'me' ? actor : await client.user.findUnique({ where: { id } });
  if (!user) throw badInput('assignee: there is no such user.');
  return { assigneeId: user.id, assignee: user.name };
}

async function decideOne(
  tx: Tx,
  actor: Actor,
  seen: z.infer<typeof Seen>,
  choice: z.infer<typeof Decide>,
  now: Date,
) {
  const { state, reason, days } = choice;
  const { incidentId, runId, failedAt, step } = await requireIncident(tx, seen.id);
  // A person's own decisions never conflict: they may act again before their page has caught up.
  const other = await tx.client.incidentDecision.findFirst({
    where: { incidentId, deciderId: { not: getActorId(actor) } },
    orderBy: { id: 'desc' },
  });
  if (other && other.id > (seen.revision ?? Infinity))
    throw new UserError(
      'conflict',
      `${other.decidedBy} has just ${other.state === 'open' ? 'reopened' : other.state} the incident in ${step}, so nothing was changed.`,
    );
  if (['snoozed', 'resolved', 'accepted'].includes(state) && seen.lastAt && failedAt > seen.lastAt)
    throw new UserError(
      'conflict',
      `${step} has failed again since the page was loaded. Look at the new failure first.`,
    );

  const decision = await tx.client.incidentDecision.create({
    data: {
      incidentId,
      runId,
      state,
      reason,
      coversUntil: failedAt,
      expiresAt:
        days && (state === 'snoozed' || state === 'accepted') ? new Date(now.getTime() + days * DAY) : null,
      decidedBy: actor.name,
      deciderId: getActorId(actor),
      decidedAt: now,
      // Reopening only ends other decisions.
      withdrawnAt: state === 'open' ? now : null,
      ...(state === 'assigned' && (await findAssignee(tx, actor, choice.assignee))),
    },
  });
  await tx.client.incidentDecision.updateMany({
    where: { incidentId, withdrawnAt: null, state: { in: ENDS[state] }, id: { not: decision.id } },
    data: { withdrawnAt: now, endedById: decision.id },
  });
  await recordAudit(tx, actor, `incident.${state}`, `incident ${incidentId}`, decision.assignee || reason);
  return decision;
}

/** Makes one decision on several incidents: on all of them, or on none. The ids that it gives can undo it. */
export function decideIncidents(
  db: Db,
  actor: Actor,
  choice: z.output<typeof Decide>,
  now: Date,
): Promise<{ decisionIds: number[] }> {
  return writeAndJudge(db, async (tx) => {
    const made = [];
    for (const seen of choice.incidents) made.push(await decideOne(tx, actor, seen, choice, now));
    const incidentIds = made.map(({ incidentId }) => incidentId);
    await liftLimit(tx, (whole) => storeStandings(whole, incidentIds, 'backfill'));
    if (ENDS[choice.state].includes('accepted')) {
      await markAssetsOfOccurrences(tx, 'incidentId', incidentIds);
      await markPending(tx, 'acceptance', incidentIds.map(String), 'backfill');
    }
    return { decisionIds: made.map(({ id }) => id) };
  });
}
