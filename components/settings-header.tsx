import { type Actor, type Right, can } from '@/lib/auth/rights';
import { PageHeader } from './ui/page-header';
import { Tabs } from './ui/tabs';

const SECTIONS: { href: string; label: string; right: Right }[] = [
  { href: '/settings', label: 'General', right: 'read' },
  { href: '/settings/owners', label: 'Owners', right: 'read' },
  { href: '/settings/alerts', label: 'Alerts', right: 'read' },
  { href: '/settings/deliveries', label: 'Delivery log', right: 'read' },
];

export const SettingsHeader = ({ actor }: { actor: Actor }) => (
  <>
    <PageHeader title="Settings" />
    <Tabs label="Settings" tabs={SECTIONS.filter(({ right }) => can(actor, right))} />
  </>
);
