import { FailureHeader } from '@/components/decisions/failure-header';
import { PipelineLink, RunLink } from '@/components/names';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { VerdictBadge } from '@/components/verdict';
import type { RunReport } from '@/lib/features/run-report/get-run';
import type { RunContext } from '@/lib/features/run-report/run-detail';
import type { FailureStates } from '@/lib/features/triage/failure-states';
import type { View } from '@/lib/view/view';
import { formatDuration, pluralise } from '@/lib/base/words';

const SERVICES: Record<string, string> = { fabric: 'Fabric', adf: 'Data Factory', synapse: 'Synapse' };

export const nameService = ({ service }: RunReport) => SERVICES[service ?? ''] ?? 'The service';

/** Says so when a decision here reaches beyond this run. */
function Extent({
  view,
  incidents: [first, ...more],
}: {
  view: View;
  incidents: FailureStates['incidents'];
}) {
  if (!first || (!more.length && first.occurrences < 2)) return null;
  return (
    <p className="text-xs text-muted">
      {more.length ? (
        `A decision applies to all ${more.length + 1} incidents of this run.`
      ) : (
        <>
          A decision applies to the whole incident: {pluralise(first.occurrences, 'failure')}, the last{' '}
          <Time at={first.lastAt} view={view} ago />.
        </>
      )}
    </p>
  );
}

export function RunHeader({
  view,
  report,
  context: { trigger, parent },
  standing,
  canDecide,
}: {
  view: View;
  report: RunReport;
  context: RunContext;
  standing: FailureStates;
  canDecide: boolean;
}) {
  const { runId, verdict, status, workspace, startedAt, durationMs } = report;
  // An incident that has moved on since this run is decided on its own page.
  const incidents = standing.incidents.filter(({ id, state, latest }) =>
    standing.failures.some((one) => one.id === latest.id || (one.incidentId === id && one.state === state)),
  );
  return (
    <>
      <FailureHeader
        {...{ view, incidents, canDecide }}
        pipelineId={report.pipelineId}
        outages={standing.outages}
        title={
          <>
            <PipelineLink {...report} /> <VerdictBadge verdict={verdict} />
          </>
        }
        facts={
          <>
            <span>
              {status ? (
                <>
                  {nameService(report)} says <b className="font-medium text-ink">{status}</b>
                </>
              ) : (
                'The run itself has not been seen'
              )}
            </span>
            <span>
              <Time at={startedAt} view={view} />
              {durationMs !== null && `, took ${formatDuration(durationMs)}`}
            </span>
            <span className="max-sm:hidden">{workspace}</span>
            <span className="empty:hidden max-sm:hidden">
              {parent ? (
                <>
                  Called by {parent.pipeline} <RunLink runId={parent.runId} />
                </>
              ) : (
                trigger
              )}
            </span>
            <span className="flex items-center font-mono text-xs wrap-anywhere">
              {runId} <CopyButton text={runId} what="run id" iconOnly className="h-6!" />
            </span>
          </>
        }
      >
        {report.causeCount > report.causes.length ? (
          <p className="text-xs text-muted">
            This run has {pluralise(report.causeCount, 'cause')}. The state and the decisions here are those
            of {pluralise(incidents.length, 'incident')} only. Triage lists the others.
          </p>
        ) : (
          canDecide && <Extent view={view} incidents={incidents} />
        )}
      </FailureHeader>
      {report.partOfStep && parent && (
        <Notice>
          The activity {report.partOfStep} of {parent.pipeline} started this job, so it is counted once, as
          part of run <RunLink runId={parent.runId} />.
        </Notice>
      )}
      {report.caveats.map((caveat) => (
        <Notice key={caveat}>{caveat}</Notice>
      ))}
    </>
  );
}
