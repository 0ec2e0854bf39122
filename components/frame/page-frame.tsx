import type { ReactNode } from 'react';
import { type Actor, hasRight } from '@/lib/auth/rights';
import type { Freshness } from '@/lib/features/freshness/freshness';
import { formatTime } from '@/lib/base/times';
import { listSome } from '@/lib/base/words';
import type { View } from '@/lib/view/view';
import { MaintenanceBanner } from '../maintenance/banner';
import { DemoMark } from './demo-mark';
import { ExpiryBanner } from './expiry-banner';
import { FreshnessBanner, FreshnessLine } from './freshness';
import { Live } from './live';
import { SectionTabs } from './section-tabs';

interface Props {
  view: View;
  actor: Actor;
  fresh: Freshness;
  changeToken: string;
  demo: 'served' | 'visited' | null;
  children: ReactNode;
}

export const PageFrame = ({ view, actor, fresh, changeToken, demo, children }: Props) => (
  <main
    id="content"
    className="mx-auto w-full max-w-[96rem] min-w-0 flex-1 space-y-3 px-3 pb-10 sm:space-y-4 sm:px-6"
  >
    <div className="mb-0! flex min-h-9 flex-wrap items-center justify-between gap-x-3 py-1 text-xs sm:min-h-12">
      <FreshnessLine view={view} fresh={fresh} />
      {actor.workspaces && (
        <p className="wrap-anywhere text-muted">
          You see only {listSome(actor.workspaces) || 'what is shared'}.
        </p>
      )}
      {demo && <DemoMark canLeave={demo === 'visited'} />}
    </div>
    <SectionTabs actor={actor} />
    <Live changeToken={changeToken} shownAt={formatTime(view.now, view.settings.timeZone, view.now)} />
    <FreshnessBanner view={view} fresh={fresh} />
    {hasRight(actor, 'administer') && <ExpiryBanner view={view} />}
    <MaintenanceBanner view={view} />
    {children}
  </main>
);
