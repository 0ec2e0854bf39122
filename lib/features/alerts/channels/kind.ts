import type { z } from 'zod';
import type { Reader } from '@/lib/db';
import type { Message } from '@/lib/features/alerts/messages/alert';
import type { AlertSettings } from '@/lib/features/alerts/messages/settings';

/** A way to send a message. To add one, add a folder and a line in `kinds.ts`. */
export interface ChannelKind<Config = Record<string, unknown>> {
  config: z.ZodType<Config>;
  /** The parts of `config` that are encrypted, and never sent back. */
  secrets: string[];
  /** The receiver keeps each problem open. So it gets one event at a time, and is told of acknowledgements and ends. */
  pages?: true;
  /** Where it sends, fit to be shown. */
  target(config: Config): string;
  /** For a kind with many recipients, each of whom then has messages, holds and retries of their own. It gets no secrets. */
  listRecipients?(config: Config, ownerEmails: string[]): string[];
  /** Throws unless the receiver has taken the message. */
  send(config: Config, message: Message, settings: AlertSettings, db: Reader): Promise<void>;
}
