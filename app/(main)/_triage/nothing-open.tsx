import { CircleCheck, CircleHelp, SearchX, TriangleAlert } from 'lucide-react';
import { ButtonLink } from '@/components/ui/button';
import { Empty } from '@/components/ui/empty';
import { pluralise } from '@/lib/base/words';
import { type Freshness, describeDoubts } from '@/lib/features/freshness/freshness';
import { countWork } from '@/lib/features/reports/count-work';
import type { View } from '@/lib/view/view';

interface Props {
  view: View;
  fresh: Freshness;
  isFiltered: boolean;
  snoozed: number;
}

/** An empty list is an all-clear only if nothing is unseen, snoozed, stale or missing. */
export async function NothingOpen({ view, fresh, isFiltered, snoozed }: Props) {
  const isInDoubt = !!describeDoubts(fresh);
  const doubt = isInDoubt && 'This is not an all-clear, because some data is missing.';
  if (isFiltered)
    return (
      <Empty icon={SearchX} title="No incident matches these filters">
        {doubt}
      </Empty>
    );
  const { data, missingLoads } = await countWork(view);
  const left = [
    doubt,
    data && `${pluralise(data, 'table or report is', 'tables and reports are')} still out of date.`,
    missingLoads && 'Some loads are still missing.',
    snoozed && `${pluralise(snoozed, 'snoozed incident')} will come back.`,
  ].filter(Boolean);
  return (
    <Empty
      icon={isInDoubt ? CircleHelp : left.length ? TriangleAlert : CircleCheck}
      title={
        isInDoubt
          ? 'No open incident is known'
          : `No open incidents${data ? ', but some data is incomplete' : ''}`
      }
      action={
        <>
          {data > 0 && <ButtonLink href="/data">See the data</ButtonLink>}
          {missingLoads > 0 && <ButtonLink href="/gaps">See the missing loads</ButtonLink>}
        </>
      }
    >
      {left.join(' ')}
    </Empty>
  );
}
