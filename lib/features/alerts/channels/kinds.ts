import { email } from './email';
import type { ChannelKind } from './kind';
import { pagerduty } from './pagerduty';
import { slack } from './slack';
import { teams } from './teams';
import { webhook } from './webhook';

export const CHANNEL_KINDS = { email, teams, slack, pagerduty, webhook } satisfies Record<
  string,
  ChannelKind
>;
export type ChannelKindName = keyof typeof CHANNEL_KINDS;
