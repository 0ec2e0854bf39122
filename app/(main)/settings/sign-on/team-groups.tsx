'use client';

import { Plus } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { Field, Input, Select, Textarea } from '@/components/ui/field';
import { ROLE_WORDS } from '@/lib/auth/role-words';
import type { SignOn } from '@/lib/auth/sign-on-settings';

type Mapping = SignOn['mappings'][number];

/** Gives `teams`: the groups whose role holds only in some workspaces. */
export function TeamGroups({ saved }: { saved: Mapping[] }) {
  const [rows, setRows] = useState<(Partial<Mapping> & { key: number })[]>(
    saved.map((mapping, key) => ({ ...mapping, key })),
  );
  return (
    <fieldset className="space-y-3">
      <legend className="font-medium">Groups that see only some workspaces</legend>
      <p className="text-xs text-muted">
        Someone in several groups gets their strongest role, in every workspace for which a group gives that
        role.
      </p>
      {rows.map(({ key, value, role, workspaces }, index) => (
        <div
          key={key}
          className="grid items-start gap-3 rounded-md border p-3 sm:grid-cols-[1fr_7rem_1fr_auto]"
        >
          <Field label="Group or app role">
            <Input name={`teams.${index}.value`} defaultValue={value} autoComplete="off" required />
          </Field>
          <Field label="Its role">
            <Select name={`teams.${index}.role`} defaultValue={role}>
              {(['operator', 'viewer'] as const).map((option) => (
                <option key={option} value={option}>
                  {ROLE_WORDS[option].label}
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Workspaces, one on each line">
            <Textarea
              name={`teams.${index}.workspaces`}
              rows={2}
              data-list
              defaultValue={workspaces?.join('\n')}
              required
            />
          </Field>
          <Button look="quiet" className="sm:mt-6" onClick={() => setRows(rows.toSpliced(index, 1))}>
            Remove
          </Button>
        </div>
      ))}
      <Button onClick={() => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1 }])}>
        <Plus aria-hidden /> Add a group
      </Button>
    </fieldset>
  );
}
