'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useTransition } from 'react';

/** A sync moves on without any new run or decision, which is all that the frame watches for. */
export function RefreshEvery({ ms }: { ms: number }) {
  const router = useRouter();
  const [refreshing, startTransition] = useTransition();
  useEffect(() => {
    if (refreshing) return;
    const timer = setInterval(() => document.hidden || startTransition(() => router.refresh()), ms);
    return () => clearInterval(timer);
  }, [ms, refreshing, router]);
  return null;
}
