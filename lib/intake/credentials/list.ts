import { z } from 'zod';
import { UserError } from '@/lib/base/errors';
import type { JsonObject } from '@/lib/base/json';
import type { Reader } from '@/lib/db';
import { listStoredSecretNames } from '@/lib/intake/sources/settings';
import { readExpiry } from './expiry';
import { CredentialInput } from './save';
import { loadCredentialUses } from './uses';

export const CredentialReply = z.object({
  id: z.string(),
  ...CredentialInput.shape,
  storedSecrets: z.array(z.string()),
  expiresAt: z.date().nullable().describe('Null if there is no secret, or its date was not given.'),
  sources: z.array(z.string()).describe('The names of the sources that sign in with it.'),
  sendsMail: z.boolean(),
});

/** What an admin may see of the shared credentials. Their secrets are only named. */
export async function listCredentials(db: Reader, now: Date) {
  const getUses = await loadCredentialUses(db);
  return (await db.client.credential.findMany())
    .sort((a, b) => a.name.localeCompare(b.name, 'en'))
    .map((row) => {
      const { sources, sendsMail } = getUses(row.name);
      const expiry = readExpiry(row, now);
      return {
        id: row.id,
        name: row.name,
        settings: row.settings as JsonObject,
        storedSecrets: listStoredSecretNames(row),
        expiry,
        expiresAt: expiry?.at ?? null,
        sources: sources.map(({ name }) => name),
        sendsMail,
      };
    });
}
export type ShownCredential = Awaited<ReturnType<typeof listCredentials>>[number];

export async function requireShownCredential(db: Reader, id: string, now: Date): Promise<ShownCredential> {
  const found = (await listCredentials(db, now)).find((credential) => credential.id === id);
  if (!found) throw new UserError('not-found', 'There is no such credential.');
  return found;
}

export const listCredentialNames = async (db: Reader) =>
  (await db.client.credential.findMany({ orderBy: { name: 'asc' } })).map(({ name }) => name);
