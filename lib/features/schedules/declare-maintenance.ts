import { DateTime } from 'luxon';
import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { UserError, badInput } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';
import type { Db, Tx } from '@/lib/db';
import { TimeZone } from '@/lib/rules/values/time-options';
import { COVERS, REPEATS, REPEAT_UNITS, listPeriodsAfter } from '@/lib/rules/schedules/maintenance';
import { refuseIfInFile } from '@/lib/store/loaders/file-entries';
import { wakeAlerts } from '@/lib/store/queues/outbox';
import { type View, getWholeView, openView } from '@/lib/view/view';
import { confineNames, requireConfined } from './confine-window';
import { type MaintenanceWindow, coversPipeline, describeCover, requireWindow } from './maintenance-windows';

const MOST_DAYS = 31;

const Moment = z
  .string()
  .refine(
    (text) => /^2\d{3}-\d\d-\d\dT\d\d:\d\d/.test(text) && DateTime.fromISO(text).isValid,
    'must be a date and time such as 2026-03-07T22:00',
  );

export const WindowInput = z.strictObject({
  reason: z.string().trim().min(1, 'say what the work is').max(200).transform(redactText),
  covers: z.enum(COVERS),
  names: z.array(z.string().trim().min(1).max(400)).min(1, 'give at least one name').max(200),
  /** On the clock of `zone`, unless it has an offset. */
  startsAt: Moment,
  endsAt: Moment,
  repeats: z.enum(REPEATS).default('never'),
  /** The team's unless given. */
  zone: TimeZone.optional(),
});

type WindowInput = z.output<typeof WindowInput>;

/** Null if each name covers something. A gateway's name may first be seen when it goes offline. */
export function describeUnknownNames(view: View, { covers, names }: WindowInput): string | null {
  const pipelineIds = [...view.pipelines.keys()];
  const isKnown = (name: string) =>
    pipelineIds.some((id) => coversPipeline(view, { covers, names: [name] }, id));
  const unknown = covers === 'gateway' ? [] : names.filter((name) => !isKnown(name));
  return unknown.length ? `Failpath does not know ${describeCover({ covers, names: unknown })}.` : null;
}

function readTimes(input: WindowInput & { zone: string }) {
  const { repeats, zone } = input;
  const [start, end] = [DateTime.fromISO(input.startsAt, { zone }), DateTime.fromISO(input.endsAt, { zone })];
  if (end <= start) throw badInput('The window must end after it starts.');
  if (end > start.plus({ days: MOST_DAYS })) throw badInput(`A window lasts at most ${MOST_DAYS} days.`);
  if (repeats !== 'never' && end >= start.plus({ [REPEAT_UNITS[repeats]]: 1 }))
    throw badInput(`A ${repeats} window must end before it starts again, or nothing would ever alert.`);
  return { startsAt: start.toJSDate(), endsAt: end.toJSDate() };
}

export async function writeWindow(
  tx: Tx,
  actor: Actor,
  input: WindowInput & { zone: string },
  now: Date,
): Promise<{ id: number }> {
  const window = { ...input, ...readTimes(input) };
  const { id } = await tx.client.maintenanceWindow.create({
    data: { ...window, reportedUntil: now, declaredBy: actor.name, declaredAt: now },
  });
  await recordAudit(tx, actor, 'maintenance.declare', input.reason, JSON.stringify(window));
  return { id };
}

export const declareWindow = (db: Db, actor: Actor, input: WindowInput, now: Date) =>
  db.write(async (tx) => {
    const view = await openView(tx, now);
    const zone = input.zone ?? view.settings.timeZone;
    readTimes({ ...input, zone });
    const unknown = describeUnknownNames(view, input);
    if (unknown) throw badInput(unknown);
    return writeWindow(tx, actor, { ...input, names: confineNames(view, input), zone }, now);
  });

/** Ends a window now and for good. One that never began is removed, and the periods of any other stay on record. */
export async function endWindow(tx: Tx, actor: Actor, window: MaintenanceWindow, now: Date): Promise<void> {
  const { id } = window;
  const [next] = listPeriodsAfter(window, now);
  if (!next) throw new UserError('conflict', 'That maintenance window is already over.');
  if (window.startsAt >= now) await tx.client.maintenanceWindow.delete({ where: { id } });
  else await tx.client.maintenanceWindow.update({ where: { id }, data: { stoppedAt: now } });
  await recordAudit(tx, actor, 'maintenance.stop', window.reason);
  await wakeAlerts(tx, now);
}

export function stopWindow(db: Db, actor: Actor, id: number, now: Date): Promise<void> {
  return db.write(async (tx) => {
    const view = await openView(tx, now);
    const window = await requireWindow(view, id);
    if (view.limit) requireConfined(view, await requireWindow(await getWholeView(view), id));
    await refuseIfInFile(tx, 'maintenance', id);
    await endWindow(tx, actor, window, now);
  });
}
