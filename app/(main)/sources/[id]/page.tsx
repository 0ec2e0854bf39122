import { page } from '@/app/_server/page';
import { ApiButton } from '@/components/ui/api-button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { findSourceKind } from '@/lib/intake/sources/kinds';
import { findEditableSource } from '@/lib/intake/sources/save';
import { offerCredentials } from '../credential-choices';
import { SourceForm } from '../source-form';

export const metadata = { title: 'Edit a source' };

export default page('administer', async ({ db, params: { id = '' } }) => {
  const source = await findEditableSource(db, id);
  const { label, fields } = findSourceKind(source.kind);
  return (
    <div className="max-w-2xl space-y-4">
      <PageHeader title={source.name} description={label}>
        {!source.inConfigFile && (
          <ApiButton
            look="danger"
            method="DELETE"
            url={`/api/v1/sources/${source.id}`}
            confirm={`Remove "${source.name}"? What it has fetched stays.`}
            next="/sources"
          >
            Remove
          </ApiButton>
        )}
      </PageHeader>
      {source.inConfigFile ? (
        <Notice>This source is set in the config file. Change it there.</Notice>
      ) : (
        <Card>
          <SourceForm kind={source.kind} fields={await offerCredentials(db, fields)} source={source} />
        </Card>
      )}
    </div>
  );
});
