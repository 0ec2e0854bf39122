import { attempt } from 'es-toolkit';
import { DAY, formatDay } from '@/lib/base/days';
import { getText } from '@/lib/base/json';
import { decryptSecret } from '@/lib/base/sealing';
import { pluralise } from '@/lib/base/words';
import type { Reader } from '@/lib/db';
import { loadAllRows } from '@/lib/db/query';
import { readCertificateExpiry } from '@/lib/intake/connectors/azure/expiry';
import type { StoredSettings } from '@/lib/intake/sources/settings';

const WARN_DAYS = 30;
const URGENT_DAYS = 7;

function readExpiryTime({ settings, secrets }: StoredSettings): Date | null {
  const [date, sealed] = [getText(settings, 'secretExpiresOn'), getText(secrets, 'certificate')];
  // The hour is not known, so it is not called expired until the day is over.
  if (date) return new Date(`${date}T23:59:59Z`);
  // What cannot be decrypted fails at its next use, with the reason.
  return sealed ? attempt(() => readCertificateExpiry(decryptSecret(sealed)))[1] : null;
}

/** When a source's or a shared credential's certificate or secret ends. Null if that is not known. */
export function readExpiry(stored: StoredSettings, now: Date) {
  const at = readExpiryTime(stored);
  if (!at) return null;
  const day = Math.floor(at.getTime() / DAY);
  const days = day - Math.floor(now.getTime() / DAY);
  const left = days ? `in ${pluralise(days, 'day')}` : 'today';
  return {
    at,
    what: getText(stored.secrets, 'certificate') ? 'certificate' : 'client secret',
    when: at < now ? `expired on ${formatDay(day)}` : `expires ${left}, on ${formatDay(day)}`,
    state: days <= URGENT_DAYS ? 'urgent' : days <= WARN_DAYS ? 'near' : 'far',
  } as const;
}

/** Every certificate and secret whose end is known, the first to end first. */
export async function listExpiries(db: Reader, now: Date) {
  const holders = [
    ...(await loadAllRows(db, 'Credential')).map((row) => ({
      row,
      noun: 'credential',
      path: `/settings/credentials/${row.id}`,
    })),
    ...(await loadAllRows(db, 'Source'))
      .filter(({ paused }) => !paused)
      .map((row) => ({
        row,
        noun: 'source',
        path: `/sources/${row.id}`,
      })),
  ];
  return holders
    .flatMap(({ row, noun, path }) => {
      const expiry = readExpiry(row, now);
      if (!expiry) return [];
      const { at, what, when, state } = expiry;
      return { id: row.id, path, at, what, state, text: `The ${what} of ${noun} "${row.name}" ${when}` };
    })
    .sort((a, b) => a.at.getTime() - b.at.getTime());
}
export type Expiry = Awaited<ReturnType<typeof listExpiries>>[number];
