import { attempt, cloneDeep, isEqual, isPlainObject, union } from 'es-toolkit';
import { set } from 'es-toolkit/compat';
import { badInput } from '@/lib/base/errors';
import type { JsonObject } from '@/lib/base/json';
import type { Reader } from '@/lib/db';
import type { Wanted } from './read-file';
import type { Present, Section } from './section';

function addSecrets(entry: JsonObject, secrets: [path: string, value: unknown][]): JsonObject {
  const whole = cloneDeep(entry);
  for (const [path, value] of secrets) set(whole, path, value);
  return whole;
}

/** A secret that the key no longer opens differs from any other, so the file can replace it. */
const openPresent = ({ entry, secrets = {} }: Present) =>
  addSecrets(
    entry,
    Object.entries(secrets).map(([path, open]) => [path, attempt(open)[1] ?? '\0']),
  );

function listChangedPaths(before: unknown, after: unknown, path = ''): [string, unknown, unknown][] {
  if (!isPlainObject(before) || !isPlainObject(after))
    return isEqual(before, after) ? [] : [[path, before, after]];
  return union(Object.keys(before), Object.keys(after)).flatMap((key) =>
    listChangedPaths(before[key], after[key], path ? `${path}.${key}` : key),
  );
}

const show = (value: unknown) => JSON.stringify(value) ?? 'nothing';

/** Gives an entry with its secrets, and how it differs from what is stored, in words that show no secret. */
export async function compareEntry(db: Reader, section: Section, wanted: Wanted, present?: Present) {
  const secrets = Object.entries(wanted.secrets).map(([path, given]): [string, string] => {
    const secret = given ?? present?.secrets?.[path]?.();
    if (secret !== undefined) return [path, secret];
    const place = wanted.places[path];
    const where =
      place && 'env' in place ? `the environment variable ${place.env} is not set` : 'its file is not there';
    throw badInput(`${path}: ${where}, and no secret is stored`);
  });
  const given = addSecrets(wanted.entry, secrets);
  const before = present && openPresent(present);
  if (before && (section.isFixed || isEqual(before, given))) return { entry: given, differences: [] };

  const entry = (await section.accept?.(db, given)) ?? given;
  if (!before) return { entry, differences: [] };
  for (const path of Object.keys(wanted.secrets).filter((one) => wanted.secrets[one] === null)) {
    const findHost = (one: JsonObject) => section.getDestination?.(db, one, path);
    if (!isEqual(await findHost(before), await findHost(entry)))
      throw badInput(`${path}: the stored secret would go to another host, so it must be given again`);
  }
  const secretPaths = section.listSecretPaths?.(entry) ?? [];
  const differences = listChangedPaths(before, entry).map(([path, was, is]) =>
    secretPaths.includes(path)
      ? `${path}: ${is === undefined ? 'removed' : 'a new secret'}`
      : `${path}: ${show(is)}, was ${show(was)}`,
  );
  return { entry, differences };
}
