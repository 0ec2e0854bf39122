'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useTransition } from 'react';
import { Progress } from './ui/progress';

const isPlain = (click: MouseEvent) =>
  !(
    click.defaultPrevented ||
    click.button ||
    click.metaKey ||
    click.ctrlKey ||
    click.shiftKey ||
    click.altKey
  );

/** Follows every `Link` without loading the whole page again. */
export function Routing() {
  const router = useRouter();
  const [pending, start] = useTransition();
  useEffect(() => {
    function follow(click: MouseEvent) {
      const link =
        click.target instanceof Element && click.target.closest<HTMLAnchorElement>('a[data-route]');
      if (!link || link.target || link.origin !== location.origin || !isPlain(click)) return;
      click.preventDefault();
      start(() => router.push(link.href, { scroll: link.dataset.route !== 'stay' }));
    }
    addEventListener('click', follow);
    return () => removeEventListener('click', follow);
  }, [router]);
  return pending && <Progress />;
}
