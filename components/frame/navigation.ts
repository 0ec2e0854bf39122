import {
  BookOpen,
  ChartLine,
  Database,
  Inbox,
  type LucideIcon,
  Play,
  ScanSearch,
  Settings,
  Workflow,
} from 'lucide-react';
import { type Actor, type Right, hasRight } from '@/lib/auth/rights';
import type { Work } from '@/lib/features/reports/count-work';

interface Destination {
  href: string;
  label: string;
  right?: Right;
  count?: keyof Work;
}

interface Section extends Destination {
  icon: LucideIcon;
  tabs?: Destination[];
  /** Where its other pages begin. */
  also?: string[];
}

export const NAVIGATION: Section[] = [
  {
    ...{ href: '/', label: 'Triage', icon: Inbox, count: 'triage', also: ['/incidents', '/outages'] },
    tabs: [
      { href: '/', label: 'Outages and incidents', count: 'triage' },
      { href: '/gaps', label: 'Missing loads', count: 'missingLoads' },
    ],
  },
  { href: '/data', label: 'Data', icon: Database, count: 'data' },
  {
    ...{ href: '/pipelines', label: 'Pipelines', icon: Workflow },
    tabs: [
      { href: '/pipelines', label: 'Pipelines' },
      { href: '/schedules', label: 'Schedules' },
    ],
  },
  { href: '/runs', label: 'Runs', icon: Play },
  {
    ...{ href: '/review', label: 'Insights', icon: ChartLine },
    tabs: [
      { href: '/review', label: 'Review' },
      { href: '/swallowed', label: 'Swallowed failures' },
      { href: '/steps', label: 'Failing activities' },
      { href: '/timeouts', label: 'Timeouts' },
      { href: '/retries', label: 'Retry costs' },
    ],
  },
  {
    ...{ href: '/lint', label: 'Checks', icon: ScanSearch },
    tabs: [
      { href: '/lint', label: 'Lint' },
      { href: '/log-check', label: 'Log check' },
    ],
  },
  { href: '/runbooks', label: 'Runbooks', icon: BookOpen },
  {
    ...{ href: '/sources', label: 'Settings', icon: Settings },
    tabs: [
      { href: '/sources', label: 'Sources' },
      { href: '/settings/credentials', label: 'Credentials', right: 'administer' },
      { href: '/import', label: 'Import', right: 'read-all' },
      { href: '/settings', label: 'General' },
      { href: '/settings/owners', label: 'Owners' },
      { href: '/settings/alerts', label: 'Alerts' },
      { href: '/settings/maintenance', label: 'Maintenance' },
      { href: '/settings/deliveries', label: 'Delivery log', right: 'read-all' },
      { href: '/settings/users', label: 'Users', right: 'administer' },
      { href: '/settings/sign-on', label: 'Single sign-on', right: 'administer' },
      { href: '/settings/tokens', label: 'API tokens', right: 'administer' },
      { href: '/settings/audit', label: 'Audit log', right: 'administer' },
      { href: '/settings/account', label: 'Your account' },
    ],
  },
];

export function findSection(path: string): Section | undefined {
  const start = `/${path.split('/')[1]}`;
  return NAVIGATION.find(({ href, tabs = [], also = [] }) =>
    [href, ...also, ...tabs.map((tab) => tab.href)].includes(start),
  );
}

export const listAllowed = (actor: Actor, destinations: Destination[] = []) =>
  destinations.filter(({ right = 'read' }) => hasRight(actor, right));
