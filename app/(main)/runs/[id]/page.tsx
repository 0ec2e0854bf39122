import { page } from '@/app/_server/page';
import { ReachCard } from '@/components/assets/reach-card';
import { RunbookCard } from '@/components/cause/runbook-card';
import { RunPaths } from '@/components/graph/run-paths';
import { GuidanceCard } from '@/components/rerun/guidance-card';
import { RerunButton } from '@/components/rerun-button';
import { Notice } from '@/components/ui/notice';
import { hasRight } from '@/lib/auth/rights';
import { getRun, hasAdvice } from '@/lib/features/run-report/get-run';
import { normaliseRunId } from '@/lib/features/runs/judged-runs';
import { getRunContext } from '@/lib/features/run-report/run-detail';
import { areAllBackfilled, findState, loadFailureStates } from '@/lib/features/triage/failure-states';
import { promptPoll } from '@/lib/intake/sources/prompt';
import { Attempts } from './attempts';
import { Causes } from './causes';
import { Doubts } from './doubts';
import { LogEntries, SHOWN_ENTRIES } from './log-entries';
import { Relatives } from './relatives';
import { RunHeader } from './run-header';
import { StaleInput } from './stale-input';
import { Unreported } from './unreported';
import { Waiting } from './waiting';

export const metadata = { title: 'Run' };

export default page('read', async ({ view, db, actor, demo, params, query }) => {
  const runId = normaliseRunId(decodeURIComponent(params.id ?? ''));
  const report = await getRun(view, runId);
  if (!report?.status) await promptPoll(db, { runId }, view.now);
  if (!report) return <Waiting runId={runId} inDemo={!!demo} isLimited={!!view.limit} />;

  const context = await getRunContext(view, report, SHOWN_ENTRIES);
  const standing = await loadFailureStates(
    view,
    [...report.causes, ...report.unreported].map(({ id }) => id),
  );
  const [first] = report.causes;
  const isBackfilled =
    !!first &&
    report.causes.every(({ id }) => findState(standing, id) === 'backfilled') &&
    (report.causeCount === report.causes.length || (await areAllBackfilled(view, runId)));
  const canDecide = hasRight(actor, 'decide');
  const isOnlyToCheck = !first && !!report.staleInput && report.rerun.advice === 'check-first';
  return (
    <>
      <RunHeader view={view} report={report} context={context} standing={standing} canDecide={canDecide} />
      <Doubts report={report} canDecide={canDecide} />
      <StaleInput report={report} />
      <Unreported report={report} standing={standing} />
      {isBackfilled && (
        <Notice tone="warning">
          The data of this run is marked as backfilled, so it needs no rerun. A rerun could load it twice.
        </Notice>
      )}
      <div className={`grid items-start gap-4 empty:hidden ${first ? 'xl:grid-cols-2' : ''}`}>
        {first && (
          <div className="min-w-0 space-y-4">
            <Causes report={report} standing={standing} showsAdvice={!isBackfilled} />
            {!first.isElsewhere && <RunbookCard cause={first} actor={actor} />}
          </div>
        )}
        {hasAdvice(report) && !isBackfilled && (
          <GuidanceCard view={view} report={report} canDecide={canDecide}>
            {!isOnlyToCheck && <RerunButton view={view} report={report} actor={actor} />}
          </GuidanceCard>
        )}
      </div>
      {report.reach && <ReachCard reach={report.reach} canDecide={canDecide} />}
      <RunPaths view={view} report={report} />
      <Attempts view={view} runId={report.runId} query={query} />
      <LogEntries view={view} context={context} />
      <Relatives view={view} runId={report.runId} context={context} canDecide={canDecide} />
    </>
  );
});
