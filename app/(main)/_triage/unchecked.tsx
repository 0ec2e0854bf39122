import { sumBy } from 'es-toolkit';
import { href } from '@/components/href';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { runsByDay } from '@/lib/reports/rates';
import { scopeOf } from '@/lib/reports/scope';
import type { View } from '@/lib/view';
import { plural } from '@/lib/words';

/** An empty queue means little while green runs have not been looked into. */
export async function Unchecked({
  view,
  query: { team, workspace, pipeline },
}: {
  view: View;
  query: Record<string, string>;
}) {
  const filter = { days: 7, team, workspace, pipeline };
  const runs = sumBy(await runsByDay(view, scopeOf(view, filter)), ({ unchecked }) => unchecked);
  if (!runs) return null;
  return (
    <Notice>
      <Link className="link" href={href('/runs', { ...filter, verdict: 'unchecked' })}>
        {plural(runs, 'green run')}
      </Link>{' '}
      of the last 7 days could not be checked for swallowed failures, because activity runs are missing.
    </Notice>
  );
}
