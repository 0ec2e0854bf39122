import { RunLink } from '@/components/names';
import { Badge, type Tone } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/empty';
import { Pager } from '@/components/ui/pager';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { Paging } from '@/lib/base/paging';
import { listAttempts } from '@/lib/features/run-report/list-attempts';
import { validate } from '@/lib/base/validate';
import type { View } from '@/lib/view/view';
import { formatDuration, pluralise } from '@/lib/base/words';

const TONES: Record<string, Tone> = {
  failed: 'failed',
  succeeded: 'clean',
  running: 'accent',
  cancelled: 'warning',
};

export async function Attempts({
  view,
  runId,
  query,
}: {
  view: View;
  runId: string;
  query: Record<string, string>;
}) {
  const attempts = await listAttempts(view, runId, validate(Paging, query));
  return (
    <Card id="attempts" title="Activity runs" flush>
      <Table
        label="Activity runs"
        rows={attempts.rows}
        keyOf={({ id }) => id}
        query={query}
        empty={<Empty title="No activity runs are stored for this run" />}
        columns={[
          {
            label: 'Status',
            sort: 'status',
            className: 'w-px',
            cell: ({ status, state }) => <Badge tone={TONES[state]}>{status || 'unknown'}</Badge>,
          },
          {
            label: 'Activity',
            sort: 'step',
            className: 'wrap-anywhere',
            cell: ({ step, type, item, retry }) => (
              <>
                <span className="font-medium">{step}</span>
                <div className="text-xs text-muted">
                  {[type, item, retry > 0 && `retry ${retry}`].filter(Boolean).join(' · ')}
                </div>
              </>
            ),
          },
          {
            label: 'Result',
            wide: true,
            className: 'w-2/5 text-[13px]',
            cell: ({ error, exitValue, rowsCopied, childRunId }) => (
              <>
                <span className="line-clamp-2 wrap-anywhere" title={error}>
                  {error || exitValue || (rowsCopied !== null && `${pluralise(rowsCopied, 'row')} copied`)}
                </span>
                {childRunId && <RunLink runId={childRunId} />}
              </>
            ),
          },
          {
            label: 'Started',
            sort: 'startedAt',
            number: true,
            wide: true,
            cell: ({ startedAt }) => <Time at={startedAt} view={view} />,
          },
          {
            label: 'Took',
            sort: '-durationMs',
            number: true,
            cell: ({ durationMs }) => (durationMs === null ? '–' : formatDuration(durationMs)),
          },
        ]}
      />
      <Pager page={attempts} query={query} api={`/api/v1/runs/${runId}/attempts`} />
    </Card>
  );
}
