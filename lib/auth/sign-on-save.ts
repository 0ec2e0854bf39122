import { z } from 'zod';
import type { Db, Tx } from '@/lib/db';
import { badInput } from '@/lib/base/errors';
import { encryptSecret } from '@/lib/base/sealing';
import { refuseIfInFile } from '@/lib/store/loaders/file-entries';
import { storeValue } from '@/lib/store/loaders/settings';
import { recordAudit } from './audit';
import { type Actor, NO_ACCESS } from './rights';
import { endSessionsOf } from './sessions';
import { changeWithoutLosingAdmin, getUserLabel } from './users';
import { findMappedAccess } from './sign-on-claims';
import { checkProvider } from './sign-on-discover';
import { SIGN_ON_KEY, SignOn, type StoredSignOn, getIssuer, readStoredSignOn } from './sign-on-settings';
import { describeAccess, readLimit, storeLimit } from './workspace-limit';

const Secret = z.object({ clientSecret: z.string().trim().max(2000).default('') });

export const SignOnInput = SignOn.and(Secret);

/** New settings apply to people who are already signed in. A role given by hand lapses with its provider. */
function applyToUsers(tx: Tx, actor: Actor, signOn: SignOn | null) {
  const remap = async () => {
    for (const user of await tx.client.user.findMany({ where: { issuer: { not: '' } } })) {
      const current = signOn && user.issuer === getIssuer(signOn);
      if (!user.roleMapped && (current || user.role === NO_ACCESS)) continue;
      const { role, workspaces } = findMappedAccess(signOn, user);
      const [access, before] = [describeAccess(role, workspaces), describeAccess(user.role, readLimit(user))];
      if (access !== before) {
        const data = { role, workspaces: storeLimit(workspaces), roleMapped: true };
        await tx.client.user.update({ where: { id: user.id }, data });
        const detail = `${access}, was ${before}, by a change to single sign-on`;
        await recordAudit(tx, actor, 'user.role', getUserLabel(user), detail);
      }
      if (role === NO_ACCESS) await endSessionsOf(tx, user.id);
    }
  };
  return changeWithoutLosingAdmin(
    tx,
    remap,
    'That would leave no admin. Add a local admin under Users first.',
  );
}

export async function writeSignOn(tx: Tx, actor: Actor, stored: StoredSignOn): Promise<void> {
  const { settings } = stored;
  await storeValue(tx, SIGN_ON_KEY, stored);
  await applyToUsers(tx, actor, settings);
  await recordAudit(tx, actor, 'sign-on.change', getIssuer(settings), JSON.stringify(settings));
}

export async function dropSignOn(tx: Tx, actor: Actor): Promise<void> {
  const before = await readStoredSignOn(tx);
  if (!before) return;
  await tx.client.setting.delete({ where: { key: SIGN_ON_KEY } });
  await applyToUsers(tx, actor, null);
  await recordAudit(tx, actor, 'sign-on.off', getIssuer(before.settings));
}

/** A blank client secret keeps the stored one, unless that would send it somewhere new. */
export async function saveSignOn(
  db: Db,
  actor: Actor,
  { clientSecret, ...settings }: z.output<typeof SignOnInput>,
): Promise<SignOn> {
  const before = await readStoredSignOn(db);
  const sameProvider = before && getIssuer(before.settings) === getIssuer(settings);
  const encryptedSecret = clientSecret ? encryptSecret(clientSecret) : sameProvider && before.encryptedSecret;
  if (!encryptedSecret)
    throw badInput(`The client secret is needed${before ? ' again, because the provider has changed' : ''}.`);
  // Taking a group's access away must not wait for a provider that is down.
  if (!sameProvider) await checkProvider(settings);

  await db.write(async (tx) => {
    await refuseIfInFile(tx, 'signOn');
    await writeSignOn(tx, actor, { settings, encryptedSecret });
  });
  return settings;
}

export const turnOffSignOn = (db: Db, actor: Actor): Promise<void> =>
  db.write(async (tx) => {
    await refuseIfInFile(tx, 'signOn');
    await dropSignOn(tx, actor);
  });
