import { page } from '@/app/_server/page';
import { PageHeader } from '@/components/ui/page-header';
import { Card } from '@/components/ui/card';
import { Facts } from '@/components/ui/facts';
import { Field, Input } from '@/components/ui/field';
import { ApiForm } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { LIMITED_WORDS, ROLE_WORDS } from '@/lib/auth/role-words';
import { readGroups } from '@/lib/auth/sign-on-claims';
import { findUser } from '@/lib/auth/users';

export const metadata = { title: 'Your account' };

export default page('read', async ({ db, actor }) => {
  const user = actor.kind === 'user' && (await findUser(db, actor.id));
  return (
    <>
      <PageHeader title="Your account" />
      {user ? (
        <div className="grid items-start gap-4 xl:grid-cols-2">
          <Card title="Your account">
            <Facts
              of={{
                Name: user.name,
                'E-mail': user.email,
                Role: `${ROLE_WORDS[actor.role].label}. ${(actor.workspaces && LIMITED_WORDS[actor.role]) ?? ROLE_WORDS[actor.role].may}`,
                Workspaces: actor.workspaces?.join(', ') ?? 'All',
                'Signs in with': user.issuer || 'A password',
                'Groups and app roles': readGroups(user).join(', '),
              }}
            />
          </Card>
          {!user.issuer && (
            <Card title="Change your password" description="This signs you out on your other devices.">
              <ApiForm
                method="PUT"
                url="/api/v1/account/password"
                submit="Change password"
                done="Your password is changed."
                reset
              >
                <Field label="Current password">
                  <Input name="current" type="password" autoComplete="current-password" required />
                </Field>
                <Field label="New password" hint="At least 10 characters.">
                  <Input
                    name="password"
                    type="password"
                    autoComplete="new-password"
                    minLength={10}
                    required
                  />
                </Field>
              </ApiForm>
            </Card>
          )}
        </div>
      ) : (
        <Notice>
          The demo has no accounts. In your own install, this is where you change your password.
        </Notice>
      )}
    </>
  );
});
