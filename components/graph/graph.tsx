'use client';

import dynamic from 'next/dynamic';

/** The drawing and layout libraries are loaded after the page is usable. */
export const Graph = dynamic(() => import('./canvas'), {
  ssr: false,
  loading: () => <div className="h-56 bg-canvas motion-safe:animate-pulse" />,
});
