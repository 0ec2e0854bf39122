import { UserError } from '@/lib/base/errors';
import type { Reader } from '@/lib/db';
import { loadRowsWith } from '@/lib/db/query';

export type SectionName =
  'credentials' | 'sources' | 'owners' | 'alerts' | 'channels' | 'maintenance' | 'links' | 'signOn';

/** Gives the test of whether the config file sets something. A section that holds one thing needs no id. */
export async function loadIsInFile(db: Reader, section: SectionName) {
  const ids = new Set((await loadRowsWith(db, 'FileEntry', 'section', [section])).map(({ id }) => id));
  return (id: string | number = '') => ids.has(String(id));
}

export async function refuseIfInFile(
  db: Reader,
  section: SectionName,
  id?: string | number | null,
): Promise<void> {
  if ((await loadIsInFile(db, section))(id ?? ''))
    throw new UserError('conflict', 'That is set in the config file. Change it there.');
}
