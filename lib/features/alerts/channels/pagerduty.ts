import { z } from 'zod';
import { hashOf } from '@/lib/base/hash';
import type { Message } from '@/lib/features/alerts/messages/alert';
import { Refusal, callWebhook } from '@/lib/features/alerts/messages/call-webhook';
import type { ChannelKind } from './kind';
import { PAGERDUTY_ADDRESSES } from './pagerduty-addresses';

const Config = z.strictObject({
  routingKey: z
    .string('give the integration key')
    .trim()
    .regex(/^[A-Za-z0-9]{32}$/, 'must be the 32 letters and digits of an Events API v2 integration key'),
  address: z
    .url({ protocol: /^https$/, error: 'must be an https address' })
    .max(500)
    .default(PAGERDUTY_ADDRESSES.us),
});

function buildEvent({ id, channelKey, severity, subject, summary, facts, link, baseUrl, alerts }: Message) {
  const [alert] = alerts;
  if (!alert) throw new Error('A page needs an alert.');
  const { topic, type, action = 'trigger' } = alert;
  // The hash keeps two installs on one service apart, and makes each test ring.
  const key = `failpath/${topic.slice(0, 100)}/${hashOf(channelKey, type === 'test' ? id : topic)}`;
  const event = { event_action: action, dedup_key: key.toWellFormed() };
  if (action !== 'trigger') return event;
  return {
    ...event,
    client: 'Failpath',
    client_url: baseUrl + link.path,
    links: [{ href: baseUrl + link.path, text: link.text }],
    payload: {
      summary: subject,
      source: new URL(baseUrl).host,
      severity,
      component: alert.pipeline,
      group: alert.workspace || undefined,
      class: type,
      custom_details: {
        Summary: summary,
        ...Object.fromEntries(facts.map(({ label, text }) => [label, text])),
      },
    },
  };
}

/** The Events API v2. */
export const pagerduty: ChannelKind<z.infer<typeof Config>> = {
  config: Config,
  secrets: ['routingKey'],
  pages: true,
  target: ({ address }) => new URL(address).host,

  async send({ routingKey, address }, message, { allowedNetworks }) {
    const body = JSON.stringify({ routing_key: routingKey, ...buildEvent(message) });
    await callWebhook(address, allowedNetworks, body).catch((error: unknown) => {
      if (error instanceof Refusal && error.status === 400)
        error.message += ' Check the integration key, and that the region is that of your account.';
      throw error;
    });
  },
};
