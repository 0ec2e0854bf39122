import { CredentialForm } from '@/app/(main)/settings/credentials/credential-form';
import { page } from '@/app/_server/page';
import { href } from '@/components/href';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { listCredentials } from '@/lib/intake/credentials/list';
import { findCredential } from '@/lib/intake/credentials/save';
import { CREDENTIAL_FORM } from '@/lib/intake/sources/credential-form';
import { Picker } from './picker';

const TITLE = 'Connect factories and workspaces';

export const metadata = { title: TITLE };

export default page('administer', async ({ view, query }) => {
  if (query.credential) {
    const { id, name } = await findCredential(view, query.credential);
    return (
      <>
        <PageHeader title={TITLE} description={`Tick those that Failpath should read with "${name}".`}>
          <ButtonLink href={`/settings/credentials/${id}`}>Edit the credential</ButtonLink>
        </PageHeader>
        <Picker key={id} credentialId={id} />
      </>
    );
  }
  const credentials = await listCredentials(view, view.now);
  return (
    <div className="max-w-2xl space-y-4">
      <PageHeader
        title={TITLE}
        description="Failpath lists all that a credential can see, and you tick what it should read."
      />
      {credentials.length > 0 && (
        <Card title="Use a stored credential">
          <div className="flex flex-wrap gap-2">
            {credentials.map(({ id, name }) => (
              <ButtonLink key={id} href={href('/sources/connect', { credential: id })}>
                {name}
              </ButtonLink>
            ))}
          </div>
        </Card>
      )}
      <Card title="Enter a new credential">
        <CredentialForm fields={CREDENTIAL_FORM.fields} thenConnect />
      </Card>
    </div>
  );
});
