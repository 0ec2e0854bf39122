import { indexBy } from '@/lib/base/collections';
import type { JsonObject } from '@/lib/base/json';
import type { Reader, Row, Tx } from '@/lib/db';
import { upsert } from '@/lib/db/upsert';
import { readValue, storeValue } from '@/lib/store/loaders/settings';
import type { Present, Section } from './section';

export type Stored = Present & { mark?: Row.FileEntry };

/** What a section has now. The file's own come first, so that they are matched before a namesake from the pages. */
export async function listStored(db: Reader, section: Section, now: Date): Promise<Stored[]> {
  const marks = indexBy(
    await db.client.fileEntry.findMany({ where: { section: section.name } }),
    ({ id }) => id,
  );
  return (await section.list(db, now))
    .map((present) => ({ ...present, mark: marks.get(present.id) }))
    .sort((a, b) => Number(!a.mark) - Number(!b.mark));
}

export const storeMark = (tx: Tx, { name }: Section, id: string, adopted: boolean, places: object = {}) =>
  upsert(tx, 'FileEntry', [{ section: name, id, adopted, places }], { key: ['section', 'id'] });

/** The entries that could not be written yet. */
export const loadWaitingEntries = async (db: Reader, { name }: Section) =>
  ((await readValue(db, `waiting-${name}`)) as { entries?: JsonObject[] } | undefined)?.entries ?? [];

export const storeWaitingEntries = (tx: Tx, { name }: Section, entries: JsonObject[]) =>
  entries.length
    ? storeValue(tx, `waiting-${name}`, { entries })
    : tx.client.setting.deleteMany({ where: { key: `waiting-${name}` } });
