'use client';

import { Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { send } from '@/components/api';
import { Code } from '@/components/ui/code';
import { Dialog, DialogButton } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import type { Values } from '@/components/ui/form-values';
import { type Role, TOKEN_ROLES, isUserRole } from '@/lib/auth/rights';
import { LIMITED_WORDS, ROLE_WORDS } from '@/lib/auth/role-words';
import { WorkspaceChoice } from '../workspace-choice';

export function NewToken({ workspaces }: { workspaces: string[] }) {
  const router = useRouter();
  const [role, setRole] = useState<Role>('viewer');
  const [token, setToken] = useState('');

  async function create(values: Values) {
    setToken((await send<{ token: string }>('POST', '/api/v1/tokens', values)).token);
    router.refresh();
  }

  return (
    <>
      <DialogButton
        look="primary"
        label={
          <>
            <Plus aria-hidden /> New token
          </>
        }
        title="New API token"
      >
        <Form submit="Create" onSubmit={create}>
          <Field label="Name" hint="What it is for.">
            <Input name="name" autoComplete="off" maxLength={100} required />
          </Field>
          <Field
            label="Role"
            hint={`${ROLE_WORDS[role].may}${isUserRole(role) ? ' It never does more than your own account may.' : ''}`}
          >
            <Select name="role" value={role} onChange={({ target }) => setRole(target.value as Role)}>
              {TOKEN_ROLES.map((option) => (
                <option key={option} value={option}>
                  {ROLE_WORDS[option].label}
                </option>
              ))}
            </Select>
          </Field>
          {role !== 'ingest' && role !== 'admin' && (
            <WorkspaceChoice known={workspaces} hint={LIMITED_WORDS[role]} />
          )}
          {role === 'ingest' && (
            <Field label="Workspace" hint="The name of a Fabric workspace, a factory or a Synapse workspace.">
              <Input name="workspace" list="workspaces" autoComplete="off" required />
              <datalist id="workspaces">
                {workspaces.map((workspace) => (
                  <option key={workspace} value={workspace} />
                ))}
              </datalist>
            </Field>
          )}
        </Form>
      </DialogButton>
      {token && (
        <Dialog
          title="Copy the token now"
          description="Failpath keeps only its hash, so it cannot be shown again."
          onClose={() => setToken('')}
        >
          <Code text={token} what="token" />
        </Dialog>
      )}
    </>
  );
}
