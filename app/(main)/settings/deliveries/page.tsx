import { Ban, Check, CircleX, Clock, Send } from 'lucide-react';
import { page } from '@/app/_server/page';
import { PageHeader } from '@/components/ui/page-header';
import { ApiButton } from '@/components/ui/api-button';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/empty';
import { FilterSelect } from '@/components/ui/filters';
import { Link } from '@/components/ui/link';
import { Pager } from '@/components/ui/pager';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { SEVERITY_LABELS } from '@/lib/features/alerts/messages/alert';
import { DeliveryFilter, type Delivery, listDeliveries } from '@/lib/features/alerts/delivery-log';
import { hasRight } from '@/lib/auth/rights';
import { validate } from '@/lib/base/validate';

export const metadata = { title: 'Delivery log' };

const API = '/api/v1/alerts/deliveries';

function State({ state, error }: Delivery) {
  if (state === 'sent')
    return (
      <Badge tone={error ? 'warning' : 'clean'} icon={Check}>
        {error ? 'Partly sent' : 'Sent'}
      </Badge>
    );
  if (state === 'dropped') return <Badge icon={Ban}>Not sent</Badge>;
  return error ? (
    <Badge tone="failed" icon={CircleX}>
      Retrying
    </Badge>
  ) : (
    <Badge tone="accent" icon={Clock}>
      Waiting
    </Badge>
  );
}

const Actions = ({ id }: Delivery) => (
  <div className="mt-1.5 flex flex-wrap gap-2">
    <ApiButton url={`${API}/${id}`} body={{ action: 'send' }} done="It is being sent.">
      Send now
    </ApiButton>
    <ApiButton
      look="quiet"
      url={`${API}/${id}`}
      body={{ action: 'drop' }}
      confirm="Drop this message? It will never be sent."
    >
      Drop
    </ApiButton>
  </div>
);

export default page('read-all', async ({ view, actor, query }) => {
  const log = await listDeliveries(view, validate(DeliveryFilter, query), view.now);
  const message = (row: Delivery) => (
    <div className="wrap-anywhere">
      <Link href={row.path} className="font-medium hover:underline">
        {row.subject}
      </Link>
      <div className="text-xs text-muted">
        {SEVERITY_LABELS[row.severity]} · to{' '}
        {row.recipient ? `${row.recipient} (${row.channel})` : row.channel}
        {row.dueAt && (
          <>
            {' '}
            · next try <Time at={row.dueAt} view={view} />
          </>
        )}
      </div>
      {row.waitsBecause && <div className="text-xs text-muted">{row.waitsBecause}</div>}
      {row.error && <div className="text-xs text-failed">{row.error}</div>}
      {row.state === 'waiting' && hasRight(actor, 'administer') && <Actions {...row} />}
    </div>
  );
  return (
    <>
      <PageHeader title="Delivery log" />
      <Card
        flush
        title="Delivery log"
        description="Failpath retries a message until it is delivered. Finished ones are kept for 90 days."
        actions={
          <FilterSelect
            name="state"
            label="State"
            options={[
              ['', 'All messages'],
              ['waiting', 'Waiting'],
              ['sent', 'Sent'],
              ['dropped', 'Not sent'],
            ]}
          />
        }
      >
        <Table
          label="Messages"
          rows={log.rows}
          keyOf={({ id }) => id}
          columns={[
            { label: 'State', className: 'w-0', cell: (row) => <State {...row} /> },
            { label: 'Message', cell: message },
            { label: 'Attempts', number: true, wide: true, cell: ({ attempts }) => attempts },
            { label: 'Queued', wide: true, cell: ({ createdAt }) => <Time at={createdAt} view={view} /> },
            { label: 'Sent', wide: true, cell: ({ sentAt }) => sentAt && <Time at={sentAt} view={view} /> },
          ]}
          empty={<Empty icon={Send} title={query.state ? 'No such message' : 'No alert has been sent yet'} />}
        />
        <Pager page={log} query={query} api={API} />
      </Card>
    </>
  );
});
