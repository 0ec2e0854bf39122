import { BookOpen, Eye, Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import { targetOf } from '@/components/decisions/target';
import { KindBadge, StateBadge } from '@/components/incident-badges';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { DAY } from '@/lib/base/days';
import { formatTime } from '@/lib/base/times';
import { describeFailedItems, formatDuration, pluralise } from '@/lib/base/words';
import { describeReachSize } from '@/lib/features/assets/reach-words';
import type { QueuedIncident } from '@/lib/features/incidents/queue';
import { type Brief, MOST_COUNTED } from '@/lib/features/outages/briefs';
import { type OutageSummary, summariseOutages } from '@/lib/features/outages/summarise';
import type { Entry } from '@/lib/features/triage/entries';
import { describeOwners } from '@/lib/rules/assets/ownership';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import { type View, getOwnership } from '@/lib/view/view';
import type { QueueItem } from './queue';

interface RowProps {
  entry: Entry;
  title: ReactNode;
  age: ReactNode;
  badges: ReactNode;
  owner: string | null;
  children: ReactNode;
}

function Row({
  entry: { path, ownership, reachSize, incidents },
  title,
  age,
  badges,
  owner,
  children,
}: RowProps) {
  const [first] = incidents;
  const assignee = incidents.every((one) => one.assignee === first?.assignee) && first?.assignee;
  const facts = [describeReachSize(reachSize), assignee ? `Assigned to ${assignee}` : owner];
  return (
    <div className="min-w-0 flex-1 space-y-1">
      <div className="flex items-baseline justify-between gap-3">
        {/* With no pane to show it in, the whole row opens its page. */}
        <Link
          href={path}
          className="wrap-anywhere hover:underline max-lg:after:absolute max-lg:after:inset-0"
        >
          {title}
        </Link>
        <span className="shrink-0 text-xs text-muted">{age}</span>
      </div>
      {children}
      <div className="flex flex-wrap items-center gap-x-1.5 gap-y-1 text-xs text-muted">
        {badges}
        {ownership.tier === 1 && <Badge>Tier 1</Badge>}
        {ownership.environment && ownership.environment !== 'production' && (
          <Badge>{ownership.environment}</Badge>
        )}
        {first && incidents.every((one) => one.acknowledgedBy) && (
          <Badge icon={Eye} title={`By ${first.acknowledgedBy}`}>
            Acknowledged
          </Badge>
        )}
        <span className="wrap-anywhere">{facts.filter(Boolean).join(' · ')}</span>
      </div>
    </div>
  );
}

const formatMoment = ({ settings, now }: View, at: Date) => formatTime(at, settings.timeZone, now);

function describeIncident(view: View, entry: Entry, incident: QueuedIncident) {
  const { kind, state, step, pipeline, workspace, occurrences, firstAt, lastAt, latest, ownership } =
    incident;
  const items = describeFailedItems(latest);
  const isNew = state === 'open' && view.now.getTime() - firstAt.getTime() < DAY;
  const own = step === NO_STEP ? '' : ` › ${step}`;
  const times = occurrences > 1 ? `${pluralise(occurrences, 'time')} since ` : '';
  return {
    title: pipeline + own,
    about: [workspace, times + formatMoment(view, firstAt), describeOwners([ownership])],
    row: (
      <Row
        entry={entry}
        title={
          <>
            <b className="font-semibold">{pipeline}</b>
            {own}
          </>
        }
        age={<Time at={lastAt} view={view} ago />}
        owner={describeOwners([ownership])}
        badges={
          <>
            {state === 'open' ? <KindBadge kind={kind} /> : <StateBadge state={state} />}
            {incident.regressed ? (
              <Badge tone="failed">Regressed</Badge>
            ) : (
              isNew && <Badge tone="accent">New</Badge>
            )}
          </>
        }
      >
        <p className="line-clamp-2 text-[13px] wrap-anywhere text-muted sm:line-clamp-1 sm:break-all">
          {items && `${items}: `}
          {latest.summary}
        </p>
      </Row>
    ),
  };
}

function describeOutage(view: View, entry: Entry & { outage: Brief }, summary?: OutageSummary) {
  const { outage, earlier } = entry;
  const oldest = earlier.at(-1);
  const { title, state, firstAt, recoveredAt, missingLoads: missing } = outage;
  const { cause, progress, advice } = summary ?? {};
  const runbook = cause?.runbook ?? cause?.starter;
  const lasted = formatDuration((recoveredAt ?? view.now).getTime() - firstAt.getTime());
  const owner = describeOwners(outage.pipelineIds.map((id) => getOwnership(view, id)));
  return {
    title,
    about: [`Began ${formatMoment(view, firstAt)}`, owner],
    row: (
      <Row
        entry={entry}
        title={<b className="font-semibold">{title}</b>}
        age={`${state === 'open' ? 'Open for' : 'Lasted'} ${lasted}`}
        owner={owner}
        badges={
          <>
            <Badge tone={state === 'open' ? 'failed' : 'muted'} icon={Siren}>
              Outage
            </Badge>
            {state !== 'open' && <StateBadge state={state} />}
            {missing > 0 && (
              <Badge tone="warning">
                {missing > MOST_COUNTED
                  ? `${MOST_COUNTED}+ missing loads`
                  : pluralise(missing, 'missing load')}
              </Badge>
            )}
          </>
        }
      >
        {state === 'open' && (
          <>
            <p className="text-[13px]">
              {!entry.incidents.length && progress} {advice}
            </p>
            {oldest && (
              <p className="text-[13px]">
                It has happened before, and{' '}
                <Link href={`/outages/${oldest.id}`} className="relative link">
                  {earlier.length > 1
                    ? `${earlier.length} earlier outages are`
                    : `the outage of ${formatMoment(view, oldest.firstAt)} is`}{' '}
                  still open
                </Link>
                .
              </p>
            )}
            <p className="flex items-center gap-1 text-xs text-muted">
              <BookOpen aria-hidden className="size-3 shrink-0" />
              <span className="truncate">{runbook ? `Runbook: ${runbook.title}` : 'No runbook'}</span>
            </p>
          </>
        )}
      </Row>
    ),
  };
}

export async function makeQueueItems(view: View, entries: Entry[], isClosed: boolean): Promise<QueueItem[]> {
  const summaries = await summariseOutages(
    view,
    entries.flatMap(({ outage }) => (outage?.state === 'open' ? outage : [])),
  );
  return entries.map((entry) => {
    const { about, ...described } = entry.outage
      ? describeOutage(view, entry, summaries.get(entry.outage.id))
      : describeIncident(view, entry, entry.incidents[0]);
    return {
      ...described,
      about: about.filter(Boolean).join(' · '),
      path: entry.path,
      targets: entry.incidents.map(targetOf),
      isClosed,
    };
  });
}
