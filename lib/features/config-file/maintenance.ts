import { DateTime } from 'luxon';
import type { z } from 'zod';
import type { Reader } from '@/lib/db';
import {
  WindowInput,
  describeUnknownNames,
  endWindow,
  writeWindow,
} from '@/lib/features/schedules/declare-maintenance';
import type { MaintenanceWindow } from '@/lib/features/schedules/maintenance-windows';
import { listPeriodsAfter } from '@/lib/rules/schedules/maintenance';
import { TimeZone } from '@/lib/rules/values/time-options';
import { openView } from '@/lib/view/view';
import { AUTHOR, type Section } from './section';

/** With its own zone, so that a setting in the pages cannot change what the file means. */
const FileWindow = WindowInput.extend({ zone: TimeZone });

const readTime = (text: string, zone: string) => DateTime.fromISO(text, { zone }).toMillis();

const writeTime = (at: Date, zone: string) =>
  DateTime.fromJSDate(at, { zone }).toISO({ suppressSeconds: true, suppressMilliseconds: true }) ?? '';

const loadWindows = async ({ client }: Reader, id?: number) =>
  (await client.maintenanceWindow.findMany({
    where: { id, stoppedAt: null },
    orderBy: { id: 'asc' },
  })) as MaintenanceWindow[];

const isPast = (window: MaintenanceWindow, now: Date) => !!listPeriodsAfter(window, now).next().done;

export const maintenance: Section<z.infer<typeof FileWindow>> = {
  name: 'maintenance',
  noun: 'maintenance window',
  isFixed: true,
  schema: FileWindow,
  getKey: ({ reason, covers, names, startsAt, endsAt, repeats, zone }) =>
    JSON.stringify([
      reason,
      covers,
      names.toSorted(),
      readTime(startsAt, zone),
      readTime(endsAt, zone),
      repeats,
      zone,
    ]),
  getLabel: ({ reason, startsAt }) => `"${reason}" from ${startsAt.slice(0, 16)}`,
  list: async (db, now) =>
    (await loadWindows(db)).map((window) => {
      const { id, reason, covers, names, repeats, zone } = window;
      const [startsAt, endsAt] = [writeTime(window.startsAt, zone), writeTime(window.endsAt, zone)];
      const entry = { reason, covers, names, startsAt, endsAt, repeats, zone };
      return { id: String(id), entry, isPast: isPast(window, now) };
    }),
  write: async (tx, entry, _, now) => ({ id: String((await writeWindow(tx, AUTHOR, entry, now)).id) }),
  findDoubt: async (db, entry, now) => describeUnknownNames(await openView(db, now), entry),
  async remove(tx, id, now) {
    // One that is over stays on record.
    for (const window of await loadWindows(tx, Number(id)))
      if (!isPast(window, now)) await endWindow(tx, AUTHOR, window, now);
  },
};
