import { z } from 'zod';
import type { Reader, Tx } from '@/lib/db';
import { loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { Rates } from '@/lib/rules/diagnosis/cost';
import { DEFAULT_ERROR_WORDS } from '@/lib/rules/formats/exit-values/exit-reports';
import { TimeZone } from '@/lib/rules/values/time-options';

export const Settings = z.object({
  timeZone: TimeZone.default('UTC'),
  errorWords: z.array(z.string().trim().min(1).max(100)).max(50).default(DEFAULT_ERROR_WORDS),
  // A day and a bit, so that a nightly export that is a little late is not yet stale.
  staleAfterHours: z.number().min(1).max(2400).default(26),
  retiredWorkspaces: z.array(z.string().max(400)).max(1000).default([]),
  /** An imported failure alerts if it is at most this old. */
  alertOnImportsHours: z.number().int().min(0).max(168).default(0),
  rates: Rates.prefault({}),
});
export type Settings = z.infer<typeof Settings>;

export const readValue = async (db: Reader, key: string): Promise<unknown> =>
  (await loadRowsWith(db, 'Setting', 'key', [key]))[0]?.value;

export const storeValue = (tx: Tx, key: string, value: object) =>
  upsert(tx, 'Setting', [{ key, value }], { key: ['key'] });

export async function readSettings(db: Reader): Promise<Settings> {
  const settings = Settings.parse((await readValue(db, 'team')) ?? {});
  const own = db.limit?.workspaces.map((name) => name.toLowerCase());
  const retiredWorkspaces = settings.retiredWorkspaces.filter(
    (name) => own?.includes(name.toLowerCase()) ?? true,
  );
  return { ...settings, retiredWorkspaces };
}
