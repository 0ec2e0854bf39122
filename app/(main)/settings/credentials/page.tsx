import { KeyRound, Plus } from 'lucide-react';
import { page } from '@/app/_server/page';
import { href } from '@/components/href';
import { SetInFile } from '@/components/set-in-file';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/empty';
import { PageHeader } from '@/components/ui/page-header';
import { type ShownCredential, listCredentials } from '@/lib/intake/credentials/list';
import { CREDENTIAL_FORM } from '@/lib/intake/sources/credential-form';
import { loadIsInFile } from '@/lib/store/loaders/file-entries';
import { describeUses } from './describe';

export const metadata = { title: 'Credentials' };

const WAYS = CREDENTIAL_FORM.fields.flatMap(({ options = [] }) => options);

const describeWay = ({ settings }: ShownCredential) =>
  [
    WAYS.find(({ value }) => value === settings.credential)?.label,
    settings.clientId ?? settings.identityClientId,
  ]
    .filter(Boolean)
    .join(' · ');

function Expiry({ credential: { expiry, settings } }: { credential: ShownCredential }) {
  if (expiry)
    return (
      <p className={expiry.state === 'far' ? undefined : 'font-medium text-warning'}>
        The {expiry.what} {expiry.when}.
      </p>
    );
  if (settings.credential !== 'client-secret') return null;
  return (
    <p className="text-muted">The secret’s expiry date was not given, so Failpath cannot warn before it.</p>
  );
}

export default page('administer', async ({ view }) => {
  const credentials = await listCredentials(view, view.now);
  const isInFile = await loadIsInFile(view, 'credentials');
  return (
    <>
      <PageHeader
        title="Credentials"
        description="Enter a credential once for sources and mail, and renew it in one place."
      >
        <ButtonLink href="/settings/credentials/new" look="primary">
          <Plus aria-hidden /> Add credential
        </ButtonLink>
      </PageHeader>
      {credentials.map((credential) => (
        <Card
          key={credential.id}
          title={credential.name}
          description={<span className="wrap-anywhere">{describeWay(credential)}</span>}
          actions={
            <>
              <ButtonLink href={href('/sources/connect', { credential: credential.id })}>
                List what it can see
              </ButtonLink>
              {isInFile(credential.id) ? (
                <SetInFile />
              ) : (
                <ButtonLink href={`/settings/credentials/${credential.id}`}>Edit</ButtonLink>
              )}
            </>
          }
        >
          <p className="wrap-anywhere">{describeUses(credential)}</p>
          <Expiry credential={credential} />
        </Card>
      ))}
      {!credentials.length && (
        <Card>
          <Empty icon={KeyRound} title="There is no shared credential yet">
            With one, Failpath lists the factories and workspaces that you can connect, and can send mail
            through Microsoft 365.
          </Empty>
        </Card>
      )}
    </>
  );
});
