import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { readConfig } from '@/lib/base/config';
import type { Db, Reader, Tx } from '@/lib/db';
import { badInput } from '@/lib/base/errors';
import { enqueueJob } from '@/lib/store/queues/jobs';
import { encryptSecret } from '@/lib/base/sealing';
import { retryDeliveries } from '@/lib/store/queues/outbox';
import { refuseIfInFile } from '@/lib/store/loaders/file-entries';
import { readValue, storeValue } from '@/lib/store/loaders/settings';
import { findNamedCredential } from '@/lib/intake/sources/shared-credential';
import { makePatchShape } from '@/lib/base/validate';
import { WebhookUrl } from './call-webhook';

const Sender = z.string().trim().pipe(z.email('must be an e-mail address'));

const MailServer = z.strictObject({
  host: z
    .string()
    .trim()
    .regex(/^[\w.:-]{1,253}$/, 'must be a host name such as smtp.example.com'),
  port: z.number().int().min(1).max(65_535).default(587),
  security: z.enum(['starttls', 'tls', 'none']).default('starttls'),
  user: z.string().trim().max(320).default(''),
  from: Sender,
});

const GraphMail = z.strictObject({
  credential: z.string('is needed').trim().min(1, 'is needed').describe('The name of a shared credential.'),
  from: Sender.describe('The mailbox that sends.'),
});

/** Only for a host that is reached through a proxy. */
const HostName = z
  .string()
  .max(253)
  .regex(/^([a-z\d-]+\.)+[a-z][a-z\d-]*$/, { abort: true });

const Network = z.union([z.cidrv4(), z.cidrv6(), z.ipv4(), z.ipv6(), HostName], {
  error: 'must be an IP address or a network such as 10.1.0.0/16, or a host name in lower case',
});

const Stored = z.strictObject({
  mailServer: MailServer.nullable().default(null),
  /** Mail goes one way, so setting this or `mailServer` removes the other. */
  graphMail: GraphMail.nullable().default(null),
  /** Encrypted, as is `heartbeatUrl`. */
  mailPassword: z.string().nullable().default(null),
  heartbeatUrl: z.string().nullable().default(null),
  allowedNetworks: z.array(Network).max(100).default([]),
  gatherSeconds: z.number().int().min(0).max(600).default(20),
  stormMinutes: z.number().int().min(0).max(1440).default(15),
  digestHour: z.number().int().min(0).max(23).default(7),
  /** 1 is Monday. */
  reviewWeekday: z.number().int().min(1).max(7).default(1),
});
export type AlertSettings = z.infer<typeof Stored>;

export const AlertSettingsChange = z.strictObject({
  ...makePatchShape(Stored.shape),
  mailPassword: z.string().min(1).max(1000).nullish(),
  heartbeatUrl: WebhookUrl.nullish(),
});

export const OpenAlertSettings = Stored.omit({ mailPassword: true, heartbeatUrl: true });

export const ShownAlertSettings = OpenAlertSettings.extend({
  hasMailPassword: z.boolean(),
  hasHeartbeat: z.boolean(),
});

export const readAlertSettings = async (db: Reader): Promise<AlertSettings> =>
  Stored.parse((await readValue(db, 'alerts')) ?? {});

export const hideAlertSecrets = ({ mailPassword, heartbeatUrl, ...rest }: AlertSettings) => ({
  ...rest,
  hasMailPassword: !!mailPassword,
  hasHeartbeat: !!heartbeatUrl,
});
export type ShownAlertSettings = z.infer<typeof ShownAlertSettings>;

/** Where links in alerts lead. The launcher passes on the address that it serves at. */
export const getBaseUrl = () => readConfig().publicUrl ?? process.env.NEXTAUTH_URL ?? 'http://127.0.0.1:3000';

const sealed = (given: string | null | undefined, kept: string | null) =>
  given === undefined ? kept : given && encryptSecret(given);

export const getMailDestination = ({ mailServer }: Pick<AlertSettings, 'mailServer'>) =>
  [mailServer?.host, mailServer?.port, mailServer?.security].join();

/** Changes the settings that are given and keeps the rest. Null removes a secret. */
export async function writeAlertSettings(
  tx: Tx,
  actor: Actor,
  { mailPassword, heartbeatUrl, ...change }: z.output<typeof AlertSettingsChange>,
  now: Date,
): Promise<ShownAlertSettings> {
  const before = await readAlertSettings(tx);
  const after = { ...before, ...change };
  if (change.graphMail && change.mailServer) throw badInput('Give mailServer or graphMail, not both.');
  if (change.mailServer) after.graphMail = null;
  if (change.graphMail) {
    await findNamedCredential(tx, change.graphMail.credential);
    after.mailServer = null;
  }
  after.heartbeatUrl = sealed(heartbeatUrl, before.heartbeatUrl);
  after.mailPassword = after.mailServer?.user ? sealed(mailPassword, before.mailPassword) : null;
  // Otherwise the stored password could be read by pointing it at another server.
  if (after.mailPassword && !mailPassword && getMailDestination(after) !== getMailDestination(before))
    throw badInput('Enter the password again, since the mail server has changed.');
  await storeValue(tx, 'alerts', after);
  await recordAudit(tx, actor, 'alerts.settings', 'alerts', JSON.stringify(hideAlertSecrets(after)));
  if (heartbeatUrl) await enqueueJob(tx, 'heartbeat', '', now);
  await retryDeliveries(tx, now);
  return hideAlertSecrets(after);
}

export const changeAlertSettings = (
  db: Db,
  actor: Actor,
  change: z.output<typeof AlertSettingsChange>,
  now = new Date(),
) =>
  db.write(async (tx) => {
    await refuseIfInFile(tx, 'alerts');
    return writeAlertSettings(tx, actor, change, now);
  });
