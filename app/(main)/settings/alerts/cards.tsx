import { range } from 'es-toolkit';
import { ApiButton } from '@/components/ui/api-button';
import { Card } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { Field, Input, Select, Textarea } from '@/components/ui/field';
import { ApiForm } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import type { Beat } from '@/lib/features/alerts/heartbeat';
import { type ShownAlertSettings, getBaseUrl } from '@/lib/features/alerts/messages/settings';
import type { View } from '@/lib/view/view';
import { WEEKDAYS } from '@/lib/base/words';

const URL = '/api/v1/alerts/settings';
const SAVE = { method: 'PATCH', url: URL, submit: 'Save', done: 'Saved.' } as const;

interface Props {
  settings: ShownAlertSettings;
  view: View;
}

export const Timing = ({ settings, view }: Props) => (
  <Card title="Timing">
    <ApiForm {...SAVE}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Hour of the digest and the review" hint={`In ${view.settings.timeZone}.`}>
          <Select name="digestHour" data-number defaultValue={settings.digestHour}>
            {range(24).map((hour) => (
              <option key={hour} value={hour}>{`${String(hour).padStart(2, '0')}:00`}</option>
            ))}
          </Select>
        </Field>
        <Field label="Day of the review" hint="It covers the seven days before.">
          <Select name="reviewWeekday" data-number defaultValue={settings.reviewWeekday}>
            {WEEKDAYS.map((name, i) => (
              <option key={name} value={i + 1}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Seconds to gather failures" hint="Failures of one outage are then sent in one message.">
          <Input
            name="gatherSeconds"
            type="number"
            min={0}
            max={600}
            required
            defaultValue={settings.gatherSeconds}
          />
        </Field>
        <Field
          label="Minutes of quiet after a message"
          hint="Further failures with the same cause are then sent together."
        >
          <Input
            name="stormMinutes"
            type="number"
            min={0}
            max={1440}
            required
            defaultValue={settings.stormMinutes}
          />
        </Field>
      </div>
    </ApiForm>
  </Card>
);

export const ImportedFailures = ({ view }: Pick<Props, 'view'>) => (
  <Card
    title="Imported failures"
    description="If you feed Failpath by a scheduled import, its fresh failures can alert too."
  >
    <ApiForm {...SAVE} url="/api/v1/settings">
      <Field
        label="Alert on imported failures up to this many hours old"
        hint="With 0, imports send no alerts. For a daily import, try 26."
      >
        <Input
          name="alertOnImportsHours"
          type="number"
          min={0}
          max={168}
          required
          defaultValue={view.settings.alertOnImportsHours}
          className="w-28"
        />
      </Field>
    </ApiForm>
  </Card>
);

export const Heartbeat = ({ settings: { hasHeartbeat }, view, last }: Props & { last: Beat | null }) => (
  <Card
    title="Heartbeat"
    description="Called every five minutes, so that a monitor outside notices if Failpath stops."
  >
    {hasHeartbeat && last && (
      <Notice tone={last.error ? 'warning' : 'info'}>
        {last.error ? 'Last tried' : 'Last called'} <Time at={new Date(last.at)} view={view} ago />.{' '}
        {last.error}
      </Notice>
    )}
    <ApiForm
      {...SAVE}
      reset
      actions={
        hasHeartbeat && (
          <ApiButton method="PATCH" url={URL} body={{ heartbeatUrl: null }} done="The heartbeat is off.">
            Turn off
          </ApiButton>
        )
      }
    >
      <Field label="Heartbeat URL">
        <Input
          name="heartbeatUrl"
          type="url"
          required
          autoComplete="off"
          placeholder={hasHeartbeat ? 'Stored. Enter another to replace it.' : 'https://'}
        />
      </Field>
    </ApiForm>
  </Card>
);

export const Networks = ({ settings }: Pick<Props, 'settings'>) => (
  <Card
    title="Private networks"
    description="Webhooks reach a private or local address only if it is listed here."
  >
    <ApiForm {...SAVE}>
      <Field
        label="Allowed addresses and networks"
        hint="Behind a proxy, also list any host name that only the proxy can look up."
      >
        <Textarea
          name="allowedNetworks"
          data-list
          rows={2}
          placeholder="One on each line, such as 10.1.0.0/16"
          defaultValue={settings.allowedNetworks.join('\n')}
        />
      </Field>
    </ApiForm>
  </Card>
);

export const LinkExpression = () => (
  <Card
    title="Link from your own messages"
    description="For an Outlook or Teams activity that your pipelines already have. The link works even before Failpath has seen the run."
  >
    <p>As dynamic content on its own:</p>
    <Code what="expression" text={`@concat('${getBaseUrl()}/runs/', pipeline().RunId)`} />
    <p>Within the text of a message:</p>
    <Code what="text with the link" text={`${getBaseUrl()}/runs/@{pipeline().RunId}`} />
  </Card>
);
