import type { ReactNode } from 'react';
import { Logo } from '@/components/frame/logo';

export default function SignedOutLayout({ children }: { children: ReactNode }) {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-6 px-4 py-10">
      <Logo />
      <div className="space-y-5 rounded-xl border bg-surface p-6 shadow-xs">{children}</div>
    </main>
  );
}
