import type { SendMailOptions } from 'nodemailer';
import { z } from 'zod';
import { decryptSecret } from '@/lib/base/sealing';
import type { Message } from '@/lib/features/alerts/messages/alert';
import type { AlertSettings } from '@/lib/features/alerts/messages/settings';
import { sendThroughGraph } from './graph-mail';
import type { ChannelKind } from './kind';
import { renderHtmlBody, renderTextBody } from './email-body';

const TIMEOUT_MS = 15_000;

const Config = z
  .strictObject({
    to: z.array(z.email('must be an e-mail address')).max(50).default([]),
    toOwner: z.boolean().default(false),
  })
  .refine(({ to, toOwner }) => to.length || toOwner, "Give an address, or send to the pipeline's owner.");

const buildMail = (message: Message, from: string): SendMailOptions => ({
  from: { name: 'Failpath', address: from },
  to: message.recipient,
  subject: message.subject,
  messageId: `<${message.id}@${from.split('@').at(-1)}>`,
  priority: message.severity === 'critical' ? 'high' : 'normal',
  headers: { 'Auto-Submitted': 'auto-generated' },
  text: renderTextBody(message),
  html: renderHtmlBody(message),
});

async function sendThroughSmtp(
  { host, port, security, user }: NonNullable<AlertSettings['mailServer']>,
  password: string | null,
  mail: SendMailOptions,
) {
  const { createTransport } = await import('nodemailer');
  await createTransport({
    host,
    port,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    auth: user ? { user, pass: password ? decryptSecret(password) : '' } : undefined,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  })
    .sendMail(mail)
    .catch((error: Error & { command?: string; response?: string }) => {
      throw error.command === 'RCPT TO'
        ? new Error(`The mail server refused this address: ${error.response}`)
        : error;
    });
}

export const email: ChannelKind<z.infer<typeof Config>> = {
  config: Config,
  secrets: [],
  target: ({ to, toOwner }) => [...to, ...(toOwner ? ["the pipeline's owner"] : [])].join(', '),
  listRecipients: ({ to, toOwner }, ownerEmails) => [...to, ...(toOwner ? ownerEmails : [])],

  async send(_, message, { mailServer, mailPassword, graphMail }, db) {
    if (mailServer) return sendThroughSmtp(mailServer, mailPassword, buildMail(message, mailServer.from));
    if (!graphMail) throw new Error('No mail server is set up. Add one under Settings, Alerts.');
    const { createTransport } = await import('nodemailer');
    const writer = createTransport({ streamTransport: true, buffer: true, newline: 'windows' });
    const { message: mime } = await writer.sendMail(buildMail(message, graphMail.from));
    return sendThroughGraph(db, graphMail, mime as Buffer);
  },
};
