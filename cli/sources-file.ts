import { readConfig } from '@/lib/base/config';
import type { Db } from '@/lib/db';
import { stripControlCharacters } from './output';

export async function applySourcesFile(db: Db): Promise<void> {
  const { sourcesFile } = readConfig();
  if (!sourcesFile) return;
  // It brings every connector, which the launcher has no other use for.
  const { applyConfigFile } = await import('@/lib/features/config-file/apply');
  const { notes } = await applyConfigFile(db, sourcesFile, new Date());
  for (const note of notes) console.error(stripControlCharacters(`${sourcesFile}: ${note}`));
}
