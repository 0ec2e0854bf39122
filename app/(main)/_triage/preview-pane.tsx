import { queryOptions, useQuery } from '@tanstack/react-query';
import { type ReactNode, Suspense, lazy, useSyncExternalStore } from 'react';
import type { ShownPreview } from '@/app/_server/preview';
import { LIVE, send } from '@/components/api';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';

const PreviewBody = lazy(() => import('./preview-body'));

const getWideQuery = () => matchMedia('(min-width: 64rem)');

function watchWidth(notify: () => void) {
  const query = getWideQuery();
  query.addEventListener('change', notify);
  return () => query.removeEventListener('change', notify);
}

/** A narrow screen has no pane, so it loads no previews. */
export const useHasPane = () =>
  useSyncExternalStore(
    watchWidth,
    () => getWideQuery().matches,
    () => false,
  );

const askPreview = (path?: string) =>
  queryOptions({
    queryKey: [LIVE, 'preview', path],
    queryFn: () => send<ShownPreview>('GET', `/api/v1${path}/preview`),
    enabled: !!path,
    staleTime: Infinity,
    retry: false,
  });

interface Props {
  item?: { path: string; title: string; about: string };
  /** Loaded ahead, so that moving on shows it at once. */
  next?: { path: string };
  /** The decisions. */
  children: ReactNode;
}

export function PreviewPane({ item, next, children }: Props) {
  const { data, error } = useQuery(askPreview(item?.path));
  useQuery(askPreview(data && next?.path));
  const waiting = <p className="text-muted motion-safe:animate-pulse">Loading…</p>;
  return (
    <section
      aria-label="Preview"
      className="sticky top-3 flex max-h-[calc(100dvh-1.5rem)] min-h-64 min-w-0 flex-col rounded-lg border bg-surface shadow-xs max-lg:hidden print:hidden"
    >
      <div className="border-b px-4 py-2 empty:hidden">{children}</div>
      {item ? (
        <div key={item.path} className="space-y-4 overflow-y-auto p-4 wrap-anywhere">
          <div>
            <h2 className="text-base font-semibold">
              <Link href={item.path} className="hover:underline">
                {item.title}
              </Link>
            </h2>
            <p className="text-[13px] text-muted">{item.about}</p>
          </div>
          {error && <Notice tone="failed">{error.message}</Notice>}
          {data ? (
            <Suspense fallback={waiting}>
              <PreviewBody path={item.path} preview={data} />
            </Suspense>
          ) : (
            !error && waiting
          )}
        </div>
      ) : (
        <p className="m-auto p-4 text-muted">Choose a row, or press j, to read it here.</p>
      )}
    </section>
  );
}
