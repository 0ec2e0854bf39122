import { z } from 'zod';
import { type Actor, COMMAND_LINE } from '@/lib/auth/rights';
import { badInput, isUserError } from '@/lib/base/errors';
import type { JsonObject } from '@/lib/base/json';
import type { Reader, Tx } from '@/lib/db';
import type { SectionName } from '@/lib/store/loaders/file-entries';

export const AUTHOR: Actor = { ...COMMAND_LINE, name: 'config file' };

const orStored = z
  .boolean()
  .optional()
  .describe('If the variable is not set or the file is not there, keep the secret that Failpath has.');

/** The file says where a secret is, never what it is, so that it can be kept in Git. */
export const SecretPlace = z
  .union([z.strictObject({ env: z.string(), orStored }), z.strictObject({ file: z.string(), orStored })])
  .meta({ id: 'secret' });
export type SecretPlace = z.infer<typeof SecretPlace>;

/** Something that is stored now, in the file's form. */
export interface Present<Entry = JsonObject> {
  /** Empty in a section that holds one thing. */
  id: string;
  entry: Entry;
  /** By their paths in the entry. Each is decrypted only when asked for. */
  secrets?: Record<string, () => string>;
  /** It has no more effect, so it is not exported. */
  isPast?: boolean;
}

/** One key of the config file. Its methods get entries without secrets, apart from `accept` and `write`. */
export interface Section<Entry extends object = JsonObject> {
  name: SectionName;
  /** Such as "source". */
  noun: string;
  /** It holds one entry, and no list. */
  isSingle?: true;
  /** Its entries are only ever added and removed, since the key says all. */
  isFixed?: true;
  /** Later sections use its entries, and must let go of them first. */
  isRemovedLast?: true;
  /** An entry whose secrets have been taken out. */
  schema: z.ZodType<Entry>;
  /** An entry as editors should check it, where that says more than `schema`. */
  documented?: z.ZodType;
  listSecretPaths?(raw: JsonObject): string[];
  /** An entry and a stored thing with the same key are one thing. */
  getKey(entry: Entry): string;
  /** Tells apart two with one key, by something that an entry may leave out. */
  isOther?(entry: Entry, other: Entry): boolean;
  getLabel(entry: Entry): string;
  /** Those that others refer to come first. */
  getRank?(entry: Entry, all: Entry[]): number;
  list(db: Reader, now: Date): Promise<Present<Entry>[]>;
  /** Checks an entry, and gives it as it would be listed once stored. */
  accept?(db: Reader, entry: Entry): Promise<Entry> | Entry;
  /** Where one of its secrets is sent. A stored one is never kept for a new place. */
  getDestination?(db: Reader, entry: Entry, path: string): unknown;
  /** Checks that need the network, and so cannot be made in a transaction. */
  probe?(db: Reader, entry: Entry): Promise<void>;
  write(tx: Tx, entry: Entry, id: string | undefined, now: Date): Promise<{ id: string } | { waits: string }>;
  remove(tx: Tx, id: string, now: Date): Promise<unknown>;
  verify?(tx: Tx): Promise<void>;
  /** What may be a mistake, but is right on a new install that has read nothing yet. */
  findDoubt?(db: Reader, entry: Entry, now: Date): Promise<string | null>;
}

/** Names the part of the file that an error is about. */
export async function about<T>(part: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw isUserError(error) ? badInput(`${part}: ${error.message}`) : error;
  }
}

export const nameEntry = (section: Section, entry: JsonObject) =>
  `${section.noun} ${section.getLabel(entry)}`.trim();
