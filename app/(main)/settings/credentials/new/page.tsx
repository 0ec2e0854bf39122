import { page } from '@/app/_server/page';
import { Card } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { CREDENTIAL_FORM } from '@/lib/intake/sources/credential-form';
import { CredentialForm } from '../credential-form';

export const metadata = { title: 'Add a credential' };

export default page('administer', async () => (
  <div className="max-w-2xl space-y-4">
    <PageHeader title="Add a credential" description="Sources and mail can all sign in with it." />
    <Card>
      <CredentialForm fields={CREDENTIAL_FORM.fields} />
    </Card>
  </div>
));
