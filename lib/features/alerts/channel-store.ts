import { omit, pick } from 'es-toolkit';
import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db, Reader, Row, Tx } from '@/lib/db';
import { UserError, badInput } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';
import { decryptSecret, encryptSecret } from '@/lib/base/sealing';
import { validate } from '@/lib/base/validate';
import type { ChannelKind } from './channels/kind';
import { CHANNEL_KINDS, type ChannelKindName } from './channels/kinds';
import { refuseIfInFile } from '@/lib/store/loaders/file-entries';
import { retryDeliveries } from '@/lib/store/queues/outbox';
import { Route } from './route';

type Config = Record<string, unknown>;

export const ChannelInput = z.strictObject({
  name: z.string().trim().min(1, 'give the channel a name').max(100).transform(redactText),
  kind: z.enum(Object.keys(CHANNEL_KINDS) as ChannelKindName[]),
  /** A secret that is left out keeps its stored value. */
  config: z.record(z.string(), z.unknown()).default({}),
  route: Route.prefault({}),
  paused: z.boolean().default(false),
});

export type ChannelInput = z.output<typeof ChannelInput>;

export const getChannelKind = ({ kind }: { kind: string }): ChannelKind =>
  CHANNEL_KINDS[kind as ChannelKindName];

/** A channel without its secrets. */
export function showChannel({ id, name, kind, settings, route, paused, createdAt }: Row.AlertChannel) {
  const { target, config } = settings as { target: string; config: Config };
  return {
    id,
    name,
    kind: kind as ChannelKindName,
    target,
    config,
    route: Route.parse(route),
    paused,
    createdAt,
  };
}
export type Channel = ReturnType<typeof showChannel>;

export const listChannels = async (db: Reader): Promise<Channel[]> =>
  (await db.client.alertChannel.findMany({ orderBy: { id: 'asc' } })).map(showChannel);

export const openChannelConfig = (row: Row.AlertChannel): Config => ({
  ...showChannel(row).config,
  ...(row.secrets ? (JSON.parse(decryptSecret(row.secrets)) as Config) : {}),
});

export const sendsOnlyToOwners = ({ to }: Config) => Array.isArray(to) && !to.length;

export async function requireChannel(db: Reader, id: number): Promise<Row.AlertChannel> {
  const row = await db.client.alertChannel.findUnique({ where: { id } });
  if (!row) throw new UserError('not-found', 'There is no such channel. Someone may have deleted it.');
  return row;
}

/** Each escalation must lead to a channel that exists, and none may come back to where it began. */
export async function checkEscalations(tx: Tx): Promise<void> {
  const channels = await listChannels(tx);
  const getNext = (from?: Channel) => channels.find(({ id }) => id === from?.route.escalation?.channelId);
  for (const channel of channels) {
    let next = getNext(channel);
    if (channel.route.escalation && !next)
      throw badInput(
        `"${channel.name}" would escalate to a channel that is not there. Change its escalation first.`,
      );
    for (let left = channels.length; next && left; left--, next = getNext(next))
      if (next === channel) throw badInput(`The escalation of "${channel.name}" would come back to it.`);
  }
}

function acceptConfig({ config: given, ...channel }: ChannelInput, before: Row.AlertChannel | null) {
  const kind = getChannelKind(channel);
  if (before && before.kind !== channel.kind)
    throw badInput("A channel's kind cannot change. Add a new one.");
  const missing = kind.secrets.filter((name) => given[name] === undefined);
  const kept = before && missing.length ? pick(openChannelConfig(before), missing) : {};
  const config = validate(kind.config, { ...given, ...kept });
  // Otherwise the stored key could be read by pointing it at another server.
  if (kind.pages && before && missing.length && kind.target(config) !== showChannel(before).target)
    throw badInput('Enter the integration key again, since it would go to another address.');
  if (channel.route.types.some((type) => type === 'digest' || type === 'review')) {
    if (kind.pages)
      throw badInput('The digest and the review are no reason to page. Send them to another channel.');
    if (sendsOnlyToOwners(config))
      throw badInput('The digest and the review have no one owner. Give an address to send them to.');
  }
  return config;
}

/** Adds a channel, or replaces one. The form and the config file both end here. */
export async function writeChannel(
  tx: Tx,
  actor: Pick<Actor, 'name'>,
  id: number | null,
  input: ChannelInput,
  now: Date,
): Promise<Channel> {
  const kind = getChannelKind(input);
  const before = id ? await requireChannel(tx, id) : null;
  const config = acceptConfig(input, before);
  const data = {
    ...omit(input, ['config']),
    settings: { target: kind.target(config), config: omit(config, kind.secrets) as Row.Prisma.JsonObject },
    secrets: kind.secrets.length ? encryptSecret(JSON.stringify(pick(config, kind.secrets))) : '',
  };
  const saved = showChannel(
    before
      ? await tx.client.alertChannel.update({ where: { id: before.id }, data })
      : await tx.client.alertChannel.create({ data: { ...data, createdAt: now } }),
  );
  const action = before ? 'alerts.edit-channel' : 'alerts.add-channel';
  await recordAudit(tx, actor, action, saved.name, JSON.stringify(saved));
  await retryDeliveries(tx, now, saved.id);
  return saved;
}

export async function dropChannel(tx: Tx, actor: Pick<Actor, 'name'>, id: number): Promise<void> {
  const { name } = await requireChannel(tx, id);
  await tx.client.alertChannel.delete({ where: { id } });
  await tx.client.alertNotice.deleteMany({ where: { channelId: id } });
  await tx.client.alertPage.deleteMany({ where: { channelId: id } });
  await tx.client.alertDelivery.updateMany({
    where: { channelId: id, state: 'waiting' },
    data: { state: 'dropped', error: 'The channel was deleted.' },
  });
  await recordAudit(tx, actor, 'alerts.delete-channel', name);
}

export const saveChannel = (db: Db, actor: Actor, id: number | null, input: ChannelInput, now: Date) =>
  db.write(async (tx) => {
    await refuseIfInFile(tx, 'channels', id);
    const saved = await writeChannel(tx, actor, id, input, now);
    await checkEscalations(tx);
    return saved;
  });

export const deleteChannel = (db: Db, actor: Actor, id: number) =>
  db.write(async (tx) => {
    await refuseIfInFile(tx, 'channels', id);
    await dropChannel(tx, actor, id);
    await checkEscalations(tx);
  });
