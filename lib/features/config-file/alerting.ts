import { isEqual, mapValues, omit, pickBy } from 'es-toolkit';
import { z } from 'zod';
import { badInput } from '@/lib/base/errors';
import { getText } from '@/lib/base/json';
import { decryptSecret } from '@/lib/base/sealing';
import { validate } from '@/lib/base/validate';
import {
  ChannelInput,
  checkEscalations,
  dropChannel,
  getChannelKind,
  listChannels,
  openChannelConfig,
  showChannel,
  writeChannel,
} from '@/lib/features/alerts/channel-store';
import type { ChannelKind } from '@/lib/features/alerts/channels/kind';
import { CHANNEL_KINDS } from '@/lib/features/alerts/channels/kinds';
import {
  AlertSettingsChange,
  OpenAlertSettings,
  getMailDestination,
  readAlertSettings,
  writeAlertSettings,
} from '@/lib/features/alerts/messages/settings';
import { EscalationMinutes, Route } from '@/lib/features/alerts/route';
import { loadIsInFile } from '@/lib/store/loaders/file-entries';
import { AUTHOR, SecretPlace, type Section } from './section';

const NO_SECRETS = { mailPassword: null, heartbeatUrl: null };
const DEFAULTS = OpenAlertSettings.parse({});

type Alerts = z.infer<typeof OpenAlertSettings> & { mailPassword?: string; heartbeatUrl?: string };

export const alerts: Section<Alerts> = {
  name: 'alerts',
  noun: 'the alert settings',
  isSingle: true,
  schema: OpenAlertSettings,
  documented: OpenAlertSettings.extend(mapValues(NO_SECRETS, () => SecretPlace.optional())),
  listSecretPaths: () => Object.keys(NO_SECRETS),
  getKey: () => '',
  getLabel: () => '',
  async list(db) {
    const { mailPassword, heartbeatUrl, ...entry } = await readAlertSettings(db);
    const sealed = pickBy({ mailPassword, heartbeatUrl }, Boolean) as Record<string, string>;
    const isSet =
      Object.keys(sealed).length || !isEqual(entry, DEFAULTS) || (await loadIsInFile(db, 'alerts'))();
    return isSet ? [{ id: '', entry, secrets: mapValues(sealed, (one) => () => decryptSecret(one)) }] : [];
  },
  accept(_, entry) {
    if (entry.mailPassword && !entry.mailServer?.user)
      throw badInput('mailPassword needs a mailServer with a user');
    return entry;
  },
  getDestination: (_, entry, path) => path === 'mailPassword' && getMailDestination(entry),
  async write(tx, entry, _, now) {
    await writeAlertSettings(tx, AUTHOR, validate(AlertSettingsChange, { ...NO_SECRETS, ...entry }), now);
    return { id: '' };
  },
  remove: (tx, _, now) => writeAlertSettings(tx, AUTHOR, { ...DEFAULTS, ...NO_SECRETS }, now),
};

const FileChannel = ChannelInput.extend({
  route: Route.extend({
    escalation: z
      .strictObject({ channel: z.string().describe('Its name.'), afterMinutes: EscalationMinutes })
      .nullable()
      .default(null),
  }).prefault({}),
});
type FileChannel = z.infer<typeof FileChannel>;

const KINDS = new Map<string, ChannelKind>(Object.entries(CHANNEL_KINDS));

const describeConfig = ({ config, secrets }: ChannelKind) =>
  z.strictObject({
    ...(config as z.ZodObject).shape,
    ...Object.fromEntries(secrets.map((name) => [name, SecretPlace])),
  });

export const channels: Section<FileChannel> = {
  name: 'channels',
  noun: 'channel',
  schema: FileChannel,
  documented: z.union(
    [...KINDS].map(([name, kind]) =>
      FileChannel.extend({ kind: z.literal(name), config: describeConfig(kind) }),
    ),
  ),
  listSecretPaths: (raw) => KINDS.get(getText(raw, 'kind'))?.secrets.map((name) => `config.${name}`) ?? [],
  getKey: ({ kind, name }) => `${kind} ${name}`,
  getLabel: ({ name }) => `"${name}"`,
  getRank(entry, all) {
    const getNext = (from: FileChannel) => all.find(({ name }) => name === from.route.escalation?.channel);
    let steps = 0;
    for (let next = getNext(entry); next; next = getNext(next))
      if (++steps > all.length) throw badInput(`the escalation of "${entry.name}" goes round in a circle`);
    return steps;
  },
  async list({ client }) {
    const rows = await client.alertChannel.findMany({ orderBy: { id: 'asc' } });
    return rows.map((row) => {
      const { name, kind, config, route, paused } = showChannel(row);
      const escalation = route.escalation && {
        channel: rows.find(({ id }) => id === route.escalation?.channelId)?.name ?? '',
        afterMinutes: route.escalation.afterMinutes,
      };
      return {
        id: String(row.id),
        entry: { name, kind, config, route: { ...route, escalation }, paused },
        secrets: Object.fromEntries(
          getChannelKind(row).secrets.map((one) => [
            `config.${one}`,
            () => String(openChannelConfig(row)[one]),
          ]),
        ),
      };
    });
  },
  accept: (_, entry) => ({ ...entry, config: validate(getChannelKind(entry).config, entry.config) }),
  getDestination: (_, entry) => getChannelKind(entry).pages && getChannelKind(entry).target(entry.config),
  async write(tx, entry, id, now) {
    const { escalation: wanted } = entry.route;
    const [to, twin] = (await listChannels(tx)).filter(({ name }) => name === wanted?.channel);
    if (wanted && (!to || twin))
      throw badInput(
        `route.escalation: there is ${to ? 'more than one' : 'no'} channel named "${wanted.channel}"`,
      );
    const escalation = wanted && to ? { channelId: to.id, ...omit(wanted, ['channel']) } : null;
    const input = { ...entry, route: { ...entry.route, escalation } };
    return { id: String((await writeChannel(tx, AUTHOR, id ? Number(id) : null, input, now)).id) };
  },
  remove: (tx, id) => dropChannel(tx, AUTHOR, Number(id)),
  verify: checkEscalations,
};
