import { page } from '@/app/_server/page';
import { ApiButton } from '@/components/ui/api-button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { requireShownCredential } from '@/lib/intake/credentials/list';
import { CREDENTIAL_FORM } from '@/lib/intake/sources/credential-form';
import { loadIsInFile } from '@/lib/store/loaders/file-entries';
import { CredentialForm } from '../credential-form';
import { describeUses } from '../describe';

export const metadata = { title: 'Edit a credential' };

export default page('administer', async ({ view, params: { id = '' } }) => {
  const credential = await requireShownCredential(view, id, view.now);
  const isInFile = (await loadIsInFile(view, 'credentials'))(id);
  const isUsed = credential.sendsMail || credential.sources.length > 0;
  return (
    <div className="max-w-2xl space-y-4">
      <PageHeader
        title={credential.name}
        description={`${describeUses(credential)}${isUsed ? ' It cannot be renamed or removed while it is in use.' : ''}`}
      >
        {!isUsed && !isInFile && (
          <ApiButton
            look="danger"
            method="DELETE"
            url={`/api/v1/credentials/${id}`}
            confirm={`Remove "${credential.name}"?`}
            next="/settings/credentials"
          >
            Remove
          </ApiButton>
        )}
      </PageHeader>
      {isInFile ? (
        <Notice>This credential is set in the config file. Change it there.</Notice>
      ) : (
        <Card>
          <CredentialForm fields={CREDENTIAL_FORM.fields} credential={credential} />
        </Card>
      )}
    </div>
  );
});
