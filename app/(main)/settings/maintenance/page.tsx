import { Wrench } from 'lucide-react';
import { page } from '@/app/_server/page';
import { PeriodTimes } from '@/components/maintenance/period';
import { SetInFile } from '@/components/set-in-file';
import { ApiButton } from '@/components/ui/api-button';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { DialogButton } from '@/components/ui/dialog';
import { Empty } from '@/components/ui/empty';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { Table } from '@/components/ui/table';
import { hasRight } from '@/lib/auth/rights';
import { type ListedWindow, describeCover, listWindows } from '@/lib/features/schedules/maintenance-windows';
import { loadIsInFile } from '@/lib/store/loaders/file-entries';
import { REPEAT_LABELS, WindowForm } from './window-form';

export const metadata = { title: 'Maintenance' };

const STATES = {
  active: <Badge tone="warning">In progress</Badge>,
  planned: <Badge tone="accent">Planned</Badge>,
  over: <Badge>Over</Badge>,
};

const StopButton = ({ id, state, repeats }: ListedWindow) => (
  <ApiButton
    method="DELETE"
    url={`/api/v1/maintenance/${id}`}
    confirm={`End this window? Failures will alert again${repeats === 'never' ? '' : ', and it will not repeat'}.`}
    done="The window has ended."
  >
    {state === 'active' ? 'End now' : 'Cancel the window'}
  </ApiButton>
);

export default page('read', async ({ view, actor }) => {
  const mayDecide = hasRight(actor, 'decide');
  const windows = await listWindows(view);
  const isInFile = await loadIsInFile(view, 'maintenance');
  const describe = (window: ListedWindow) => (
    <div className="flex flex-wrap items-center justify-between gap-2 wrap-anywhere">
      <div>
        <Link href={`/settings/maintenance/${window.id}`} className="font-medium hover:underline">
          {window.reason}
        </Link>
        <div className="text-xs text-muted">
          Covers {describeCover(window)} · {REPEAT_LABELS[window.repeats]}
          {window.period && (
            <>
              {' '}
              · <PeriodTimes period={window.period} view={view} />
            </>
          )}{' '}
          · declared by {window.declaredBy}
        </div>
      </div>
      {isInFile(window.id) ? <SetInFile /> : mayDecide && window.period && <StopButton {...window} />}
    </div>
  );
  return (
    <>
      <PageHeader title="Maintenance">
        {mayDecide && (
          <DialogButton label="Declare a window" title="Declare a maintenance window">
            <WindowForm timeZone={view.settings.timeZone} isLimited={!!view.limit} />
          </DialogButton>
        )}
      </PageHeader>
      <Card
        flush
        title="Maintenance windows"
        description="Failures in a window are recorded, but alert nobody. At its end, one message lists what is still broken or missing."
      >
        <Table
          label="Maintenance windows"
          rows={windows.toSorted((a, b) => Number(!a.period) - Number(!b.period))}
          keyOf={({ id }) => id}
          columns={[
            { label: 'State', className: 'w-0', cell: ({ state }) => STATES[state] },
            { label: 'Window', cell: describe },
          ]}
          empty={<Empty icon={Wrench} title="No maintenance window has been declared" />}
        />
      </Card>
    </>
  );
});
