import { attempt } from 'es-toolkit';
import { Lock, SearchX } from 'lucide-react';
import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { type ReactNode, cache } from 'react';
import { PageFrame } from '@/components/frame/page-frame';
import { ButtonLink } from '@/components/ui/button';
import { Empty } from '@/components/ui/empty';
import type { Actor, Right } from '@/lib/auth/rights';
import { isUserError } from '@/lib/base/errors';
import { type Freshness, getFreshness } from '@/lib/features/freshness/freshness';
import { getChangeToken } from '@/lib/features/freshness/change-token';
import { ScopeInput, resolveScope } from '@/lib/view/scope';
import { type View, openView } from '@/lib/view/view';
import { validate } from '@/lib/base/validate';
import { readQuery } from './request';
import { type Visit, requireRight, identifyVisit } from './visit';

export interface PageCall extends Visit {
  actor: Actor;
  view: View;
  fresh: Freshness;
  params: Record<string, string>;
  /** The URL's filters. Empty ones are left out. */
  query: Record<string, string>;
  /** The same, with the length of a list on a page, which is shorter than the API's. */
  listed: Record<string, string>;
}

const ROWS = '25';

export const currentVisit = cache(async () => identifyVisit(await headers()));

const currentUrl = async () => new URL((await headers()).get('x-failpath-path') ?? '/', 'http://localhost');

/** Someone who is signed out comes back to this same address after signing in. */
export async function requireSignedInVisit(): Promise<Visit & { actor: Actor }> {
  const { actor, ...visit } = await currentVisit();
  if (actor) return { ...visit, actor };
  const { pathname, search } = await currentUrl();
  redirect(`/sign-in?${new URLSearchParams({ callbackUrl: pathname + search })}`);
}

function refusal(error: unknown, { pathname, search }: URL) {
  if (!isUserError(error)) throw error;
  const isFilter = error.code === 'bad-input' && search;
  return (
    <>
      <h1 className="sr-only">This page cannot be shown</h1>
      <Empty
        icon={error.code === 'forbidden' ? Lock : SearchX}
        title={error.message}
        action={
          <ButtonLink href={isFilter ? pathname : '/'}>
            {isFilter ? 'Clear the filters' : 'Go to triage'}
          </ButtonLink>
        }
      />
    </>
  );
}

/** A filter that is wrong is reported by the page that reads it. */
const scopeShownBy = (view: View, query: PageCall['query']) =>
  attempt(() => resolveScope(view, validate(ScopeInput, query)))[1] ?? undefined;

/** The one way to make a page: it signs in, checks the right, and says how new the data is. */
export function page(right: Right, render: (call: PageCall) => Promise<ReactNode>) {
  async function Page(props: { params: Promise<object> }) {
    const visit = await requireSignedInVisit();
    const url = await currentUrl();
    const view = await openView(visit.db, new Date());
    const query = readQuery(url.searchParams);
    const fresh = await getFreshness(view, scopeShownBy(view, query));
    // Before the content, so that a change made meanwhile refreshes the page.
    const changeToken = await getChangeToken(view);
    const content = async () => {
      requireRight(visit, right);
      return render({
        ...visit,
        view,
        fresh,
        params: { ...(await props.params) },
        query,
        listed: { limit: ROWS, ...query },
      });
    };
    return (
      <PageFrame view={view} actor={visit.actor} fresh={fresh} changeToken={changeToken} demo={visit.demo}>
        {await content().catch((error: unknown) => refusal(error, url))}
      </PageFrame>
    );
  }
  return Object.assign(Page, { right });
}
