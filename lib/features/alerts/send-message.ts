import type { Reader, Row } from '@/lib/db';
import { getErrorMessage } from '@/lib/base/errors';
import { MINUTE } from '@/lib/base/days';
import { hashOf } from '@/lib/base/hash';
import { redactText } from '@/lib/base/redaction/redact';
import type { Alert, Message } from './messages/alert';
import { getChannelKind, openChannelConfig } from './channel-store';
import { Refusal } from './messages/call-webhook';
import { RetryLater } from './messages/retry-later';
import { clipText, composeMessage } from './messages/compose';
import { getBaseUrl, readAlertSettings } from './messages/settings';

export interface Outcome {
  sent: boolean;
  error: string | null;
}

export interface Try extends Outcome {
  /** How long the receiver wants nothing at all. */
  busyMs?: number;
  /** It found fault with the message itself, so the same again will hardly do better. */
  isRejected?: boolean;
}

export async function sendMessage(
  db: Reader,
  channel: Row.AlertChannel,
  envelope: Pick<Message, 'id' | 'recipient'>,
  alerts: Alert[],
): Promise<Try> {
  const settings = await readAlertSettings(db);
  try {
    const channelKey = hashOf(channel.id, channel.createdAt);
    const message = { ...composeMessage(alerts), ...envelope, channelKey, baseUrl: getBaseUrl(), alerts };
    await getChannelKind(channel).send(openChannelConfig(channel), message, settings, db);
    return { sent: true, error: null };
  } catch (error) {
    return {
      sent: false,
      error: clipText(redactText(getErrorMessage(error)), 1000),
      busyMs: error instanceof RetryLater ? Math.min(error.waitMs, 60 * MINUTE) : undefined,
      isRejected: error instanceof Refusal && error.status === 400,
    };
  }
}
