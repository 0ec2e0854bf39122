import { MINUTE } from '@/lib/base/days';
import type { Db } from '@/lib/db';
import { links } from './links';
import type { Section } from './section';
import { loadWaitingEntries, storeMark, storeWaitingEntries } from './stored';

/** On a new install the file is applied before any source has shown the pipelines that its links name. */
export function declareWaitingLinks(db: Db, now: Date): Promise<Date | void> {
  const section: Section = links;
  return db.write(async (tx) => {
    const left = [];
    for (const entry of await loadWaitingEntries(tx, section)) {
      const before = await tx.client.declaredLink.count();
      const written = await section.write(tx, entry, undefined, now);
      if ('waits' in written) left.push(entry);
      // Someone may have declared the same in the pages meanwhile.
      else await storeMark(tx, section, written.id, before === (await tx.client.declaredLink.count()));
    }
    await storeWaitingEntries(tx, section, left);
    if (left.length) return new Date(now.getTime() + 5 * MINUTE);
  });
}
