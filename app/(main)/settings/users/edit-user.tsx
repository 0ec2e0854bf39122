import { DialogButton } from '@/components/ui/dialog';
import { Facts } from '@/components/ui/facts';
import { Field, Input } from '@/components/ui/field';
import { ApiForm } from '@/components/ui/form';
import { readGroups } from '@/lib/auth/sign-on-claims';
import type { Account } from '@/lib/auth/users';
import { AccessFields } from './access-fields';

export function EditUser({ user, known }: { user: Account; known: string[] }) {
  const { role, roleMapped, issuer, workspaces } = user;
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
        <AccessFields known={known} user={{ role, roleMapped, issuer, workspaces }} />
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
