import { Plus } from 'lucide-react';
import { page } from '@/app/_server/page';
import { PageHeader } from '@/components/ui/page-header';
import { ApiButton } from '@/components/ui/api-button';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { DialogButton } from '@/components/ui/dialog';
import { Empty } from '@/components/ui/empty';
import { Field, Input } from '@/components/ui/field';
import { ApiForm } from '@/components/ui/form';
import { Pager } from '@/components/ui/pager';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { isUserRole } from '@/lib/auth/rights';
import { ROLE_WORDS } from '@/lib/auth/role-words';
import { listAccounts } from '@/lib/auth/users';
import { Paging, slicePage } from '@/lib/base/paging';
import { validate } from '@/lib/base/validate';
import { listWorkspaces } from '@/lib/view/teams';
import { AccessFields } from './access-fields';
import { EditUser } from './edit-user';

export const metadata = { title: 'Users' };

const AddUser = ({ known }: { known: string[] }) => (
  <DialogButton
    look="primary"
    label={
      <>
        <Plus aria-hidden /> Add user
      </>
    }
    title="Add a local account"
    description="People who use single sign-on need none: they appear when they first sign in."
  >
    <ApiForm url="/api/v1/users" submit="Add" done="Added.">
      <Field label="Name">
        <Input name="name" autoComplete="off" required />
      </Field>
      <Field label="E-mail">
        <Input name="email" type="email" autoComplete="off" required />
      </Field>
      <Field label="First password" hint="At least 10 characters. They can change it under Settings.">
        <Input name="password" type="password" autoComplete="new-password" minLength={10} required />
      </Field>
      <AccessFields known={known} />
    </ApiForm>
  </DialogButton>
);

export default page('administer', async ({ db, view, actor, query }) => {
  const users = slicePage(await listAccounts(db), validate(Paging, query), ({ id }) => id);
  const known = listWorkspaces(view);
  return (
    <>
      <PageHeader title="Users" />
      <Card
        flush
        title="Users"
        description="A change here takes effect on the person’s next click."
        actions={<AddUser known={known} />}
      >
        <Table
          label="Users"
          rows={users.rows}
          keyOf={({ id }) => id}
          query={query}
          empty={<Empty title="There are no users" />}
          columns={[
            {
              label: 'Person',
              sort: 'name',
              className: 'wrap-anywhere',
              cell: ({ id, name, email }) => (
                <>
                  <p className="font-medium">
                    {name} {id === actor.id && <Badge tone="accent">You</Badge>}
                  </p>
                  <p className="text-xs text-muted">{email}</p>
                </>
              ),
            },
            {
              label: 'Role',
              sort: 'role',
              cell: ({ role, issuer, roleMapped, workspaces }) => (
                <>
                  {isUserRole(role) ? ROLE_WORDS[role].label : <Badge tone="warning">No access</Badge>}
                  {workspaces && isUserRole(role) && (
                    <p className="text-xs wrap-anywhere">only in {workspaces.join(', ')}</p>
                  )}
                  {issuer && <p className="text-xs text-muted">{roleMapped ? 'by groups' : 'set here'}</p>}
                </>
              ),
            },
            {
              label: 'Signs in with',
              sort: 'issuer',
              wide: true,
              cell: ({ issuer }) => (issuer ? 'Single sign-on' : 'Password'),
            },
            {
              label: 'Last sign-in',
              sort: '-lastSignInAt',
              wide: true,
              cell: ({ lastSignInAt }) =>
                lastSignInAt ? (
                  <Time at={lastSignInAt} view={view} ago />
                ) : (
                  <span className="text-muted">never</span>
                ),
            },
            {
              label: 'Change',
              number: true,
              cell: (user) => (
                <div className="flex justify-end gap-1.5 max-sm:flex-col">
                  <EditUser user={user} known={known} />
                  <ApiButton
                    look="danger"
                    method="DELETE"
                    url={`/api/v1/users/${user.id}`}
                    confirm={`Remove ${user.name}? They are signed out at once.`}
                    done="Removed."
                  >
                    Remove
                  </ApiButton>
                </div>
              ),
            },
          ]}
        />
        <Pager page={users} query={query} api="/api/v1/users" />
      </Card>
    </>
  );
});
