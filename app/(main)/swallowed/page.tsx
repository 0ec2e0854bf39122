import { uniq } from 'es-toolkit';
import { page } from '@/app/_server/page';
import { failingStepColumns } from '@/components/failing-step-columns';
import { describeDoubts } from '@/lib/features/freshness/freshness';
import { RateStats } from '@/components/rate-stats';
import { ScopeFilters, scopeQuery } from '@/components/scope-filters';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/empty';
import { PageHeader } from '@/components/ui/page-header';
import { Pager } from '@/components/ui/pager';
import { Table } from '@/components/ui/table';
import { lintPipelines } from '@/lib/features/lint/lint-stored';
import { listFailingSteps, makeStepKey } from '@/lib/features/reports/failing-steps';
import { getRunRates } from '@/lib/features/runs/rates';
import { resolveScope } from '@/lib/view/scope';
import { validate } from '@/lib/base/validate';
import { ReportFilter } from '@/lib/features/reports/report-schemas';
import { Remedy } from './remedy';

export const metadata = { title: 'Swallowed failures' };

export default page('read', async ({ view, fresh, query, listed }) => {
  const asked = validate(ReportFilter, listed);
  const scope = resolveScope(view, asked);
  const filter = scopeQuery(scope, query);
  const [rates, steps] = await Promise.all([
    getRunRates(view, scope),
    listFailingSteps(view, asked, 'swallowed'),
  ]);
  const findings = await lintPipelines(view, uniq(steps.rows.map(({ pipelineId }) => pipelineId)));
  const { step, runs, trend, errors } = failingStepColumns({ ...filter, verdict: 'swallowed' }, 'swallowed');
  return (
    <>
      <PageHeader
        title="Swallowed failures"
        description="These activities failed, but the service says that the run succeeded, so it sent no alert. Each failure counts once, even if it also affects a parent run."
      >
        <ScopeFilters view={view} query={query} />
      </PageHeader>
      <RateStats rates={rates} filter={filter} />
      <Card flush>
        <Table
          label="Swallowed failures"
          columns={[
            step,
            runs,
            trend,
            { ...errors, className: 'w-1/4 text-[13px]' },
            {
              label: 'Evidence and fix',
              className: 'md:w-1/3',
              cell: (row) => <Remedy row={row} findings={findings.get(row.pipelineId)} />,
            },
          ]}
          rows={steps.rows}
          keyOf={makeStepKey}
          query={query}
          empty={<Empty title="No swallowed failure is known in this period">{describeDoubts(fresh)}</Empty>}
        />
        <Pager page={steps} query={query} api="/api/v1/swallowed" />
      </Card>
    </>
  );
});
