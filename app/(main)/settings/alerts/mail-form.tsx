'use client';

import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { toast } from 'sonner';
import { send } from '@/components/api';
import { Field, Input, Select } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import type { Values } from '@/components/ui/form-values';
import { Link } from '@/components/ui/link';
import type { ShownAlertSettings } from '@/lib/features/alerts/messages/settings';

interface Props {
  settings: ShownAlertSettings;
  /** The names of the shared credentials. */
  credentials: string[];
}

const SmtpFields = ({ settings: { mailServer, hasMailPassword } }: Pick<Props, 'settings'>) => (
  <div className="grid gap-4 sm:grid-cols-2">
    <Field label="Host">
      <Input name="host" required placeholder="smtp.example.com" defaultValue={mailServer?.host} />
    </Field>
    <Field label="From address">
      <Input
        name="from"
        type="email"
        required
        placeholder="failpath@example.com"
        defaultValue={mailServer?.from}
      />
    </Field>
    <Field label="Port">
      <Input name="port" type="number" min={1} max={65535} required defaultValue={mailServer?.port ?? 587} />
    </Field>
    <Field label="Encryption">
      <Select name="security" defaultValue={mailServer?.security}>
        <option value="starttls">STARTTLS, usual on 587</option>
        <option value="tls">TLS, usual on 465</option>
        <option value="none">None, for a relay that you trust</option>
      </Select>
    </Field>
    <Field label="User name">
      <Input name="user" autoComplete="off" placeholder="None" defaultValue={mailServer?.user} />
    </Field>
    <Field label="Password">
      <Input
        name="password"
        type="password"
        autoComplete="new-password"
        placeholder={hasMailPassword ? 'Stored. Leave empty to keep it.' : ''}
      />
    </Field>
  </div>
);

const GraphFields = ({ settings: { graphMail }, credentials }: Props) => (
  <div className="grid gap-4 sm:grid-cols-2">
    <Field
      label="Credential"
      hint={
        <>
          One of the{' '}
          <Link href="/settings/credentials" className="link">
            shared credentials
          </Link>
          . In Exchange, give it the role Application Mail.Send for this mailbox.
        </>
      }
    >
      <Select name="credential" required defaultValue={graphMail?.credential}>
        {credentials.length !== 1 && (
          <option value="">{credentials.length ? 'Choose…' : 'None has been added'}</option>
        )}
        {credentials.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
    <Field label="From address" hint="A shared or licensed mailbox in Exchange Online.">
      <Input
        name="from"
        type="email"
        required
        placeholder="failpath@example.com"
        defaultValue={graphMail?.from}
      />
    </Field>
  </div>
);

export function MailForm({ settings, credentials }: Props) {
  const router = useRouter();
  const [way, setWay] = useState(settings.graphMail ? 'graph' : 'smtp');
  async function save({ password, ...fields }: Values) {
    await send(
      'PATCH',
      '/api/v1/alerts/settings',
      way === 'graph' ? { graphMail: fields } : { mailServer: fields, mailPassword: password || undefined },
    );
    toast('Saved. Send a test from an e-mail channel to try it.');
    router.refresh();
  }
  return (
    <Form submit="Save" onSubmit={save}>
      <Field label="Send through">
        <Select value={way} onChange={({ target }) => setWay(target.value)}>
          <option value="smtp">An SMTP server</option>
          <option value="graph">Microsoft 365, through Microsoft Graph</option>
        </Select>
      </Field>
      {way === 'graph' ? (
        <GraphFields settings={settings} credentials={credentials} />
      ) : (
        <SmtpFields settings={settings} />
      )}
    </Form>
  );
}
