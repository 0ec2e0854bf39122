import { mapKeys, mapValues, pick } from 'es-toolkit';
import { z } from 'zod';
import { type JsonObject, getText } from '@/lib/base/json';
import { decryptSecret } from '@/lib/base/sealing';
import type { Reader } from '@/lib/db';
import { type Field, isSecret } from '@/lib/intake/connectors/source-fields';
import {
  CredentialInput,
  dropCredential,
  findCredential,
  writeCredential,
} from '@/lib/intake/credentials/save';
import { CREDENTIAL_FORM } from '@/lib/intake/sources/credential-form';
import { SOURCE_KINDS, findSourceKind } from '@/lib/intake/sources/kinds';
import { SourceInput, dropSource, findSource, writeSource } from '@/lib/intake/sources/save';
import { type StoredSettings, acceptSettings } from '@/lib/intake/sources/settings';
import { acceptSourceSettings } from '@/lib/intake/sources/shared-credential';
import { AUTHOR, SecretPlace, type Section } from './section';

function describeField(field: Field): z.ZodType {
  const { type, options = [] } = field;
  if (isSecret(field)) return SecretPlace;
  if (type === 'select') return z.enum(options.map(({ value }) => value));
  if (type === 'list') return z.array(z.string());
  if (type === 'number') return z.number().nullable();
  return type === 'checkbox' ? z.boolean() : z.string();
}

const describeFields = (fields: Field[]) =>
  z.strictObject(
    Object.fromEntries(
      fields.map((field) => [field.name, describeField(field).optional().describe(field.label)]),
    ),
  );

const listSecretPaths = (fields: Field[]) => fields.filter(isSecret).map(({ name }) => `settings.${name}`);

const getSealed = ({ secrets }: StoredSettings) => secrets as Record<string, string>;

const listSecrets = (stored: StoredSettings) =>
  mapKeys(
    mapValues(getSealed(stored), (sealed) => () => decryptSecret(sealed)),
    (_, name) => `settings.${name}`,
  );

const openStored = (stored: StoredSettings) => ({
  ...(stored.settings as JsonObject),
  ...mapValues(getSealed(stored), decryptSecret),
});

const acceptCredential = ({ settings }: CredentialInput) =>
  acceptSettings(CREDENTIAL_FORM, settings, { naming: 'name' }).stored;

export const credentials: Section<CredentialInput> = {
  name: 'credentials',
  noun: 'credential',
  isRemovedLast: true,
  schema: CredentialInput,
  documented: CredentialInput.extend({ settings: describeFields(CREDENTIAL_FORM.fields) }),
  listSecretPaths: () => listSecretPaths(CREDENTIAL_FORM.fields),
  getKey: ({ name }) => name,
  getLabel: ({ name }) => `"${name}"`,
  list: async ({ client }) =>
    (await client.credential.findMany({ orderBy: { name: 'asc' } })).map((row) => ({
      id: row.id,
      entry: { name: row.name, settings: row.settings as JsonObject },
      secrets: listSecrets(row),
    })),
  accept: (_, entry) => ({ ...entry, settings: openStored(acceptCredential(entry)) }),
  getDestination: (_, entry) => acceptCredential(entry).hosts,
  async write(tx, input, id, now) {
    const before = id ? await findCredential(tx, id) : undefined;
    return { id: await writeCredential(tx, AUTHOR, { input, before, fromFile: true }, now) };
  },
  remove: async (tx, id) => dropCredential(tx, AUTHOR, await findCredential(tx, id)),
};

const acceptSource = async (db: Reader, { kind, settings }: SourceInput) =>
  (await acceptSourceSettings(db, findSourceKind(kind), settings, { naming: 'name' })).stored;

export const sources: Section<SourceInput> = {
  name: 'sources',
  noun: 'source',
  schema: SourceInput,
  documented: z.union(
    SOURCE_KINDS.map(({ name, fields }) =>
      SourceInput.extend({ kind: z.literal(name), settings: describeFields(fields) }),
    ),
  ),
  listSecretPaths: (raw) => listSecretPaths(findSourceKind(getText(raw, 'kind')).fields),
  getKey: ({ kind, name }) => `${kind} ${name}`,
  getLabel: ({ name }) => `"${name}"`,
  list: async ({ client }) =>
    (await client.source.findMany({ orderBy: { name: 'asc' } })).map((row) => ({
      id: row.id,
      entry: {
        ...pick(row, ['name', 'kind', 'everyMinutes', 'paused']),
        settings: row.settings as JsonObject,
      },
      secrets: listSecrets(row),
    })),
  accept: async (db, entry) => ({ ...entry, settings: openStored(await acceptSource(db, entry)) }),
  getDestination: async (db, entry) => (await acceptSource(db, entry)).hosts,
  async write(tx, input, id, now) {
    const before = id ? await findSource(tx, id) : undefined;
    return { id: await writeSource(tx, AUTHOR, { input, before, fromFile: true }, now) };
  },
  remove: async (tx, id) => dropSource(tx, AUTHOR, await findSource(tx, id)),
};
