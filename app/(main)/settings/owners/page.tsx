import { Trash2, Users } from 'lucide-react';
import { page } from '@/app/_server/page';
import { PipelineLink } from '@/components/names';
import { SetInFile } from '@/components/set-in-file';
import { PageHeader } from '@/components/ui/page-header';
import { ApiButton } from '@/components/ui/api-button';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { DialogButton } from '@/components/ui/dialog';
import { Empty } from '@/components/ui/empty';
import { Pager } from '@/components/ui/pager';
import { type Column, Table } from '@/components/ui/table';
import { hasRight } from '@/lib/auth/rights';
import { type OwnerRule, type Ownership, ruleCovers } from '@/lib/rules/assets/ownership';
import { Paging, slicePage } from '@/lib/base/paging';
import { validate } from '@/lib/base/validate';
import { loadIsInFile } from '@/lib/store/loaders/file-entries';
import { getOwnership, getPipelineFields } from '@/lib/view/view';
import { formatCount } from '@/lib/base/words';
import { RuleForm } from './rule-form';

export const metadata = { title: 'Owners' };

const OWNERSHIP: Column<Ownership>[] = [
  { label: 'Owner', sort: 'owner', className: 'wrap-anywhere', cell: ({ owner, email }) => owner ?? email },
  { label: 'Team', sort: 'team', wide: true, cell: ({ team }) => team },
  { label: 'Tier', sort: 'tier', cell: ({ tier }) => tier },
  { label: 'Environment', sort: 'environment', wide: true, cell: ({ environment }) => environment },
  { label: 'Reports', wide: true, cell: ({ reports }) => reports.join(', ') },
];

const makeActions = (isInFile: (id: number) => boolean): Column<OwnerRule> => ({
  label: 'Change',
  number: true,
  cell: (rule) =>
    isInFile(rule.id) ? (
      <SetInFile />
    ) : (
      <div className="flex justify-end">
        <DialogButton look="quiet" label="Edit" title="Edit the rule" wide>
          <RuleForm rule={rule} />
        </DialogButton>
        <ApiButton
          look="quiet"
          method="DELETE"
          url={`/api/v1/owners/${rule.id}`}
          confirm={`Delete the rule for ${rule.pipeline}?`}
          aria-label={`Delete the rule for ${rule.pipeline}`}
        >
          <Trash2 aria-hidden />
        </ApiButton>
      </div>
    ),
});

export default page('read', async ({ view, actor, query }) => {
  const admin = hasRight(actor, 'administer');
  const pipelines = [...view.pipelines.values()];
  const outcome = slicePage(
    pipelines.map(({ id }) => ({ ...getPipelineFields(view, id), ...getOwnership(view, id) })),
    validate(Paging, { sort: 'pipeline', ...query }),
    ({ pipelineId }) => pipelineId,
  );
  function matches(rule: OwnerRule) {
    const found = pipelines.filter((pipeline) => ruleCovers(rule, pipeline)).length;
    return found ? formatCount(found) : <Badge tone="warning">None</Badge>;
  }
  return (
    <>
      <PageHeader title="Owners" />
      <Card
        flush
        title="Rules"
        description="Each field comes from the most specific rule that sets it. Triage, alerts and the review all follow them."
        actions={
          admin && (
            <DialogButton look="primary" label="Add a rule" title="Add a rule" wide>
              <RuleForm />
            </DialogButton>
          )
        }
      >
        <Table<OwnerRule>
          label="Owner rules"
          rows={view.ownerRules}
          keyOf={({ id }) => id}
          columns={[
            {
              label: 'Pipelines',
              cell: ({ pipeline, workspace }) => (
                <div className="min-w-24 wrap-anywhere">
                  {pipeline === '*' ? 'Every pipeline' : <code className="text-[13px]">{pipeline}</code>}
                  <div className="text-xs text-muted">
                    in {workspace === '*' ? 'every workspace' : workspace}
                  </div>
                </div>
              ),
            },
            ...OWNERSHIP.map((column) => ({ ...column, sort: undefined })),
            { label: 'Matches', number: true, wide: true, cell: matches },
            ...(admin ? [makeActions(await loadIsInFile(view, 'owners'))] : []),
          ]}
          empty={
            <Empty icon={Users} title="No pipeline has an owner yet">
              One rule can cover many: give load_sales_* a team and a tier, or mark a whole workspace as test.
            </Empty>
          }
        />
      </Card>
      {view.ownerRules.length > 0 && (
        <Card flush title="What each pipeline gets">
          <Table<(typeof outcome.rows)[number]>
            label="Ownership of each pipeline"
            rows={outcome.rows}
            query={query}
            keyOf={({ pipelineId }) => pipelineId}
            columns={[
              { label: 'Pipeline', sort: 'pipeline', cell: (row) => <PipelineLink {...row} /> },
              { label: 'Workspace', sort: 'workspace', wide: true, cell: ({ workspace }) => workspace },
              ...OWNERSHIP,
            ]}
            empty={<Empty title="No pipeline has been seen yet" />}
          />
          <Pager page={outcome} query={query} />
        </Card>
      )}
    </>
  );
});
