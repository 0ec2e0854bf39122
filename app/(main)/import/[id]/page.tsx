import { page } from '@/app/_server/page';
import { ButtonLink } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import { Time } from '@/components/ui/time';
import { hasRight } from '@/lib/auth/rights';
import { getImport } from '@/lib/intake/files/import-history';
import { findImportNeeds } from '@/lib/features/imports/needs';
import { ImportResult } from '../import-result';

export const metadata = { title: 'An import' };

export default page('read-all', async ({ view, actor, params: { id = '' } }) => {
  const { createdAt, finishedAt, ...result } = await getImport(view, id);
  const { workspace } = result;
  const { timeZone, dateOrder, encoding, mapping } = result.options;
  const needs = result.state === 'done' ? await findImportNeeds(view, result) : [];
  const given = [
    workspace && `into ${workspace}`,
    timeZone && `times in ${timeZone}`,
    dateOrder && `${dateOrder === 'dmy' ? 'day' : 'month'} first`,
    encoding,
    mapping && 'with a mapping',
  ].filter(Boolean);
  return (
    <>
      <PageHeader
        title="An import"
        description={
          <>
            <Time at={finishedAt ?? createdAt} view={view} />, by {[result.actor, ...given].join(', ')}
          </>
        }
      >
        <ButtonLink href="/import">All imports</ButtonLink>
      </PageHeader>
      <ImportResult initial={{ ...result, needs }} mayImport={hasRight(actor, 'import')} />
    </>
  );
});
