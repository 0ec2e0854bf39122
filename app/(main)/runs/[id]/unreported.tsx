import { KindBadge, StateBadge } from '@/components/incident-badges';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { NO_STEP } from '@/lib/diagnosis/types';
import type { RunReport } from '@/lib/runs/get-run';

export const Unreported = ({ report }: { report: RunReport }) =>
  report.unreported.map(({ incidentId, kind, step, message, state }) => (
    <Notice key={incidentId} tone={state === 'open' ? 'warning' : 'info'}>
      <span className="mr-2 inline-flex gap-1 align-middle">
        <KindBadge kind={kind} />
        {state !== 'open' && <StateBadge state={state} />}
      </span>
      {step !== NO_STEP && <b className="font-medium">{step}: </b>}
      {message}{' '}
      <Link className="link" href={`/incidents/${incidentId}`}>
        Open the incident
      </Link>
    </Notice>
  ));
