import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { UserError, badInput } from '@/lib/base/errors';
import { listSome } from '@/lib/base/words';
import type { Db, Reader, Row, Tx } from '@/lib/db';
import { checkKeyOpens } from '@/lib/intake/connectors/azure/credentials';
import { readCertificateExpiry } from '@/lib/intake/connectors/azure/expiry';
import { CREDENTIAL_FORM, type SharedCredential } from '@/lib/intake/sources/credential-form';
import { SourceInput } from '@/lib/intake/sources/save';
import { acceptSettings } from '@/lib/intake/sources/settings';
import { refuseIfInFile } from '@/lib/store/loaders/file-entries';
import { retryDeliveries } from '@/lib/store/queues/outbox';
import { loadCredentialUses, nameUses } from './uses';

export const CredentialInput = SourceInput.pick({ name: true, settings: true });
export type CredentialInput = z.output<typeof CredentialInput>;

export async function findCredential(db: Reader, id: string): Promise<Row.Credential> {
  const credential = await db.client.credential.findUnique({ where: { id } });
  if (!credential) throw new UserError('not-found', 'There is no such credential.');
  return credential;
}

/** Sources and mail know a credential by its name. */
async function requireUnused(tx: Tx, name: string, change: 'removed' | 'renamed') {
  const uses = nameUses((await loadCredentialUses(tx))(name));
  if (uses.length)
    throw new UserError(
      'conflict',
      `The credential "${name}" cannot be ${change} while it is used by ${listSome(uses)}.`,
    );
}

/** A certificate that cannot sign in would stop all that use it at once. */
function checkCertificate({ certificate, certificatePassword }: SharedCredential) {
  if (!certificate) return;
  if (!readCertificateExpiry(certificate))
    throw badInput('The certificate cannot be read. Check that its PEM text is whole.');
  checkKeyOpens(certificate, certificatePassword);
}

/** All that use a credential try again at once. Dropping a lease stops a sync that still has the old secret. */
async function wakeUsers(tx: Tx, name: string, now: Date) {
  const { sources, sendsMail } = (await loadCredentialUses(tx))(name);
  const data = { dueAt: now, forced: true, leaseId: null, leasedUntil: null };
  for (const { id } of sources) await tx.client.source.update({ where: { id }, data });
  if (sendsMail) await retryDeliveries(tx, now);
}

interface Change {
  input: CredentialInput;
  before?: Row.Credential;
  /** A file gives every secret each time, and knows fields by name. */
  fromFile?: boolean;
}

/** Adds a shared credential, or replaces `before`. The form and the config file both end here. */
export async function writeCredential(
  tx: Tx,
  actor: Pick<Actor, 'name'>,
  { input: { name, settings: given }, before, fromFile }: Change,
  now: Date,
): Promise<string> {
  const { settings, stored } = acceptSettings(
    CREDENTIAL_FORM,
    given,
    fromFile ? { naming: 'name' } : { before, naming: 'label' },
  );
  checkCertificate(settings);
  const id = before?.id ?? randomUUID();
  if (await tx.client.credential.count({ where: { name, id: { not: id } } }))
    throw new UserError('conflict', `There is already a credential named "${name}".`);
  if (before && before.name !== name) await requireUnused(tx, before.name, 'renamed');

  const data = { name, ...stored };
  if (before) await tx.client.credential.update({ where: { id }, data });
  else await tx.client.credential.create({ data: { id, ...data, createdAt: now } });
  await wakeUsers(tx, name, now);
  await recordAudit(
    tx,
    actor,
    before ? 'credential.change' : 'credential.add',
    name,
    JSON.stringify(stored.settings),
  );
  return id;
}

export async function dropCredential(
  tx: Tx,
  actor: Pick<Actor, 'name'>,
  { id, name }: Row.Credential,
): Promise<void> {
  await requireUnused(tx, name, 'removed');
  await tx.client.credential.delete({ where: { id } });
  await recordAudit(tx, actor, 'credential.remove', name);
}

async function findEditable(tx: Tx, id: string) {
  await refuseIfInFile(tx, 'credentials', id);
  return findCredential(tx, id);
}

export const addCredential = (db: Db, actor: Actor, input: CredentialInput, now: Date) =>
  db.write((tx) => writeCredential(tx, actor, { input }, now));

export const changeCredential = (db: Db, actor: Actor, id: string, input: CredentialInput, now: Date) =>
  db.write(async (tx) => writeCredential(tx, actor, { input, before: await findEditable(tx, id) }, now));

export const removeCredential = (db: Db, actor: Actor, id: string) =>
  db.write(async (tx) => dropCredential(tx, actor, await findEditable(tx, id)));
