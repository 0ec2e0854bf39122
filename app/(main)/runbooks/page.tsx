import { BookOpen, Download, Plus } from 'lucide-react';
import { z } from 'zod';
import { page } from '@/app/_server/page';
import { href } from '@/components/href';
import { ButtonLink, buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/empty';
import { FilterSearch } from '@/components/ui/filters';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { Pager } from '@/components/ui/pager';
import { Stat, Stats } from '@/components/ui/stat';
import { hasRight } from '@/lib/auth/rights';
import { Paging, slicePage } from '@/lib/base/paging';
import { CoverageFilter, getRunbookCoverage } from '@/lib/features/runbooks/coverage';
import { listDeletedRunbooks } from '@/lib/store/facts/runbook-versions';
import { validate } from '@/lib/base/validate';
import { formatCount, formatPercent, pluralise } from '@/lib/base/words';
import { UnmappedTable } from './error-table';
import { RunbookTable, StarterTable } from './runbook-table';

export const metadata = { title: 'Runbooks' };

const Query = Paging.extend({ ...CoverageFilter.shape, errors: z.literal('all').optional() });
const COMMONEST = 5;

export default page('read', async ({ view, query, actor }) => {
  const { errors: allErrors, q, matched, ...paging } = validate(Query, query);
  const { totals, runbooks, starters, unmapped } = await getRunbookCoverage(view, { q, matched });
  const canEdit = hasRight(actor, 'edit-runbooks');
  const errors = slicePage(unmapped, allErrors ? paging : { limit: COMMONEST }, ({ incidentId }) =>
    String(incidentId),
  );
  const own = allErrors ? null : slicePage(runbooks, paging, ({ id }) => String(id));
  const deleted = await listDeletedRunbooks(view, (await view.loadRunbooks()).runbooks);
  const without = totals.incidents - totals.covered;
  return (
    <>
      <PageHeader
        title="Runbooks"
        description="What to do about each error. A change applies at once, to past failures too."
      >
        <FilterSearch label="Search runbooks and errors" />
        <a download href="/api/v1/runbooks/export" className={buttonClass()}>
          <Download aria-hidden /> Export CSV
        </a>
        {canEdit && (
          <ButtonLink look="primary" href="/runbooks/new">
            <Plus aria-hidden /> New runbook
          </ButtonLink>
        )}
      </PageHeader>
      <Stats>
        <Stat
          label="Coverage"
          value={formatPercent(totals.share)}
          note={`${formatCount(totals.covered)} of ${pluralise(totals.incidents, 'incident')}`}
          href="/runbooks?matched=yes"
          active={matched === 'yes'}
        />
        <Stat
          label="With no runbook"
          value={formatCount(without)}
          note={`${formatCount(totals.starterOnly)} with a starter`}
          href="/runbooks?errors=all"
          active={!!allErrors}
        />
        <Stat
          label="Your runbooks"
          value={formatCount(totals.runbooks)}
          href="/runbooks"
          active={!allErrors && !matched}
        />
        <Stat
          label="Never matched"
          value={formatCount(totals.neverMatched)}
          note="Shown for no past error"
          href="/runbooks?matched=no"
          active={matched === 'no'}
        />
      </Stats>

      {(allErrors || (!matched && unmapped.length > 0)) && (
        <Card
          flush
          title="Most common errors with no runbook"
          actions={
            !allErrors &&
            errors.next && (
              <ButtonLink href={href('/runbooks', { q, errors: 'all' })}>
                All {formatCount(unmapped.length)}
              </ButtonLink>
            )
          }
        >
          <UnmappedTable view={view} rows={errors.rows} query={allErrors && query} canEdit={canEdit} />
          {allErrors && <Pager page={errors} query={query} api="/api/v1/runbooks/unmapped" />}
        </Card>
      )}

      {own && (
        <Card
          flush
          title={
            matched === 'no'
              ? 'Runbooks that never matched'
              : matched
                ? 'Runbooks that have matched'
                : 'Your runbooks'
          }
        >
          <RunbookTable
            view={view}
            rows={own.rows}
            query={query}
            empty={
              totals.runbooks ? (
                <Empty icon={BookOpen} title="No runbook matches these filters." />
              ) : (
                <Empty icon={BookOpen} title="Your team has no runbooks yet.">
                  Write one here, or import a CSV with the columns error_code, title and steps.
                </Empty>
              )
            }
          />
          <Pager page={own} query={query} />
        </Card>
      )}

      {own && !matched && starters.length > 0 && (
        <Card
          flush
          title="Starters"
          description="General advice that comes with Failpath, shown only where none of your runbooks matches."
        >
          <StarterTable view={view} rows={starters} />
        </Card>
      )}
      {own && deleted.length > 0 && (
        <details className="text-[13px]">
          <summary className="text-muted">{pluralise(deleted.length, 'deleted runbook')}</summary>
          <ul className="mt-1 space-y-1 pl-4 wrap-anywhere">
            {deleted.map(({ id, title }) => (
              <li key={id}>
                <Link href={`/runbooks/${id}`} className="link">
                  {title}
                </Link>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
});
