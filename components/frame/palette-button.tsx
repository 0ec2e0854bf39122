import { Search } from 'lucide-react';
import { Suspense, lazy, useEffect, useState } from 'react';
import type { Actor } from '@/lib/auth/rights';
import { Button } from '../ui/button';
import { useKeys } from '../use-keys';

const Palette = lazy(() => import('./palette'));

export function PaletteButton({ actor }: { actor: Actor }) {
  const [open, setOpen] = useState(false);
  useKeys({ '/': () => setOpen(true) });
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <>
      <Button
        look="quiet"
        aria-label="Search"
        title="Search (/ or Ctrl+K)"
        aria-keyshortcuts="Control+K /"
        onClick={() => setOpen(true)}
      >
        <Search />
      </Button>
      <Suspense>{open && <Palette actor={actor} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
