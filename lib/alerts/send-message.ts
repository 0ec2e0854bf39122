import type { Reader, Row } from '@/lib/db';
import { messageOf } from '@/lib/errors';
import { redact } from '@/lib/formats/redact';
import type { Alert } from './alert';
import { kindOf, wholeConfig } from './channel-store';
import { clip, compose } from './compose';
import { baseUrl, readAlertSettings } from './settings';

export interface Outcome {
  sent: boolean;
  /** Why it was not sent, or a remark on one that was. */
  error: string | null;
}

export async function sendMessage(
  db: Reader,
  channel: Row.AlertChannel,
  id: string,
  alerts: Alert[],
): Promise<Outcome> {
  const settings = await readAlertSettings(db);
  const storable = (text: string) => clip(redact(text), 1000);
  try {
    const message = { ...compose(alerts), id, baseUrl: baseUrl(), alerts };
    const remark = await kindOf(channel).send(wholeConfig(channel), message, settings);
    return { sent: true, error: remark ? storable(remark) : null };
  } catch (error) {
    return { sent: false, error: storable(messageOf(error)) };
  }
}
