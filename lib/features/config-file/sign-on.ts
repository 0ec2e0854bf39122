import { z } from 'zod';
import { checkProvider } from '@/lib/auth/sign-on-discover';
import { dropSignOn, writeSignOn } from '@/lib/auth/sign-on-save';
import { SignOn, getIssuer, readSignOn, readStoredSignOn } from '@/lib/auth/sign-on-settings';
import { badInput } from '@/lib/base/errors';
import { decryptSecret, encryptSecret } from '@/lib/base/sealing';
import { AUTHOR, SecretPlace, type Section } from './section';

export const signOn: Section<SignOn & { clientSecret?: string }> = {
  name: 'signOn',
  noun: 'single sign-on',
  isSingle: true,
  schema: SignOn,
  documented: z.union(SignOn.options.map((one: z.ZodObject) => one.extend({ clientSecret: SecretPlace }))),
  listSecretPaths: () => ['clientSecret'],
  getKey: () => '',
  getLabel: () => '',
  async list(db) {
    const stored = await readStoredSignOn(db);
    if (!stored) return [];
    return [
      {
        id: '',
        entry: stored.settings,
        secrets: { clientSecret: () => decryptSecret(stored.encryptedSecret) },
      },
    ];
  },
  getDestination: (_, entry) => getIssuer(entry),
  async probe(db, entry) {
    const before = await readSignOn(db);
    // Neither a restart nor taking a group's access away may wait for a provider that is down.
    if (!before || getIssuer(before) !== getIssuer(entry)) await checkProvider(entry);
  },
  async write(tx, { clientSecret, ...settings }) {
    if (!clientSecret) throw badInput('clientSecret is needed');
    await writeSignOn(tx, AUTHOR, { settings, encryptedSecret: encryptSecret(clientSecret) });
    return { id: '' };
  },
  remove: (tx) => dropSignOn(tx, AUTHOR),
};
