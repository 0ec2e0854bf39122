import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isPlainObject } from 'es-toolkit';
import { get, unset } from 'es-toolkit/compat';
import { badInput, getErrorMessage } from '@/lib/base/errors';
import type { JsonObject } from '@/lib/base/json';
import { validate } from '@/lib/base/validate';
import { SecretPlace, type Section, about } from './section';
import { SECTIONS } from './sections';

/** An entry of the file. */
export interface Wanted {
  entry: JsonObject;
  places: Record<string, SecretPlace>;
  /** By path. Null where the stored secret is to be kept. */
  secrets: Record<string, string | null>;
}

function readText(path: string): string {
  try {
    return legacyHookDecode(readFileSync(path));
  } catch (error) {
    throw badInput(`cannot be read (${getErrorMessage(error)})`);
  }
}

function readSecret(place: SecretPlace, folder: string): string | null {
  if ('file' in place) {
    const path = resolve(folder, place.file);
    return place.orStored && !existsSync(path) ? null : readText(path).trimEnd();
  }
  const value = process.env[place.env];
  if (!value && !place.orStored) throw badInput(`the environment variable ${place.env} is not set`);
  return value || null;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message can quote the file.
    const [, position] = /position (\d+)/.exec(getErrorMessage(error)) ?? [];
    throw badInput(
      `is not valid JSON${position ? ` at line ${text.slice(0, Number(position)).split('\n').length}` : ''}`,
    );
  }
}

/** The keys that parsing dropped. A misspelt "workspaces" must not give a group every workspace. */
function listUnknownKeys(given: unknown, parsed: unknown, path = ''): string[] {
  if (!given || !parsed || typeof given !== 'object' || typeof parsed !== 'object') return [];
  return Object.entries(given).flatMap(([key, value]) =>
    Array.isArray(given) || Object.hasOwn(parsed, key)
      ? listUnknownKeys(value, (parsed as JsonObject)[key], `${path}${key}.`)
      : path + key,
  );
}

async function readEntry(section: Section, raw: unknown, folder: string): Promise<Wanted> {
  if (!isPlainObject(raw)) throw badInput('must be an object');
  const [places, secrets]: [Wanted['places'], Wanted['secrets']] = [{}, {}];
  for (const path of section.listSecretPaths?.(raw) ?? []) {
    const given: unknown = get(raw, path);
    unset(raw, path);
    if (given === undefined || given === null) continue;
    const { data: place } = SecretPlace.safeParse(given);
    secrets[path] = await about(path.replace(/.*\./, ''), () => {
      if (!place)
        throw badInput('must be { "env": "NAME" } or { "file": "PATH" }, and not the secret itself');
      return readSecret((places[path] = place), folder);
    });
  }
  const entry = validate(section.schema, raw);
  const [unknown] = listUnknownKeys(raw, entry);
  if (unknown) throw badInput(`"${unknown}" is not a key that Failpath knows`);
  // Its key may need more than the schema checks.
  section.getKey(entry);
  return { entry, places, secrets };
}

/** Each section with its entries. One that the file leaves out has none. */
export async function readConfigFile(path: string): Promise<Map<Section, Wanted[]>> {
  const file = parseJson(readText(path));
  const names: string[] = SECTIONS.map(({ name }) => name);
  const keys = isPlainObject(file) ? Object.keys(file).filter((key) => key !== '$schema') : [];
  const unknown = keys.find((key) => !names.includes(key));
  if (unknown !== undefined || !keys.length)
    throw badInput(
      `must be an object with some of these keys${unknown ? `, and not "${unknown}"` : ''}: ${names.join(', ')}`,
    );

  const sections = new Map<Section, Wanted[]>();
  for (const section of SECTIONS) {
    const { name, noun, isSingle } = section;
    const given = (file as JsonObject)[name];
    const raws = given === undefined || (isSingle && given === null) ? [] : isSingle ? [given] : given;
    if (!Array.isArray(raws)) throw badInput(`${name}: must be a list`);
    const entries = [];
    for (const [i, raw] of raws.entries()) {
      const own: unknown = get(raw, 'name');
      const part = isSingle ? name : `${noun} ${typeof own === 'string' ? `"${own}"` : i + 1}`;
      entries.push(await about(part, () => readEntry(section, raw, dirname(path))));
    }
    sections.set(section, entries);
  }
  return sections;
}
