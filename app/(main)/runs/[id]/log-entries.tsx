import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { RunContext } from '@/lib/features/run-report/run-detail';
import type { View } from '@/lib/view/view';
import { formatCount, pluralise } from '@/lib/base/words';

export const SHOWN_ENTRIES = 50;

export function LogEntries({
  view,
  context: { log: entries, logCount },
}: {
  view: View;
  context: RunContext;
}) {
  if (!entries.length) return null;
  return (
    <Card
      title="The team’s log"
      description={
        logCount > entries.length && `${entries.length} of ${formatCount(logCount)} entries, failures first.`
      }
      flush
    >
      <Table
        label="Log entries"
        rows={entries.toSorted((a, b) => Number(b.failure) - Number(a.failure))}
        keyOf={({ key }) => key}
        empty={null}
        columns={[
          {
            label: 'Entry',
            className: 'w-px',
            cell: ({ failure, status, probable }) => (
              <div className="flex flex-col items-start gap-1">
                <Badge tone={failure ? 'logged' : 'muted'}>
                  {failure ? 'Failure' : status || 'No failure'}
                </Badge>
                {probable && (
                  <Badge tone="warning" title="It has no run id, and was matched by pipeline and time.">
                    Probable
                  </Badge>
                )}
              </div>
            ),
          },
          {
            label: 'Says',
            className: 'wrap-anywhere',
            cell: ({ step, item, code, message, rowsCopied }) => (
              <>
                <span className="font-medium">{[step, item, code].filter(Boolean).join(' · ')}</span>
                <div className="line-clamp-3 text-xs text-muted">
                  {message || (rowsCopied !== null && `${pluralise(rowsCopied, 'row')} copied`)}
                </div>
              </>
            ),
          },
          {
            label: 'Logged',
            number: true,
            wide: true,
            cell: ({ loggedAt }) => <Time at={loggedAt} view={view} />,
          },
        ]}
      />
    </Card>
  );
}
