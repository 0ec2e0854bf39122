import { DialogButton } from '@/components/ui/dialog';
import { Facts } from '@/components/ui/facts';
import { Field, Input, Select } from '@/components/ui/field';
import { ApiForm } from '@/components/ui/form';
import { NO_ACCESS, ROLES } from '@/lib/auth/rights';
import { ROLE_WORDS } from '@/lib/auth/role-words';
import { readGroups } from '@/lib/auth/sign-on-claims';
import type { Account } from '@/lib/auth/users';

export function EditUser({ user }: { user: Account }) {
  const url = `/api/v1/users/${user.id}`;
  return (
    <DialogButton label="Edit" title={user.name} description={user.email}>
      {user.issuer && (
        <div className="max-h-48 overflow-y-auto text-[13px]" tabIndex={0}>
          <Facts
            of={{
              Issuer: user.issuer,
              Subject: user.subject,
              'Groups and app roles': readGroups(user).join(', ') || 'The provider named none.',
            }}
          />
        </div>
      )}
      <ApiForm method="PATCH" url={url} submit="Save role" done="The role is changed.">
        <Field
          label="Role"
          hint={
            user.issuer &&
            'The name and address come from the provider. Check who this is before you give access.'
          }
        >
          <Select name="role" defaultValue={user.roleMapped ? 'mapped' : user.role}>
            {user.issuer && <option value="mapped">Follow their groups and app roles</option>}
            {ROLES.map((role) => (
              <option key={role} value={role}>
                {ROLE_WORDS[role].label}
              </option>
            ))}
            {user.issuer && <option value={NO_ACCESS}>No access</option>}
          </Select>
        </Field>
      </ApiForm>
      {!user.issuer && (
        <div className="border-t pt-4">
          <ApiForm method="PUT" url={`${url}/password`} submit="Reset password" done="The password is reset.">
            <Field label="New password" hint="At least 10 characters. This also signs the account out.">
              <Input name="password" type="password" autoComplete="new-password" minLength={10} required />
            </Field>
          </ApiForm>
        </div>
      )}
    </DialogButton>
  );
}
