import type { ChannelKindName } from '@/lib/features/alerts/channels/kinds';

export const KIND_LABELS: Record<ChannelKindName, string> = {
  email: 'E-mail',
  teams: 'Microsoft Teams',
  slack: 'Slack',
  pagerduty: 'PagerDuty',
  webhook: 'Signed webhook',
};
