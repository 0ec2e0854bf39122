import { CalendarRange } from 'lucide-react';
import { page } from '@/app/_server/page';
import { BlindSpots } from '@/components/blind-spots';
import { assetHref, href } from '@/components/href';
import { PeriodFilter, WorkspaceFilter, scopeQuery } from '@/components/scope-filters';
import { TeamFilter } from '@/components/team-filter';
import { DialogButton } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { PageHeader } from '@/components/ui/page-header';
import { Time } from '@/components/ui/time';
import { NO_TEAM } from '@/lib/view/teams';
import { FINDING_TITLES, type FindingKind } from '@/lib/features/review/findings';
import { getKeptReview } from '@/lib/features/review/kept-review';
import { ReviewFilter, findLastWholeWeek, resolveReviewScope } from '@/lib/features/review/review';
import { getPipelineFields } from '@/lib/view/view';
import { validate } from '@/lib/base/validate';
import { PeriodForm, PermanentLink, PrintButton } from './controls';
import { Headline, Trend } from './headline';
import { formatDuration, listSome } from '@/lib/base/words';
import { Summary } from './summary';
import { Maintenance } from './maintenance';
import { ReadyBy } from './ready-by';
import { Breakdown, CsvLink, Findings } from './tables';

export const metadata = { title: 'Review' };

export default page('read', async ({ view, query }) => {
  const isPeriodChosen = query.from || query.to || query.days;
  const scope = resolveReviewScope(view, {
    ...validate(ReviewFilter, query),
    ...(!isPeriodChosen && findLastWholeWeek(view.today)),
  });
  const found = await getKeptReview(view, scope);
  const { current, previous, partial, teams, workspaces, pipelines } = found;
  const period = scopeQuery(scope, query);
  const shown = { period, all: query.all };
  const subject = [
    query.team,
    query.workspace,
    query.pipeline && getPipelineFields(view, query.pipeline).pipeline,
  ];
  return (
    <>
      <PageHeader
        title={['Review', ...subject].filter(Boolean).join(' · ')}
        description={`${current.from} to ${current.to}${partial ? ' (not over yet)' : ''}, compared with ${previous.from} to ${previous.to}.`}
      >
        <PermanentLink path={href('/review', period)} />
        <PrintButton isWhole={query.all === 'print'} />
      </PageHeader>
      <div className="flex flex-wrap gap-2 print:hidden">
        <TeamFilter view={view} query={query} />
        <WorkspaceFilter view={view} query={query} />
        <PeriodFilter query={query} usual="" unset="Last whole week" />
        <DialogButton
          title="Review any period"
          label={
            <>
              <CalendarRange aria-hidden /> Choose days
            </>
          }
        >
          <PeriodForm period={period} />
        </DialogButton>
      </div>
      <Summary sentences={found.summary} />
      <BlindSpots title="The true figures may be worse than these." spots={found.freshness.blindSpots} />
      <Headline review={found} period={period} />
      <ReadyBy records={found.readyBy} />
      <Maintenance review={found} view={view} />
      <Trend review={found} period={period} />
      {teams.some(({ team }) => team !== NO_TEAM) && (
        <Breakdown
          by="team"
          {...shown}
          groups={teams.map(({ team, ...row }) => ({ ...row, name: team, filter: { team } }))}
        />
      )}
      <Breakdown
        by="workspace"
        {...shown}
        groups={workspaces.map(({ workspace, ...row }) => ({
          ...row,
          name: workspace,
          filter: { workspace },
        }))}
      />
      <Breakdown
        by="pipeline"
        {...shown}
        groups={pipelines.map((row) => ({
          ...row,
          name: row.pipeline,
          beneath: row.workspace,
          filter: { pipeline: row.pipelineId },
        }))}
      />
      <div className="grid items-start gap-4 empty:hidden xl:grid-cols-2 print:block print:space-y-4">
        <Findings
          id="affectedData"
          title="Data that was out of date or suspect"
          {...shown}
          findings={found.affectedData.map(({ assetId, name, store, isReport, spoiledMs }) => ({
            ...{ workspace: '', pipeline: '', step: name, path: assetHref(assetId) },
            detail: isReport ? 'Report' : store,
            figure: `for ${formatDuration(spoiledMs)}`,
          }))}
        />
        {(Object.keys(FINDING_TITLES) as FindingKind[]).map((kind) => (
          <Findings
            key={kind}
            id={kind}
            title={FINDING_TITLES[kind]}
            findings={found.findings[kind]}
            {...shown}
          />
        ))}
      </div>
      <div className="flex flex-wrap items-center gap-2 text-xs text-muted">
        <p className="min-w-0 flex-1 basis-80">
          Each rate is a share of the runs that started in the period and finished. The reported rate counts
          the runs that the service says failed. The true rate adds swallowed failures that are not accepted.
          The unrecovered rate leaves out runs that a rerun recovered. {found.counted.text}{' '}
          {found.workspacesWithoutLog.length > 0 &&
            `No failure log has been read for ${listSome(found.workspacesWithoutLog)}, so it is not known whether failures there were logged. `}
          As of <Time at={view.now} view={view} /> ({found.timeZone}).{' '}
          <Link href="/settings/alerts" className="link print:hidden">
            Get it by e-mail every week
          </Link>
        </p>
        <CsvLink period={period} by="finding" />
      </div>
    </>
  );
});
