import { KindBadge, StateBadge } from '@/components/incident-badges';
import { ApiButton } from '@/components/ui/api-button';
import { Card } from '@/components/ui/card';
import { DialogButton } from '@/components/ui/dialog';
import { Field, Select } from '@/components/ui/field';
import { ApiForm } from '@/components/ui/form';
import { Link } from '@/components/ui/link';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { groupInto } from '@/lib/base/collections';
import type { Incident } from '@/lib/features/incidents/list';
import type { OutageReport } from '@/lib/features/outages/get-outage';
import type { View } from '@/lib/view/view';

interface Props {
  view: View;
  outage: OutageReport;
  /** The open incidents that could be added, nearest in time first. */
  others: Incident[];
  canDecide: boolean;
}

export function Members({ view, outage, others, canDecide }: Props) {
  const url = `/api/v1/outages/${outage.id}/members`;
  const rows = [...groupInto(outage.members, ({ incidentId }) => incidentId).values()].flatMap(
    (own) => own.find(({ isOpen }) => isOpen) ?? own[0] ?? [],
  );
  const add = others.length > 0 && (
    <DialogButton
      label="Add an incident"
      title="Add an incident"
      description="Its runs join the plan, and it is shown as part of this outage."
    >
      <ApiForm
        method="PUT"
        url={url}
        fixed={{ included: true }}
        submit="Add"
        done="The incident is part of the outage."
      >
        <Field label="Incident">
          <Select name="incidentId" required>
            {others.map(({ id, pipeline, step, latest }) => (
              <option key={id} value={id}>{`${pipeline}, ${step}: ${latest.summary.slice(0, 60)}`}</option>
            ))}
          </Select>
        </Field>
      </ApiForm>
    </DialogButton>
  );
  return (
    <Card title={`Incidents (${rows.length})`} actions={add} flush>
      <Table
        label="Incidents"
        rows={rows}
        keyOf={({ incidentId }) => incidentId}
        empty={null}
        columns={[
          {
            label: 'Pipeline',
            cell: ({ incidentId, pipeline }) => (
              <Link href={`/incidents/${incidentId}`} className="font-medium wrap-anywhere hover:underline">
                {pipeline}
              </Link>
            ),
          },
          { label: 'Activity', wide: true, cell: ({ step }) => step },
          { label: 'Kind', wide: true, cell: ({ kind }) => <KindBadge kind={kind} /> },
          { label: 'Failed', wide: true, cell: ({ failedAt }) => <Time at={failedAt} view={view} /> },
          { label: 'State', cell: ({ state }) => <StateBadge state={state} /> },
          ...(canDecide
            ? [
                {
                  label: 'Not related?',
                  cell: ({ incidentId, pipeline }: (typeof rows)[number]) => (
                    <ApiButton
                      look="quiet"
                      method="PUT"
                      url={url}
                      body={{ incidentId, included: false }}
                      done={`${pipeline} is no longer part of the outage.`}
                      aria-label={`Remove ${pipeline}`}
                    >
                      Remove
                    </ApiButton>
                  ),
                },
              ]
            : []),
        ]}
      />
    </Card>
  );
}
