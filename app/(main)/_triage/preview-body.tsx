import type { ReactNode } from 'react';
import type { ShownPreview } from '@/app/_server/preview';
import { runHref } from '@/components/href';
import { StateBadge } from '@/components/incident-badges';
import { AdviceLink } from '@/components/rerun/advice-link';
import { ButtonLink } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Prose } from '@/components/ui/prose';
import { listSome, pluralise } from '@/lib/base/words';

const Part = ({ title, children }: { title: string; children: ReactNode }) => (
  <div className="space-y-1">
    <h3 className="text-xs font-medium text-muted">{title}</h3>
    {children}
  </div>
);

export default function PreviewBody({ path, preview }: { path: string; preview: ShownPreview }) {
  const { error, items, runbook, nextSteps, impact } = preview;
  const [outage, incident] = 'members' in preview ? [preview, null] : [null, preview];
  return (
    <>
      <div className="rounded-md bg-subtle px-3 py-2">
        <p>{error || 'No error message is known.'}</p>
        {items.length > 0 && <p className="text-[13px] text-muted">{listSome(items, 8)}</p>}
      </div>
      {incident?.note && (
        <Part title={`Note from ${incident.note.by}`}>
          <p className="whitespace-pre-wrap">{incident.note.text}</p>
        </Part>
      )}
      {incident?.rerun && (
        <Part title="Advice">
          <AdviceLink runId={incident.runId} {...incident.rerun} />
          <p>{incident.rerun.reasons.join(' ')}</p>
        </Part>
      )}
      {outage?.plan && (
        <Part title="Advice">
          <p>{outage.plan}</p>
          <ButtonLink href={`${path}#plan`}>Open the plan</ButtonLink>
        </Part>
      )}
      {runbook ? (
        <Part title={`Runbook: ${runbook.title}`}>
          <Prose markup={preview.runbookMarkup} />
        </Part>
      ) : nextSteps.length ? (
        <Part title="What to check">
          <ol className="list-decimal space-y-1 pl-5">
            {nextSteps.map((step) => (
              <li key={step}>{step}</li>
            ))}
          </ol>
        </Part>
      ) : (
        <Part title="Runbook">
          <p>No runbook matches this error.</p>
        </Part>
      )}
      <Part title="Impact">
        {impact.map(({ label, text }) => (
          <p key={label}>
            {label !== 'Data' && <b className="font-medium">{label}: </b>}
            {text}
          </p>
        ))}
      </Part>
      {outage && (
        <Part title="Incidents in this outage">
          <ul className="space-y-1">
            {outage.members.map(({ incidentId, pipeline, state }) => (
              <li key={incidentId} className="flex items-center justify-between gap-2">
                <Link href={`/incidents/${incidentId}`} className="hover:underline">
                  {pipeline}
                </Link>
                <StateBadge state={state} />
              </li>
            ))}
          </ul>
          {outage.moreMembers > 0 && <p>And {pluralise(outage.moreMembers, 'more incident')}.</p>}
        </Part>
      )}
      <div className="flex flex-wrap gap-2">
        <ButtonLink href={path}>{outage ? 'Open the outage' : 'Open the incident'}</ButtonLink>
        {incident?.runId && <ButtonLink href={runHref(incident.runId)}>Open the run</ButtonLink>}
      </div>
    </>
  );
}
