import { page } from '@/app/_server/page';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { hasRight } from '@/lib/auth/rights';
import { listImports } from '@/lib/intake/files/import-history';
import { listMappings } from '@/lib/intake/files/mappings';
import { History } from './history';
import { Importer } from './importer';
import { SavedMappings } from './saved-mappings';

export const metadata = { title: 'Import' };

export default page('read-all', async ({ view, query, actor, demo }) => {
  const [imports, mappings] = [
    await listImports(view, { cursor: query.cursor, limit: 20 }),
    await listMappings(view),
  ];
  const workspaces = [...new Set([...view.pipelines.values()].map(({ workspace }) => workspace))].sort();
  const mayImport = hasRight(actor, 'import');
  return (
    <>
      <PageHeader
        title="Import"
        description="Run history, pipeline definitions, failure logs and runbooks, in any order. Importing a file again adds no duplicates."
      />
      {mayImport ? (
        <Importer
          workspaces={workspaces}
          zones={Intl.supportedValuesOf('timeZone')}
          mappings={mappings.map(({ name, mapping }) => ({ name, mapping }))}
        />
      ) : (
        <Notice>
          {demo
            ? 'You cannot import files into the demo, because anyone can read it.'
            : 'An operator or an admin can import files.'}
        </Notice>
      )}
      <History view={view} imports={imports} query={query} />
      {mappings.length > 0 && <SavedMappings view={view} mappings={mappings} mayDelete={mayImport} />}
    </>
  );
});
