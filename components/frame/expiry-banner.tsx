import { pluralise } from '@/lib/base/words';
import { loadExpiries } from '@/lib/features/freshness/expiries';
import type { View } from '@/lib/view/view';
import { Link } from '../ui/link';
import { Notice } from '../ui/notice';

const NAMED = 3;

export async function ExpiryBanner({ view }: { view: View }) {
  const ending = (await loadExpiries(view)).filter(({ state }) => state !== 'far');
  if (!ending.length) return null;
  return (
    <Notice tone="warning">
      {ending.slice(0, NAMED).map(({ id, text, path, what }) => (
        <p key={id}>
          {text}.{' '}
          <Link href={path} className="link">
            Enter a new {what}
          </Link>
        </p>
      ))}
      {ending.length > NAMED && <p>And {pluralise(ending.length - NAMED, 'more warning')}.</p>}
    </Notice>
  );
}
