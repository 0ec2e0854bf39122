import { z } from 'zod';
import { badInput } from '@/lib/base/errors';
import { type JsonObject, getText } from '@/lib/base/json';
import { listSome } from '@/lib/base/words';
import type { Reader, Row } from '@/lib/db';
import type { SourceKind } from '@/lib/intake/connectors/source-kind';
import { CREDENTIAL_FORM, findForeignHost } from './credential-form';
import { type Options, type SettingsForm, acceptSettings, openSettings } from './settings';

export async function findNamedCredential(db: Reader, name: string): Promise<Row.Credential> {
  const all = await db.client.credential.findMany({ orderBy: { name: 'asc' } });
  const found = all.find((credential) => credential.name === name);
  if (found) return found;
  throw badInput(
    `${name ? `There is no shared credential named "${name}".` : 'Name the shared credential to sign in with.'} ${
      all.length ? `Choose from: ${listSome(all.map((one) => one.name))}.` : 'None has been added yet.'
    }`,
  );
}

export const openCredential = async (db: Reader, name: string) =>
  openSettings(CREDENTIAL_FORM, await findNamedCredential(db, name));

/** The name of the shared credential that a source's settings ask for, if they do. */
export const readCredentialName = (settings: unknown) =>
  getText(settings, 'credential') === 'shared' ? getText(settings, 'sharedCredential') : undefined;

/**
 * A kind's form, with the shared credential that the values name filled in. Its hosts are checked at each use, since
 * whoever points a source at a host need not know the secret.
 */
async function lendCredential<Settings>(
  db: Reader,
  kind: SourceKind<Settings>,
  values: unknown,
): Promise<SettingsForm<Settings>> {
  const name = readCredentialName(values);
  if (name === undefined) return kind;
  const credential = await openCredential(db, name);
  const settings = z
    .preprocess((own: JsonObject) => ({ ...own, ...credential }), kind.settings)
    .transform((parsed) => {
      const host = findForeignHost(credential, kind.hosts(parsed));
      if (host)
        throw badInput(
          `The credential "${name}" was not entered for ${host}, so nothing is sent there. Correct the address, or add the host to the credential under "Other hosts".`,
        );
      return parsed;
    });
  return { ...kind, settings };
}

/** The settings of a stored source, with its own secrets or its shared credential's. */
export const openSourceSettings = async <Settings>(
  db: Reader,
  kind: SourceKind<Settings>,
  source: Row.Source,
) => openSettings(await lendCredential(db, kind, source.settings), source);

export async function acceptSourceSettings(
  db: Reader,
  kind: SourceKind,
  given: JsonObject,
  options: Options,
) {
  const { settings, stored } = acceptSettings(await lendCredential(db, kind, given), given, options);
  return { settings, stored: { ...stored, target: kind.target(settings) } };
}
