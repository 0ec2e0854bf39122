import { pull, sortBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { badInput } from '@/lib/base/errors';
import type { Db, Tx } from '@/lib/db';
import { enqueueJob } from '@/lib/store/queues/jobs';
import { compareEntry } from './compare';
import { type Wanted, readConfigFile } from './read-file';
import { type Section, about, nameEntry } from './section';
import { type Stored, listStored, storeMark, storeWaitingEntries } from './stored';

export interface Outcome {
  changes: { action: 'add' | 'change' | 'remove'; what: string; details: string[] }[];
  /** What is as the file says already, and is from now on changed only there. */
  adopted: string[];
  /** Where the outcome may not be what the file's author expects. */
  notes: string[];
  /** The people whose access changes with single sign-on. */
  access: { user: string; detail: string }[];
}

interface Work {
  tx: Tx;
  section: Section;
  now: Date;
  outcome: Outcome;
}

/** The pages allow two channels of one name, so the file may repeat a key as often as it is stored. */
async function matchEntries({ tx, section, now }: Work, entries: Wanted[]) {
  const free = groupInto(await listStored(tx, section, now), ({ entry }) => section.getKey(entry));
  const repeats = groupInto(entries, ({ entry }) => section.getKey(entry));
  const pairs = entries.map((wanted) => {
    const key = section.getKey(wanted.entry);
    const isSame = ({ entry }: Wanted | Stored) => !section.isOther?.(wanted.entry, entry);
    const stored = free.get(key)?.find(isSame);
    if (stored) pull(free.get(key) ?? [], [stored]);
    else if (repeats.get(key)?.find(isSame) !== wanted)
      throw badInput(`${nameEntry(section, wanted.entry)} is in the file twice`);
    return { wanted, stored };
  });
  return { pairs, leftOver: [...free.values()].flat().filter(({ mark }) => mark) };
}

async function removeLeftOver(work: Work, entries: Wanted[]) {
  const { tx, section, now, outcome } = work;
  for (const { id, entry, mark, isPast } of (await matchEntries(work, entries)).leftOver) {
    const what = nameEntry(section, entry);
    await tx.client.fileEntry.deleteMany({ where: { section: section.name, id } });
    if (isPast) continue;
    if (mark?.adopted)
      outcome.notes.push(`${what} stays, because it was made in the pages. Change or remove it there.`);
    else {
      await about(what, () => section.remove(tx, id, now));
      outcome.changes.push({ action: 'remove', what, details: [] });
    }
  }
}

/** Returns whether it has to wait. */
async function writeEntry({ tx, section, now, outcome }: Work, wanted: Wanted, stored?: Stored) {
  const what = nameEntry(section, wanted.entry);
  const { entry, differences } = await compareEntry(tx, section, wanted, stored);
  if (stored && !stored.mark && differences.length)
    throw badInput(
      `one was made in the pages, and the file would overwrite it (${differences.join('; ')}). Make the two agree first, as \`failpath config export\` does. Once that is applied, the file can change it.`,
    );
  const written = stored && !differences.length ? stored : await section.write(tx, entry, stored?.id, now);
  if ('waits' in written) {
    outcome.notes.push(`${what} waits, because ${written.waits}.`);
    return true;
  }
  const doubt = await section.findDoubt?.(tx, wanted.entry, now);
  if (doubt) outcome.notes.push(`${what}: ${doubt}`);
  if (written !== stored)
    outcome.changes.push({ action: stored ? 'change' : 'add', what, details: differences });
  else if (!stored.mark) outcome.adopted.push(what);
  await storeMark(tx, section, written.id, stored?.mark?.adopted ?? !!stored, wanted.places);
  return false;
}

async function applySection(work: Work, entries: Wanted[]) {
  const { tx, section, now } = work;
  if (!section.isRemovedLast) await removeLeftOver(work, entries);
  const all = entries.map(({ entry }) => entry);
  const { pairs } = await matchEntries(work, entries);
  const ranked = pairs.map((pair) => ({ ...pair, rank: section.getRank?.(pair.wanted.entry, all) ?? 0 }));
  const waiting = [];
  for (const { wanted, stored } of sortBy(ranked, ['rank']))
    if (await about(nameEntry(section, wanted.entry), () => writeEntry(work, wanted, stored)))
      waiting.push(wanted.entry);
  await section.verify?.(tx);
  await storeWaitingEntries(tx, section, waiting);
  if (waiting.length) await enqueueJob(tx, 'waiting-links', '', now);
}

async function applySections(tx: Tx, file: Map<Section, Wanted[]>, now: Date): Promise<Outcome> {
  const outcome: Outcome = { changes: [], adopted: [], notes: [], access: [] };
  const lastAudit = await tx.client.auditEntry.findFirst({ orderBy: { id: 'desc' } });
  for (const [section, entries] of file) await applySection({ tx, section, now, outcome }, entries);
  for (const [section, entries] of file)
    if (section.isRemovedLast) await removeLeftOver({ tx, section, now, outcome }, entries);
  const audited = await tx.client.auditEntry.findMany({
    where: { id: { gt: lastAudit?.id }, action: 'user.role' },
    orderBy: { id: 'asc' },
  });
  return { ...outcome, access: audited.map(({ target, detail }) => ({ user: target, detail })) };
}

async function readAndProbe(db: Db, path: string) {
  const file = await readConfigFile(path);
  for (const [section, entries] of file)
    for (const { entry } of entries) await about(nameEntry(section, entry), () => section.probe?.(db, entry));
  return file;
}

/** Makes all that the file manages match it, or changes nothing. What was made in the pages is left alone. */
export const applyConfigFile = (db: Db, path: string, now: Date): Promise<Outcome> =>
  about(path, async () => {
    const file = await readAndProbe(db, path);
    return db.write((tx) => applySections(tx, file, now));
  });

class RollBack extends Error {
  constructor(readonly outcome: Outcome) {
    super();
  }
}

/** Applies the file and takes it all back, so that a check cannot disagree with the real thing. */
export const checkConfigFile = (db: Db, path: string, now: Date): Promise<Outcome> =>
  about(path, async () => {
    const file = await readAndProbe(db, path);
    return db
      .write<Outcome>(async (tx) => {
        throw new RollBack(await applySections(tx, file, now));
      })
      .catch((error: unknown) => {
        if (error instanceof RollBack) return error.outcome;
        throw error;
      });
  });
