import { getText } from '@/lib/base/json';
import type { Reader } from '@/lib/db';
import { readCredentialName } from '@/lib/intake/sources/shared-credential';
import { readValue } from '@/lib/store/loaders/settings';

/** Gives what signs in with a shared credential, by the credential's name. */
export async function loadCredentialUses(db: Reader) {
  const sources = await db.client.source.findMany({ orderBy: { name: 'asc' } });
  const forMail = getText(await readValue(db, 'alerts'), 'graphMail', 'credential');
  return (name: string) => ({
    sources: sources.filter(({ settings }) => readCredentialName(settings) === name),
    sendsMail: forMail === name,
  });
}
export type CredentialUses = ReturnType<Awaited<ReturnType<typeof loadCredentialUses>>>;

export const nameUses = ({ sources, sendsMail }: CredentialUses) => [
  ...(sendsMail ? ['e-mail alerts'] : []),
  ...sources.map(({ name }) => `source "${name}"`),
];
