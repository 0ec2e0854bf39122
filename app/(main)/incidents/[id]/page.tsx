import { redirect } from 'next/navigation';
import { page } from '@/app/_server/page';
import { ReachCard } from '@/components/assets/reach-card';
import { ErrorDetail } from '@/components/cause/error-detail';
import { FailedItems } from '@/components/cause/failed-items';
import { RunbookCard } from '@/components/cause/runbook-card';
import { UnreportedCard } from '@/components/cause/unreported-card';
import { IncidentChange } from '@/components/graph/incident-change';
import { runHref } from '@/components/href';
import { PlanCard } from '@/components/plan/plan-card';
import { GuidanceCard } from '@/components/rerun/guidance-card';
import { IncidentAction } from '@/components/rerun/incident-action';
import { RerunButton } from '@/components/rerun-button';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { hasRight } from '@/lib/auth/rights';
import { isUnreported } from '@/lib/rules/diagnosis/unreported';
import { getIncident } from '@/lib/features/incidents/get-incident';
import { getRun } from '@/lib/features/run-report/get-run';
import { findState, loadFailureStates } from '@/lib/features/triage/failure-states';
import { About } from './about';
import { History } from './history';
import { IncidentHeader } from './incident-header';
import { Occurrences } from './occurrences';

export const metadata = { title: 'Incident' };

export default page('read', async ({ view, actor, params: { id = '' }, query }) => {
  const incident = await getIncident(view, id);
  if (String(incident.id) !== id) redirect(`/incidents/${incident.id}`);
  const { latest } = incident;
  const report = await getRun(view, latest.runId);
  const standing = await loadFailureStates(view, [latest.id]);
  const isBackfilled = findState(standing, latest.id) === 'backfilled';
  const canDecide = hasRight(actor, 'decide');
  return (
    <>
      <IncidentHeader {...{ view, incident, standing, canDecide }} portalUrl={report?.portalUrl} />
      {isBackfilled && (
        <Notice>The data of this failure is marked as backfilled, so its run needs no rerun.</Notice>
      )}
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <div className="min-w-0 space-y-4">
          {isUnreported(latest.kind) ? (
            <UnreportedCard view={view} occurrence={latest}>
              <IncidentAction view={view} occurrence={latest} canDecide={canDecide} />
            </UnreportedCard>
          ) : (
            <Card
              title="Error"
              actions={report && <ButtonLink href={runHref(report.runId)}>Open the run</ButtonLink>}
            >
              <p className="font-medium wrap-anywhere">{latest.summary || 'No error message is known.'}</p>
              <FailedItems cause={latest} />
              <ErrorDetail cause={latest} />
            </Card>
          )}
          {latest.runId && (
            <IncidentChange view={view} incidentId={incident.id} pipelineId={incident.pipelineId} />
          )}
          <RunbookCard cause={latest} actor={actor} />
          {!isBackfilled && report && !isUnreported(latest.kind) && (
            <GuidanceCard view={view} report={report} canDecide={canDecide}>
              <RerunButton view={view} report={report} actor={actor} />
            </GuidanceCard>
          )}
        </div>
        <div className="min-w-0 space-y-4">
          <ReachCard reach={incident.reach} canDecide={canDecide} />
          <About view={view} incident={incident} />
          <History view={view} history={incident.history} />
        </div>
      </div>
      <PlanCard view={view} subject={{ kind: 'incident', id: incident.id }} canDecide={canDecide} />
      <Occurrences view={view} incident={incident} query={query} />
    </>
  );
});
