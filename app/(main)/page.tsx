import { page } from '@/app/_server/page';
import { BlindSpots } from '@/components/blind-spots';
import { href } from '@/components/href';
import { KIND_LOOKS } from '@/components/incident-badges';
import { ScheduleWarnings } from '@/components/schedules/schedule-warnings';
import { WorkspaceFilter } from '@/components/scope-filters';
import { TeamFilter } from '@/components/team-filter';
import { FilterChip, FilterSearch, FilterSelect } from '@/components/ui/filters';
import { PageHeader } from '@/components/ui/page-header';
import { Pager } from '@/components/ui/pager';
import { hasRight } from '@/lib/auth/rights';
import { QueueFilter, countQueue } from '@/lib/features/incidents/queue';
import { getScheduleStatuses } from '@/lib/features/schedules/schedule-status';
import { listEntries, listLatelyClosed } from '@/lib/features/triage/entries';
import { validate } from '@/lib/base/validate';
import { Counts } from './_triage/counts';
import { FilterBar } from './_triage/filter-bar';
import { HandoverButton } from './_triage/handover-button';
import { NothingOpen } from './_triage/nothing-open';
import { Queue } from './_triage/queue';
import { makeQueueItems } from './_triage/rows';
import { UndeliveredAlerts } from './_triage/undelivered-alerts';
import { Welcome } from './_triage/welcome';

export const metadata = { title: 'Triage' };

const Filters = () => (
  <>
    <FilterSelect
      name="state"
      label="State"
      options={[
        ['', 'Open'],
        ['closed', 'Recently closed'],
        ['snoozed', 'Snoozed'],
        ['accepted', 'Accepted'],
        ['resolved', 'Resolved'],
        ['all', 'Any state'],
      ]}
    />
    <FilterSelect
      name="kind"
      label="Kind"
      options={[
        ['', 'Any kind'],
        ...Object.entries(KIND_LOOKS).map(([kind, { label }]) => [kind, label] as const),
      ]}
    />
    <FilterSelect
      name="who"
      label="Whose"
      options={[
        ['', 'Everyone’s'],
        ['mine', 'Mine'],
        ['unowned', 'Nobody’s'],
        ['unacknowledged', 'Not acknowledged'],
      ]}
    />
    <FilterSelect
      name="sort"
      label="Order"
      options={[
        ['', 'Worst first'],
        ['-lastAt', 'Latest first'],
        ['-occurrences', 'Most often first'],
        ['firstAt', 'Oldest first'],
      ]}
    />
  </>
);

export default page('read', async ({ view, actor, fresh, query, listed }) => {
  if (!fresh.workspaces.length) return <Welcome actor={actor} />;
  const { sort, cursor, limit, ...filter } = validate(QueueFilter, listed);
  const counts = await countQueue(view, actor, filter);
  const shown = await listEntries(view, actor, { ...filter, sort, cursor, limit });
  const closed = filter.state === 'open' && !shown.next ? await listLatelyClosed(view, actor, filter) : [];
  const items = [
    ...(await makeQueueItems(view, shown.rows, false)),
    ...(await makeQueueItems(view, closed, true)),
  ];
  const isFiltered = Object.entries(filter).some(
    ([name, value]) => value && (name !== 'state' || value !== 'open'),
  );
  const schedules = await getScheduleStatuses(view, filter);
  const { snoozed } = counts;

  return (
    <>
      <PageHeader title="Triage">
        <HandoverButton url={href('/api/v1/handover', { ...filter, from: query.from, to: query.to })} />
      </PageHeader>
      <UndeliveredAlerts view={view} />
      <FilterBar
        isInUse={isFiltered}
        counts={<Counts fresh={fresh} counts={counts} watched={schedules.watched} query={query} />}
      >
        <FilterSearch label="Filter by pipeline, activity or error" />
        {query.step && <FilterChip names={['step']}>{query.step}</FilterChip>}
        {(query.from || query.to) && (
          <FilterChip
            names={['from', 'to']}
          >{`${query.from ?? '30 days'} to ${query.to ?? 'today'}`}</FilterChip>
        )}
        <TeamFilter view={view} query={query} />
        <WorkspaceFilter view={view} query={query} />
        <Filters />
      </FilterBar>
      <Queue
        key={href('', query)}
        items={items}
        canDecide={hasRight(actor, 'decide')}
        empty={!shown.total && <NothingOpen {...{ view, fresh, isFiltered, snoozed }} />}
        foot={<Pager page={shown} query={query} api="/api/v1/incidents" />}
      />
      <ScheduleWarnings schedules={schedules} workspace={filter.workspace} />
      <BlindSpots title="Not everything could be checked." spots={fresh.blindSpots} />
    </>
  );
});
