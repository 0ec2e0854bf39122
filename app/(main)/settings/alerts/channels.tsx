import { BellOff, Trash2 } from 'lucide-react';
import { SetInFile } from '@/components/set-in-file';
import { ApiButton } from '@/components/ui/api-button';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { DialogButton } from '@/components/ui/dialog';
import { Empty } from '@/components/ui/empty';
import { pluralise } from '@/lib/base/words';
import { ALERT_TYPE_LABELS } from '@/lib/features/alerts/messages/alert';
import type { Channel } from '@/lib/features/alerts/channel-store';
import { listPipelinesOnRoute } from '@/lib/features/alerts/digest';
import { Route } from '@/lib/features/alerts/route';
import type { View } from '@/lib/view/view';
import { ChannelForm } from './channel-form';
import { KIND_LABELS } from './kinds';
import { TestButton } from './test-button';

function limitsOf({ owners, teams, workspaces, tiers, environments, classes, minItems }: Route): string {
  const parts = {
    owner: owners,
    team: teams,
    workspace: workspaces,
    tier: tiers,
    environment: environments,
    'error class': classes,
  };
  return [
    ...Object.entries(parts).flatMap(([name, values]) =>
      values.length ? `${name} ${values.join(' or ')}` : [],
    ),
    ...(minItems > 1 ? [`loops from ${minItems} failed items`] : []),
  ].join('; ');
}

interface Props {
  view: View;
  isInFile(id: number): boolean;
}

const listNames = (channels: Channel[]) => channels.map(({ id, name }) => ({ id, name }));

function ChannelRow({ channel, all, view, isInFile }: Props & { channel: Channel; all: Channel[] }) {
  const { id, name, kind, target, route, paused } = channel;
  const limits = limitsOf(route);
  const next = all.find((other) => other.id === route.escalation?.channelId);
  const feeders = all.filter((other) => other.route.escalation?.channelId === id);
  const gets = [
    ...route.types.map((type) => ALERT_TYPE_LABELS[type]),
    ...feeders.map((other) => `Escalations from ${other.name}`),
  ];
  return (
    <li aria-label={name} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-72 space-y-0.5 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-2">
          <span className="font-medium">{name}</span>
          <Badge>{KIND_LABELS[kind]}</Badge>
          {paused && <Badge tone="warning">Paused</Badge>}
          {!gets.length && <Badge tone="warning">Gets no alerts</Badge>}
          {view.pipelines.size > 0 && !listPipelinesOnRoute(view, route).length && (
            <Badge tone="warning">Matches no pipeline</Badge>
          )}
          <span className="text-muted">{target}</span>
        </p>
        <p className="text-xs text-muted">
          {gets.join(', ') || 'Choose what it gets, or escalate another channel to it'}
          {limits && `. Only for ${limits}`}.
          {next &&
            route.escalation &&
            ` Escalates to ${next.name} after ${pluralise(route.escalation.afterMinutes, 'minute')}.`}
        </p>
      </div>
      <div className="flex items-center gap-2">
        <TestButton id={id} name={name} />
        {isInFile(id) ? (
          <SetInFile />
        ) : (
          <>
            <DialogButton label="Edit" title={`Edit ${name}`} wide>
              <ChannelForm
                channel={channel}
                route={route}
                others={listNames(all.filter((other) => other !== channel))}
                narrowed={!!limits}
              />
            </DialogButton>
            <ApiButton
              look="quiet"
              method="DELETE"
              url={`/api/v1/alerts/channels/${id}`}
              confirm={`Delete ${name}? Its waiting messages are dropped.${kind === 'pagerduty' ? ' Its open pages stay open in PagerDuty.' : ''}`}
              aria-label={`Delete ${name}`}
            >
              <Trash2 aria-hidden />
            </ApiButton>
          </>
        )}
      </div>
    </li>
  );
}

export const Channels = ({ channels, view, isInFile }: Props & { channels: Channel[] }) => (
  <Card
    flush
    title="Channels"
    description="Each channel gets one alert for an incident. Accepted incidents, snoozed incidents and imported history send none."
    actions={
      <DialogButton look="primary" label="Add a channel" title="Add a channel" wide>
        <ChannelForm route={Route.parse({})} others={listNames(channels)} />
      </DialogButton>
    }
  >
    {channels.length ? (
      <ul className="divide-y">
        {channels.map((channel) => (
          <ChannelRow key={channel.id} channel={channel} all={channels} view={view} isInFile={isInFile} />
        ))}
      </ul>
    ) : (
      <Empty icon={BellOff} title="Nobody is notified when something fails">
        Add a channel for e-mail, Teams, Slack, PagerDuty or your own webhook.
      </Empty>
    )}
  </Card>
);
