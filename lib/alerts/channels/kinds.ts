import { email } from './email/send';
import type { ChannelKind } from './kind';
import { slack } from './slack/send';
import { teams } from './teams/send';
import { webhook } from './webhook/send';

export const CHANNEL_KINDS = { email, teams, slack, webhook } satisfies Record<string, ChannelKind>;
export type ChannelKindName = keyof typeof CHANNEL_KINDS;
