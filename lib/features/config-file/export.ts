import { cloneDeep, constantCase, deburr, isPlainObject, mapValues, omitBy } from 'es-toolkit';
import { set } from 'es-toolkit/compat';
import type { JsonObject } from '@/lib/base/json';
import type { Reader } from '@/lib/db';
import type { SecretPlace, Section } from './section';
import { SECTIONS } from './sections';
import { type Stored, listStored, loadWaitingEntries } from './stored';

/** Leaving out a null means the same, and is easier to read. */
const dropNulls = (value: unknown): unknown =>
  isPlainObject(value)
    ? mapValues(
        omitBy(value, (inner) => inner === null),
        dropNulls,
      )
    : value;

function makeVariableName(
  { name, noun, isSingle }: Section,
  entry: JsonObject,
  path: string,
  taken: Set<string>,
) {
  const words = [isSingle ? name : `${noun} ${String(entry.name)}`, path.replace(/.*\./, '')];
  const base = constantCase(deburr(words.join(' '))).replace(/[^A-Z\d]+/g, '_');
  let variable = base;
  for (let i = 2; taken.has(variable); i++) variable = `${base}_${i}`;
  taken.add(variable);
  return variable;
}

const readPlaces = ({ mark }: Stored) => (mark?.places ?? {}) as Record<string, SecretPlace>;

/** The present settings as a config file. No secret is decrypted for it. */
export async function exportConfig(db: Reader, now: Date): Promise<JsonObject> {
  const all = new Map<Section, Stored[]>();
  for (const section of SECTIONS) all.set(section, await listStored(db, section, now));
  const places = [...all.values()].flat().flatMap((stored) => Object.values(readPlaces(stored)));
  const taken = new Set(places.flatMap((place) => ('env' in place ? place.env : [])));

  const file: JsonObject = {};
  for (const [section, list] of all) {
    const entries = list
      .filter(({ isPast }) => !isPast)
      .map((stored) => {
        const entry = cloneDeep(stored.entry);
        for (const path of Object.keys(stored.secrets ?? {}))
          set(
            entry,
            path,
            readPlaces(stored)[path] ?? {
              env: makeVariableName(section, entry, path, taken),
              orStored: true,
            },
          );
        return entry;
      })
      .concat(await loadWaitingEntries(db, section))
      .map(dropNulls);
    file[section.name] = section.isSingle ? (entries[0] ?? null) : entries;
  }
  return file;
}
