import { redirect } from 'next/navigation';
import { page } from '@/app/_server/page';
import { parseNumericId } from '@/app/_server/request';
import { RunbookCard } from '@/components/cause/runbook-card';
import { IncidentActions } from '@/components/decisions/incident-actions';
import { targetOf } from '@/components/decisions/target';
import { StateBadge } from '@/components/incident-badges';
import { PlanCard } from '@/components/plan/plan-card';
import { buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Time } from '@/components/ui/time';
import { hasRight } from '@/lib/auth/rights';
import { formatDuration, pluralise } from '@/lib/base/words';
import { loadIncidentsById, loadOpenIncidentsNear } from '@/lib/features/incidents/list';
import { reportOutage } from '@/lib/features/outages/get-outage';
import { describeOwners } from '@/lib/rules/assets/ownership';
import { getOwnership } from '@/lib/view/view';
import { Members } from './members';
import { StaleData } from './stale-data';
import { Timeline } from './timeline';

export const metadata = { title: 'Outage' };

const OFFERED = 200;

export default page('read', async ({ view, actor, params }) => {
  const outage = await reportOutage(view, parseNumericId(params));
  if (String(outage.id) !== params.id) redirect(`/outages/${outage.id}`);
  const { id, title, state, firstAt, recoveredAt, cause, missingLoads, doubt } = outage;
  const canDecide = hasRight(actor, 'decide');
  const incidents = await loadIncidentsById(view, outage.incidentIds);
  const others = canDecide
    ? await loadOpenIncidentsNear(view, outage.lastAt, outage.incidentIds, OFFERED)
    : [];
  // An incident that has failed again since is decided on its own page.
  const memberIds = new Set(outage.members.map((member) => member.id));
  const targets = incidents
    .filter(({ latest, state: own }) => memberIds.has(latest.id) && own !== 'recovered')
    .map(targetOf);
  const owners = describeOwners(outage.pipelineIds.map((pipelineId) => getOwnership(view, pipelineId)));
  const lasted = formatDuration((recoveredAt ?? view.now).getTime() - firstAt.getTime());
  return (
    <>
      <PageHeader
        title={
          <>
            {title} <StateBadge state={state} />
          </>
        }
        description={
          <>
            Began <Time at={firstAt} view={view} /> ·{' '}
            {recoveredAt ? `Lasted ${lasted}` : `Open for ${lasted}`}
            {owners && ` · ${owners}`}
          </>
        }
      >
        <a
          href={`/api/v1/outages/${id}/post-mortem`}
          download
          className={buttonClass({ look: recoveredAt ? 'primary' : 'plain' })}
        >
          Download the post-mortem
        </a>
      </PageHeader>
      {recoveredAt ? (
        <Notice tone={missingLoads || doubt ? 'warning' : 'clean'}>
          It was over on <Time at={recoveredAt} view={view} />. None of its failures is open, and no linked
          data is stale because of it.{' '}
          {missingLoads > 0 &&
            `For ${pluralise(missingLoads, 'failure')}, a later run passed but no rerun loaded what was missed. `}
          {doubt}
        </Notice>
      ) : (
        <Notice tone="warning">
          {outage.progress} {outage.advice}
        </Notice>
      )}
      {canDecide && targets.length > 0 && <IncidentActions targets={targets} />}
      <PlanCard view={view} subject={{ kind: 'outage', id }} canDecide={canDecide} />
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <div className="min-w-0 space-y-4">
          {cause && (
            <>
              <Card title="Error" description={`As ${cause.pipeline} reported it.`}>
                <Code text={cause.message} what="error" />
              </Card>
              <RunbookCard cause={cause} actor={actor} />
            </>
          )}
          <Timeline view={view} events={outage.timeline} />
        </div>
        <StaleData view={view} outage={outage} />
      </div>
      <Members view={view} outage={outage} others={others} canDecide={canDecide} />
    </>
  );
});
