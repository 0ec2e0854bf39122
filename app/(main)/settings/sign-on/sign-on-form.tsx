'use client';

import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { toast } from 'sonner';
import { send } from '@/components/api';
import { ApiButton } from '@/components/ui/api-button';
import { Field, Input, Select, Textarea } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import type { Values } from '@/components/ui/form-values';
import { NO_ACCESS, ROLES } from '@/lib/auth/rights';
import { ROLE_WORDS } from '@/lib/auth/role-words';
import type { SignOn } from '@/lib/auth/sign-on-settings';
import { listAt } from '@/lib/base/json';
import { TeamGroups } from './team-groups';

const API = '/api/v1/sign-on';

export function SignOnForm({ saved }: { saved: SignOn | null }) {
  const router = useRouter();
  const [provider, setProvider] = useState(saved?.provider ?? 'entra');
  const entra = saved?.provider === 'entra' ? saved : null;
  const oidc = saved?.provider === 'oidc' ? saved : null;

  async function save({ groups, teams, ...values }: Values) {
    const mappings = [
      ...ROLES.flatMap((role) => listAt(groups, role).map((value) => ({ value, role }))),
      ...listAt({ teams }, 'teams'),
    ];
    const filled = Object.entries(values).filter(([, value]) => value !== '');
    await send('PUT', API, { ...Object.fromEntries(filled), mappings });
    toast('Saved. Try it in a private window before you sign out.');
    router.refresh();
  }

  const turnOff = saved && (
    <ApiButton
      look="danger"
      method="DELETE"
      url={API}
      confirm="Turn off single sign-on? Everyone who uses it is signed out."
      done="Single sign-on is off."
    >
      Turn off
    </ApiButton>
  );

  return (
    <Form submit="Save" onSubmit={save} actions={turnOff}>
      <Field label="Provider">
        <Select
          name="provider"
          value={provider}
          onChange={({ target }) => setProvider(target.value as SignOn['provider'])}
        >
          <option value="entra">Microsoft Entra ID</option>
          <option value="oidc">Another OpenID Connect provider</option>
        </Select>
      </Field>
      {provider === 'entra' ? (
        <Field key="tenant" label="Tenant ID" hint="Accounts of any other tenant are refused.">
          <Input name="tenantId" defaultValue={entra?.tenantId} required />
        </Field>
      ) : (
        <Field key="issuer" label="Issuer" hint="The address before /.well-known/openid-configuration.">
          <Input name="issuer" type="url" defaultValue={oidc?.issuer} required />
        </Field>
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Client ID">
          <Input name="clientId" autoComplete="off" defaultValue={saved?.clientId} required />
        </Field>
        <Field label="Client secret" hint={saved && 'Leave empty to keep the stored one.'}>
          <Input name="clientSecret" type="password" autoComplete="new-password" required={!saved} />
        </Field>
      </div>

      <fieldset className="space-y-3">
        <legend className="font-medium">Who gets which role</legend>
        <p className="text-xs text-muted">
          {provider === 'entra' ? 'App role values or group object IDs' : 'Group or role names'}, one on each
          line. The strongest match wins, and these see every workspace.
        </p>
        <div className="grid gap-4 sm:grid-cols-3">
          {ROLES.toReversed().map((role) => (
            <Field key={role} label={`${ROLE_WORDS[role].label}s`}>
              <Textarea
                name={`groups.${role}`}
                data-list
                defaultValue={saved?.mappings
                  .flatMap((mapping) => (mapping.role === role && !mapping.workspaces ? mapping.value : []))
                  .join('\n')}
              />
            </Field>
          ))}
        </div>
        <Field
          label="Anyone else who can sign in there"
          hint="People with no access are listed under Users, where you can give each a role."
        >
          <Select name="otherwise" defaultValue={saved?.otherwise}>
            <option value={NO_ACCESS}>Gets no access</option>
            <option value="viewer">Is a viewer of every workspace, guests included</option>
          </Select>
        </Field>
      </fieldset>

      <TeamGroups saved={saved?.mappings.filter(({ workspaces }) => workspaces) ?? []} />

      <details key={provider}>
        <summary className="cursor-pointer text-[13px] font-medium">More settings</summary>
        <div className="space-y-4 pt-3">
          {provider === 'entra' ? (
            <Field label="Entra address" hint="Change it for a sovereign cloud.">
              <Input
                name="authority"
                placeholder="https://login.microsoftonline.com"
                defaultValue={entra?.authority}
              />
            </Field>
          ) : (
            <>
              <Field label="Name on the button">
                <Input name="label" placeholder="single sign-on" maxLength={40} defaultValue={oidc?.label} />
              </Field>
              <Field label="Scopes" hint="Some providers name groups only when asked for a groups scope.">
                <Input name="scopes" placeholder="openid profile email" defaultValue={oidc?.scopes} />
              </Field>
              <Field
                label="Claims that hold groups"
                hint="One on each line. A path such as realm_access.roles works too."
              >
                <Textarea
                  name="claims"
                  data-list
                  defaultValue={(oidc?.claims ?? ['groups', 'roles']).join('\n')}
                />
              </Field>
            </>
          )}
        </div>
      </details>
    </Form>
  );
}
