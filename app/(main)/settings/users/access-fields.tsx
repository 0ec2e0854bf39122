'use client';

import { useState } from 'react';
import { Field, Select } from '@/components/ui/field';
import { NO_ACCESS, ROLES, isUserRole } from '@/lib/auth/rights';
import { LIMITED_WORDS, ROLE_WORDS } from '@/lib/auth/role-words';
import type { Account } from '@/lib/auth/users';
import { WorkspaceChoice } from '../workspace-choice';

interface Props {
  known: string[];
  user?: Pick<Account, 'role' | 'roleMapped' | 'issuer' | 'workspaces'>;
}

/** A role and, unless it is an admin's, the workspaces in which it holds. */
export function AccessFields({ known, user }: Props) {
  const [role, setRole] = useState(user?.roleMapped ? 'mapped' : (user?.role ?? 'viewer'));
  const limitedWords = isUserRole(role) && LIMITED_WORDS[role];
  const hint = [
    isUserRole(role) && ROLE_WORDS[role].may,
    user?.issuer && 'The name and address come from the provider. Check who this is before you give access.',
  ];
  return (
    <>
      <Field label="Role" hint={hint.filter(Boolean).join(' ')}>
        <Select name="role" value={role} onChange={({ target }) => setRole(target.value)}>
          {user?.issuer && <option value="mapped">Follow their groups and app roles</option>}
          {ROLES.map((option) => (
            <option key={option} value={option}>
              {ROLE_WORDS[option].label}
            </option>
          ))}
          {user?.issuer && <option value={NO_ACCESS}>No access</option>}
        </Select>
      </Field>
      {limitedWords && <WorkspaceChoice known={known} saved={user?.workspaces} hint={limitedWords} />}
    </>
  );
}
