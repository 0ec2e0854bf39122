import { isEqual, omitBy, pick } from 'es-toolkit';
import type { Row } from '@/lib/db';
import { badInput } from '@/lib/base/errors';
import type { JsonObject } from '@/lib/base/json';
import { decryptSecret, encryptSecret } from '@/lib/base/sealing';
import { type Field, listApplyingFields, isSecret } from '@/lib/intake/connectors/source-fields';
import type { SourceKind } from '@/lib/intake/connectors/source-kind';

/** A kind of source, or the shared credential. */
export type SettingsForm<Settings = unknown> = Pick<SourceKind<Settings>, 'fields' | 'settings' | 'hosts'>;

export type StoredSettings = Pick<Row.Source, 'settings' | 'secrets' | 'hosts'>;

const isBlank = (value: unknown) =>
  value === undefined || value === null || (typeof value === 'string' && !value.trim());

const namesOf = (fields: Field[]) => fields.map(({ name }) => name);

const secretsOf = ({ secrets }: StoredSettings) => secrets as Record<string, string>;

export const listStoredSecretNames = (stored: StoredSettings) => Object.keys(secretsOf(stored));

/** The settings of a stored source, secrets and all. */
export const openSettings = <Settings>(kind: SettingsForm<Settings>, stored: StoredSettings): Settings =>
  kind.settings.parse({
    ...(stored.settings as JsonObject),
    ...Object.fromEntries(
      Object.entries(secretsOf(stored)).map(([name, value]) => [name, decryptSecret(value)]),
    ),
  });

export interface Options {
  /** The source as it was. Its secrets stand in for blank ones, unless they would go to another host. */
  before?: StoredSettings;
  /** Errors name a field as the person knows it: by its label in the form, by its name in a file. */
  naming: 'label' | 'name';
}

/** Checks the settings that a person gave, and gives them both ready for use and ready to store. */
export function acceptSettings<Settings>(
  kind: SettingsForm<Settings>,
  given: JsonObject,
  { before, naming }: Options,
) {
  const unknown = Object.keys(given).find((name) => !namesOf(kind.fields).includes(name));
  if (unknown !== undefined)
    throw badInput(`"${unknown}" is not a setting of this kind. It has: ${namesOf(kind.fields).join(', ')}.`);

  const fields = listApplyingFields(kind.fields, given);
  const secretNames = namesOf(fields.filter(isSecret));
  const values: JsonObject = omitBy(pick(given, namesOf(fields)), isBlank);
  const kept = before
    ? listStoredSecretNames(before).filter((name) => secretNames.includes(name) && !(name in values))
    : [];

  function parse(candidate: JsonObject, whyNeeded = '') {
    const missing = fields.filter(({ name, required }) => required && !(name in candidate));
    const result = kind.settings.safeParse(candidate);
    const problems = [
      ...missing.map((field) => `${field[naming]} is needed${isSecret(field) ? whyNeeded : ''}`),
      ...(result.error?.issues ?? []).flatMap(({ path: [name], message }) => {
        const field = kind.fields.find((other) => other.name === name);
        if (field && missing.includes(field)) return [];
        return field ? `${field[naming]}: ${message}` : message;
      }),
    ];
    if (!result.success || problems.length) throw badInput(`${problems.join('; ')}.`);
    return result.data;
  }

  const withKept = { ...values };
  if (before) for (const name of kept) withKept[name] = decryptSecret(secretsOf(before)[name] ?? '');
  const hosts = kind.hosts(parse(withKept));
  const final = before && isEqual(hosts, before.hosts) ? withKept : values;
  const settings = parse(final, ' again, because it would go to another host');

  const stored = {
    settings: omitBy(final, (_, name) => secretNames.includes(name)) as Row.Prisma.JsonObject,
    secrets: Object.fromEntries(
      secretNames.filter((name) => name in final).map((name) => [name, encryptSecret(String(final[name]))]),
    ),
    hosts,
  };
  return { settings, stored };
}
