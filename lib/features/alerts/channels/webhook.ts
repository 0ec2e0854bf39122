import { Webhook } from 'standardwebhooks';
import { z } from 'zod';
import type { Message } from '@/lib/features/alerts/messages/alert';
import { WebhookUrl, callWebhook } from '@/lib/features/alerts/messages/call-webhook';
import type { ChannelKind } from './kind';

const PREFIX = 'whsec_';

const Config = z.strictObject({
  url: WebhookUrl,
  signingSecret: z
    .string()
    .regex(/^whsec_[A-Za-z0-9+/]{32,128}={0,2}$/, `must be ${PREFIX} and then at least 24 bytes in Base64`),
});

/** Programs rely on these fields: add to them, and never rename one. */
const payloadOf = ({ id, severity, subject, summary, link, baseUrl, alerts }: Message) => ({
  id,
  severity,
  subject,
  summary,
  url: baseUrl + link.path,
  alerts: alerts.map((alert) => ({
    type: alert.type,
    topic: alert.topic,
    severity: alert.severity,
    subject: alert.subject,
    url: baseUrl + alert.link.path,
    incidentId: alert.incidentId ?? null,
    outageId: alert.outageId ?? null,
    incidentIds: alert.incidentIds ?? null,
    runId: alert.runId ?? null,
    pipeline: alert.pipeline ?? null,
    workspace: alert.workspace ?? null,
    step: alert.step ?? null,
    errorClass: alert.errorClass ?? null,
    escalated: !!alert.escalated,
    facts: alert.facts.map(({ label, text }) => ({ label, text })),
  })),
});

/** Signed as the Standard Webhooks specification says, so that its libraries can verify it. */
export const webhook: ChannelKind<z.infer<typeof Config>> = {
  config: Config,
  secrets: ['url', 'signingSecret'],
  target: ({ url }) => new URL(url).host,

  send({ url, signingSecret }, message, { allowedNetworks }) {
    const body = JSON.stringify(payloadOf(message));
    const now = new Date();
    // The library's own decoding refuses Base64 without its padding, which a saved secret may be.
    const key = Buffer.from(signingSecret.slice(PREFIX.length), 'base64');
    return callWebhook(url, allowedNetworks, body, {
      'webhook-id': message.id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(key, { format: 'raw' }).sign(message.id, now, body),
    });
  },
};
