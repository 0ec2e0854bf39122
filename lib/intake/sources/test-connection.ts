import { z } from 'zod';
import { type Clock, systemClock } from '@/lib/base/clock';
import type { Reader } from '@/lib/db';
import { getErrorMessage } from '@/lib/base/errors';
import type { Check, SourceKind } from '@/lib/intake/connectors/source-kind';
import { findSourceKind } from './kinds';
import { findSource } from './save';
import { createScrubber } from './scrub';
import { acceptSourceSettings, openSourceSettings } from './shared-credential';

const PATIENCE_MS = 60_000;

export const Draft = z.object({
  /** The source being edited, whose secrets stand in for blank ones. */
  id: z.string().optional(),
  kind: z.string(),
  settings: z.record(z.string(), z.unknown()),
});

async function runChecks(db: Reader, kind: SourceKind, settings: unknown, clock: Clock): Promise<Check[]> {
  const scrub = createScrubber(kind, settings);
  const checks = await kind
    .test({ settings, db, clock, signal: AbortSignal.timeout(PATIENCE_MS) })
    .catch((error: unknown): Check[] => [
      { title: 'Connect', outcome: 'failed', detail: getErrorMessage(error) },
    ]);
  return checks.map((check) => ({ ...check, detail: scrub(check.detail) }));
}

/** Tries settings that have not been saved. */
export async function testDraft(
  db: Reader,
  draft: z.output<typeof Draft>,
  clock = systemClock,
): Promise<Check[]> {
  const before = draft.id ? await findSource(db, draft.id) : undefined;
  const kind = findSourceKind(before?.kind ?? draft.kind);
  const { settings } = await acceptSourceSettings(db, kind, draft.settings, { before, naming: 'label' });
  return runChecks(db, kind, settings, clock);
}

export async function testSource(db: Reader, id: string, clock = systemClock): Promise<Check[]> {
  const source = await findSource(db, id);
  const kind = findSourceKind(source.kind);
  return runChecks(db, kind, await openSourceSettings(db, kind, source), clock);
}
