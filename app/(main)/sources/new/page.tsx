import { page } from '@/app/_server/page';
import { href } from '@/components/href';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { SOURCE_KINDS, findSourceKind } from '@/lib/intake/sources/kinds';
import { offerCredentials } from '../credential-choices';
import { SourceForm } from '../source-form';

export const metadata = { title: 'Add a source' };

const GROUPS = { runs: 'Run history', tables: 'Failure log and runbooks' };

const CHOICE = 'rounded-lg border bg-surface p-4 shadow-xs hover:border-accent';

const ChooseKind = () => (
  <>
    <PageHeader
      title="Add a source"
      description="Start with run history. A failure log adds your own error codes to it."
    />
    <Link href="/sources/connect" className={`block ${CHOICE}`}>
      <b className="block font-medium">Connect many with one credential</b>
      <span className="text-[13px] text-muted">
        Failpath lists the factories and workspaces that it can see, and you tick them. Or add one at a time
        below.
      </span>
    </Link>
    {Object.entries(GROUPS).map(([supplies, title]) => (
      <section key={supplies} className="space-y-2">
        <h2 className="font-semibold">{title}</h2>
        <div className="grid gap-3 md:grid-cols-3">
          {SOURCE_KINDS.filter((kind) => kind.supplies === supplies).map(({ name, label, description }) => (
            <Link key={name} href={href('/sources/new', { kind: name })} className={CHOICE}>
              <b className="block font-medium">{label}</b>
              <span className="text-[13px] text-muted">{description}</span>
            </Link>
          ))}
        </div>
      </section>
    ))}
  </>
);

export default page('administer', async ({ db, query }) => {
  if (!query.kind) return <ChooseKind />;
  const { name, label, description, fields } = findSourceKind(query.kind);
  return (
    <>
      <PageHeader title={`Add a source: ${label}`} description={description} />
      <div className="max-w-2xl">
        <Card>
          <SourceForm key={name} kind={name} fields={await offerCredentials(db, fields)} />
        </Card>
      </div>
    </>
  );
});
