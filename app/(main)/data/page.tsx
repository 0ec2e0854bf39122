import { page } from '@/app/_server/page';
import { ASSET_KIND_LOOKS, ASSET_LOOKS, AssetStateBadge } from '@/components/assets/looks';
import { assetHref, href } from '@/components/href';
import { WorkspaceFilter } from '@/components/scope-filters';
import { TeamFilter } from '@/components/team-filter';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/empty';
import { FilterChip, FilterSearch, FilterSelect } from '@/components/ui/filters';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { Pager } from '@/components/ui/pager';
import { Stat, Stats } from '@/components/ui/stat';
import { type Column, Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { hasRight } from '@/lib/auth/rights';
import { validate } from '@/lib/base/validate';
import { formatCount } from '@/lib/base/words';
import { countLinkedSteps, getCoverage, hasLinkedData } from '@/lib/features/assets/coverage';
import { AssetFilter, listAssets } from '@/lib/features/assets/list-assets';
import { loadAssets } from '@/lib/features/assets/states';
import { ASSET_STATES } from '@/lib/rules/assets/status';
import type { View } from '@/lib/view/view';
import { CoverageNotice, WorthLinking } from './coverage';

export const metadata = { title: 'Data' };

type Listed = Awaited<ReturnType<typeof listAssets>>['rows'][number];

const columnsFor = (view: View): Column<Listed>[] => [
  { label: 'State', wide: true, className: 'w-0', cell: ({ state }) => <AssetStateBadge state={state} /> },
  {
    label: 'Name',
    className: 'md:w-1/3',
    cell: ({ id, name, kind, store, state, headline }) => (
      <>
        <div className="flex items-start justify-between gap-2">
          <Link href={assetHref(id)} className="font-medium wrap-anywhere hover:underline">
            {name}
          </Link>
          <span className="md:hidden">
            <AssetStateBadge state={state} />
          </span>
        </div>
        <div className="text-xs wrap-anywhere text-muted">
          {[ASSET_KIND_LOOKS[kind].label, store].filter(Boolean).join(' · ')}
        </div>
        <p className="mt-1 text-[13px] wrap-anywhere md:hidden">{headline}</p>
      </>
    ),
  },
  { label: 'Why', wide: true, className: 'text-[13px] wrap-anywhere', cell: ({ headline }) => headline },
  {
    label: 'Last loaded',
    wide: true,
    className: 'w-0 text-[13px]',
    cell: ({ loadedAt }) => loadedAt && <Time at={loadedAt} view={view} ago />,
  },
];

export default page('read', async ({ view, actor, query, listed }) => {
  const filter = validate(AssetFilter, listed);
  const { counts, ...assets } = await listAssets(view, filter);
  const named = await loadAssets(view, [filter.upstream ?? '', filter.downstream ?? '']);
  const hasAny = await hasLinkedData(view, null);
  const ranking = query.show === 'unlinked' || !hasAny ? await getCoverage(view, filter) : null;
  const coverage = ranking ?? (await countLinkedSteps(view, filter));
  return (
    <>
      <PageHeader title="Data" description="Which tables and reports can you trust? The worst come first.">
        <FilterSearch label="Find a table or report" />
        {(['upstream', 'downstream'] as const).map(
          (side) =>
            filter[side] && (
              <FilterChip key={side} names={[side]}>
                {`${side === 'upstream' ? 'Upstream' : 'Downstream'} of ${named.get(filter[side])?.name ?? 'an unknown asset'}`}
              </FilterChip>
            ),
        )}
        <FilterSelect
          name="kind"
          label="Kind"
          options={[
            ['', 'All kinds'],
            ...Object.entries(ASSET_KIND_LOOKS).map(([kind, { label }]) => [kind, label] as const),
          ]}
        />
        <TeamFilter view={view} query={query} />
        <WorkspaceFilter view={view} query={query} />
      </PageHeader>
      <CoverageNotice
        {...coverage}
        rankingHref={ranking ? null : href('/data', { ...query, show: 'unlinked' })}
      />
      {ranking && <WorthLinking coverage={ranking} canDecide={hasRight(actor, 'decide')} />}
      {Object.keys(counts).length > 0 && (
        <Stats>
          {ASSET_STATES.map((state) => {
            const { label, icon: Icon, tone } = ASSET_LOOKS[state];
            const active = filter.state === state;
            return (
              <Stat
                key={state}
                label={
                  <>
                    <Icon aria-hidden className="size-3.5 shrink-0" style={{ color: `var(--${tone})` }} />{' '}
                    {label}
                  </>
                }
                value={formatCount(counts[state] ?? 0)}
                active={active}
                href={href('/data', { ...query, cursor: null, state: !active && state })}
              />
            );
          })}
        </Stats>
      )}
      <Card flush>
        <Table
          label="Assets"
          rows={assets.rows}
          keyOf={({ id }) => id}
          columns={columnsFor(view)}
          empty={
            <Empty title={hasAny ? 'No linked table or report matches' : 'No table or report is linked yet'}>
              Failpath knows only the data that is linked to a pipeline. Import definitions and datasets, or
              link an activity yourself.
            </Empty>
          }
        />
        <Pager page={assets} query={query} api="/api/v1/assets" />
      </Card>
    </>
  );
});
