import { ErrorDetail } from '@/components/cause/error-detail';
import { FailedItems } from '@/components/cause/failed-items';
import { AdviceBadge, SafetyBadge, StateBadge } from '@/components/incident-badges';
import { RunLink } from '@/components/names';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { getFirstStep } from '@/lib/features/runbooks/first-step';
import type { SeenCause } from '@/lib/features/runs/causes';
import type { RunReport } from '@/lib/features/run-report/get-run';
import { type FailureStates, findState } from '@/lib/features/triage/failure-states';
import { pluralise } from '@/lib/base/words';
import { nameService } from './run-header';

const SHOWN = 20;

const Labelled = ({ label, children }: { label: string; children: React.ReactNode }) => (
  <div className="rounded-md bg-subtle px-3 py-2 wrap-anywhere">
    <p className="text-xs text-muted">{label}</p>
    {children}
  </div>
);

interface Props {
  report: RunReport;
  standing: FailureStates;
  showsAdvice: boolean;
}

/** The first cause and its runbook, which follows the list, are what someone woken at night needs on a phone's first screen. */
function Cause({
  cause,
  isFirst,
  report,
  standing,
  showsAdvice,
}: Props & { cause: SeenCause; isFirst: boolean }) {
  const { step, summary, path, incidentId, timedOut, evidence, waited } = cause;
  const state = findState(standing, cause.id);
  const [runbook, { advice, safety }] = [cause.runbook ?? cause.starter, report.rerun];
  return (
    <li className="space-y-2 px-4 py-3">
      <div>
        <h2 className="flex flex-wrap items-center gap-x-2 text-base font-semibold wrap-anywhere">
          <Link href={`/incidents/${incidentId}`} className="hover:underline">
            {step}
          </Link>
          {timedOut && <Badge tone="warning">Timed out</Badge>}
          {state !== 'open' && <StateBadge state={state} />}
        </h2>
        {(path.length > 1 || cause.runId !== report.runId) && (
          <p className="text-xs wrap-anywhere text-muted">
            {path.map((part) => part.step).join(' › ')}
            {cause.runId !== report.runId && (
              <>
                , in {cause.pipeline} <RunLink runId={cause.runId} />
                {!waited && ', which was not waited for'}
              </>
            )}
          </p>
        )}
      </div>
      <p className="line-clamp-4 wrap-anywhere">{summary || 'No error message is known.'}</p>
      <FailedItems cause={cause} />
      {runbook && !isFirst && (
        <Labelled label={`Runbook: ${runbook.title}`}>
          <Link href={`/incidents/${incidentId}#runbook`} className="line-clamp-3 hover:underline">
            {getFirstStep(runbook.steps) || 'Open the runbook'}
          </Link>
        </Labelled>
      )}
      {isFirst && showsAdvice && (
        <a href="#rerun" className="flex min-h-6 flex-wrap items-center gap-2 xl:hidden">
          <AdviceBadge advice={advice} />
          {advice !== 'none' && <SafetyBadge safety={safety} />}
          <span className="text-xs link">Why</span>
        </a>
      )}
      {report.verdict === 'swallowed' && (
        <p className="text-[13px] text-muted">
          {nameService(report)} says {report.status}, but {step}{' '}
          {evidence.includes('step-cancelled') ? 'was cancelled' : 'failed'}.
        </p>
      )}
      <div className="flex items-start justify-between gap-3 text-[13px]">
        <ErrorDetail cause={cause} />
        <Link href={`/incidents/${incidentId}`} className="absolute right-4 link">
          Open the incident
        </Link>
      </div>
    </li>
  );
}

const CauseElsewhere = ({ cause: { path } }: { cause: SeenCause }) => (
  <li className="space-y-2 px-4 py-3">
    <h2 className="text-base font-semibold wrap-anywhere">{path.at(-1)?.step}</h2>
    <p>It called a pipeline that failed in a workspace that you cannot see. That team has the incident.</p>
  </li>
);

export const Causes = ({ report, ...shared }: Props) => (
  <Card flush>
    <ul aria-label="Causes" className="relative divide-y">
      {report.causes
        .slice(0, SHOWN)
        .map((cause, i) =>
          cause.isElsewhere ? (
            <CauseElsewhere key={cause.id} cause={cause} />
          ) : (
            <Cause key={cause.id} cause={cause} report={report} isFirst={!i} {...shared} />
          ),
        )}
      {report.causeCount > SHOWN && (
        <li className="px-4 py-3 text-muted">
          And {pluralise(report.causeCount - SHOWN, 'more cause')}: see the activity runs and child runs
          below.
        </li>
      )}
    </ul>
  </Card>
);
