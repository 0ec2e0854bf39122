import { LogOut, SunMoon } from 'lucide-react';
import type { Actor } from '@/lib/auth/rights';
import { Button } from '../ui/button';

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
  document.cookie = `failpath-theme=${dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

// Not by the library's redirect, which leads to the public address even if this is another.
async function signOut() {
  await (await import('next-auth/react')).signOut({ redirect: false });
  location.replace('/sign-in');
}

export const Account = ({ actor }: { actor: Actor }) => (
  <div className="flex items-center border-t py-2 pr-2 pl-4">
    <div className="min-w-0 flex-1 text-[13px]">
      <p className="truncate font-medium">{actor.name}</p>
      <p className="text-xs text-muted capitalize">{actor.role}</p>
    </div>
    <Button
      look="quiet"
      aria-label="Switch between light and dark"
      title="Light or dark"
      onClick={switchTheme}
    >
      <SunMoon />
    </Button>
    {actor.kind === 'user' && (
      <Button look="quiet" aria-label="Sign out" title="Sign out" onClick={signOut}>
        <LogOut />
      </Button>
    )}
  </div>
);
