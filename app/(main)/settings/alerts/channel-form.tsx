'use client';

import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { toast } from 'sonner';
import { send } from '@/components/api';
import { Button } from '@/components/ui/button';
import { Code } from '@/components/ui/code';
import { Checkbox, Field, Input, Options, Select, Textarea } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import type { Values } from '@/components/ui/form-values';
import type { Channel } from '@/lib/features/alerts/channel-store';
import type { ChannelKindName } from '@/lib/features/alerts/channels/kinds';
import { PAGERDUTY_ADDRESSES } from '@/lib/features/alerts/channels/pagerduty-addresses';
import type { Route } from '@/lib/features/alerts/route';
import { EscalationFields, type NamedChannel } from './escalation-fields';
import { KIND_LABELS } from './kinds';
import { RouteFields } from './route-fields';

const URL_HINTS = {
  teams: 'From a Teams workflow that starts "When a Teams webhook request is received" and posts its card.',
  slack: 'From the Incoming Webhooks page of a Slack app.',
  webhook: 'It receives JSON, signed as Standard Webhooks specifies.',
};

const newSecret = () => `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(24))))}`;

/** Made in the browser, since the server never sends a secret back. */
function SigningSecret({ stored }: { stored: boolean }) {
  const [secret, setSecret] = useState(() => (stored ? '' : newSecret()));
  if (!secret) return <Button onClick={() => setSecret(newSecret())}>Make a new signing secret</Button>;
  return (
    <div className="space-y-1">
      <p className="text-[13px] font-medium">Signing secret</p>
      <input type="hidden" name="config.signingSecret" value={secret} />
      <Code text={secret} what="signing secret" />
      <p className="text-xs text-muted">Give it to the receiver now. It is not shown again.</p>
    </div>
  );
}

function PagerDutyFields({ channel }: { channel?: Channel }) {
  const { address = PAGERDUTY_ADDRESSES.us } = (channel?.config ?? {}) as { address?: string };
  // The API and the config file can give any other address.
  const regions = { [address]: address, [PAGERDUTY_ADDRESSES.us]: 'US', [PAGERDUTY_ADDRESSES.eu]: 'EU' };
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Integration key" hint="From an Events API v2 integration of a PagerDuty service.">
        <Input
          name="config.routingKey"
          autoComplete="off"
          required={!channel}
          placeholder={channel && 'Stored. Leave empty to keep it.'}
        />
      </Field>
      <Field label="Service region" hint="It is EU if your account’s address ends in eu.pagerduty.com.">
        <Select name="config.address" defaultValue={address}>
          <Options labels={regions} />
        </Select>
      </Field>
    </div>
  );
}

function ConfigFields({ kind, channel }: { kind: ChannelKindName; channel?: Channel }) {
  const { to = [], toOwner = false } = (channel?.config ?? {}) as { to?: string[]; toOwner?: boolean };
  if (kind === 'pagerduty') return <PagerDutyFields channel={channel} />;
  if (kind === 'email')
    return (
      <div className="space-y-2">
        <Field label="Addresses">
          <Textarea
            name="config.to"
            data-list
            rows={2}
            placeholder="One on each line"
            defaultValue={to.join('\n')}
          />
        </Field>
        <Checkbox name="config.toOwner" label="Send to the pipeline’s owner" defaultChecked={toOwner} />
      </div>
    );
  return (
    <>
      <Field label="Webhook URL" hint={URL_HINTS[kind]}>
        <Input
          name="config.url"
          type="url"
          autoComplete="off"
          required={!channel}
          placeholder={channel && `Stored, at ${channel.target}. Leave empty to keep it.`}
        />
      </Field>
      {kind === 'webhook' && <SigningSecret stored={!!channel} />}
    </>
  );
}

export function ChannelForm({
  channel,
  route,
  others,
  narrowed = false,
}: {
  channel?: Channel;
  route: Route;
  others: NamedChannel[];
  narrowed?: boolean;
}) {
  const router = useRouter();
  const [kind, setKind] = useState(channel?.kind ?? 'email');

  async function save({ escalation, ...values }: Values) {
    const { channelId, afterMinutes } = escalation as { channelId: string; afterMinutes?: number };
    const { url, routingKey, to, ...config } = values.config as {
      url?: string;
      routingKey?: string;
      to?: string[];
    };
    const chosen = values.route as { tiers: string[] };
    await send(channel ? 'PUT' : 'POST', `/api/v1/alerts/channels${channel ? `/${channel.id}` : ''}`, {
      ...values,
      kind,
      // A list pasted from a mail program is on one line.
      config: {
        ...config,
        url: url || undefined,
        routingKey: routingKey || undefined,
        to: to?.flatMap((line) => line.split(/\s*[,;]\s*/)).filter(Boolean),
      },
      route: {
        ...chosen,
        tiers: chosen.tiers.map(Number),
        escalation: channelId ? { channelId: Number(channelId), afterMinutes } : null,
      },
    });
    toast('Saved.');
    router.refresh();
  }

  return (
    <Form submit="Save" onSubmit={save}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name">
          <Input
            name="name"
            required
            maxLength={100}
            defaultValue={channel?.name}
            placeholder="Duty engineer"
          />
        </Field>
        <Field label="Kind">
          <Select
            value={kind}
            disabled={!!channel}
            onChange={({ target }) => setKind(target.value as ChannelKindName)}
          >
            <Options labels={KIND_LABELS} />
          </Select>
        </Field>
      </div>
      <ConfigFields kind={kind} channel={channel} />
      <RouteFields route={route} narrowed={narrowed} pages={kind === 'pagerduty'} />
      <EscalationFields route={route} others={others} />
      {channel && (
        <Checkbox
          name="paused"
          label="Paused: failures during the pause are never sent to it"
          defaultChecked={channel.paused}
        />
      )}
    </Form>
  );
}
