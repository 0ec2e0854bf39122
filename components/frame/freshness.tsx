import type { Freshness } from '@/lib/features/freshness/freshness';
import type { View } from '@/lib/view/view';
import { pluralise } from '@/lib/base/words';
import { Link } from '../ui/link';
import { Notice } from '../ui/notice';
import { Time } from '../ui/time';

interface Props {
  view: View;
  fresh: Freshness;
}

const NAMED = 3;

export const FreshnessLine = ({ view, fresh: { state, newestAt } }: Props) => (
  <p className="flex items-center gap-2 text-muted">
    <span className={`size-2 shrink-0 rounded-full ${state === 'fresh' ? 'bg-clean' : 'bg-warning'}`} />
    {newestAt ? (
      <span>
        Newest run <Time at={newestAt} view={view} ago />
        <span className="max-sm:hidden"> · times in {view.settings.timeZone}</span>
      </span>
    ) : (
      'No run history yet'
    )}
  </p>
);

function AgeNotice({ fresh: { state, warnings } }: Props) {
  if (state === 'judging')
    return <Notice>New data is still being checked, so this page may be incomplete.</Notice>;
  if (state !== 'stale') return null;
  return (
    <Notice tone="warning">
      <b className="font-semibold">Newer failures may be missing.</b> {warnings.slice(0, NAMED).join(' ')}{' '}
      {warnings.length > NAMED && `And ${pluralise(warnings.length - NAMED, 'more warning')}. `}
      <Link href="/sources" className="link">
        Check the sources
      </Link>
    </Notice>
  );
}

function SetAsideNotice({ fresh: { setAside } }: Props) {
  if (!setAside[0]) return null;
  const texts = setAside.slice(0, NAMED).map(({ text }) => text);
  return (
    <Notice tone="warning">
      <b className="font-semibold">This page may be wrong or incomplete.</b> {texts.join(' ')}{' '}
      {setAside.length > NAMED && 'The log names more. '}
      {setAside[0].remedy}
    </Notice>
  );
}

export const FreshnessBanner = (props: Props) => (
  <>
    <AgeNotice {...props} />
    <SetAsideNotice {...props} />
  </>
);
