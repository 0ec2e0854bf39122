import { CircleCheck, CirclePause, CircleX, Clock, History, RefreshCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiButton } from '@/components/ui/api-button';
import { Badge, type BadgeLook } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DialogButton } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { type Actor, hasRight } from '@/lib/auth/rights';
import { findSourceKind } from '@/lib/intake/sources/kinds';
import type { SourceState, SourceStatus } from '@/lib/intake/sources/status';
import type { View } from '@/lib/view/view';
import { formatCount } from '@/lib/base/words';
import { StoredChecks } from './checks';

interface Props {
  source: SourceStatus;
  view: View;
  actor: Actor;
}

const STATES: Record<SourceState, BadgeLook & { children: string }> = {
  current: { children: 'Current', tone: 'clean', icon: CircleCheck },
  new: { children: 'First sync', tone: 'accent', icon: Clock },
  filling: { children: 'Reading history', tone: 'accent', icon: History },
  failing: { children: 'Failing', tone: 'failed', icon: CircleX },
  stale: { children: 'Stale', tone: 'warning', icon: TriangleAlert },
  paused: { children: 'Paused', tone: 'muted', icon: CirclePause },
};

/** A worker that is running takes a due source within seconds. */
const LATE_MS = 120_000;

const Figure = ({ label, children }: { label: string; children: ReactNode }) => (
  <div>
    <dt className="text-xs text-muted">{label}</dt>
    <dd>{children}</dd>
  </div>
);

/** Fabric workspaces that were ticked are stored by ID, which outlasts a change of name. */
const describeTarget = ({ target, workspaces }: SourceStatus) =>
  target.replace(/[\da-f-]{36}/g, (id) => workspaces.find((one) => one.id === id)?.name ?? id);

function nextSync({ syncing, nextSyncAt }: SourceStatus, view: View) {
  if (syncing) return 'Syncing now';
  if (!nextSyncAt) return 'Paused';
  const ms = nextSyncAt.getTime() - view.now.getTime();
  if (ms > 60_000) return <Time at={nextSyncAt} view={view} ago />;
  return ms > 0 ? 'Within a minute' : 'Due now';
}

const Actions = ({ source: { id, name, state, inConfigFile }, actor }: Omit<Props, 'view'>) => (
  <>
    {hasRight(actor, 'import') && state !== 'paused' && (
      <ApiButton url={`/api/v1/sources/${id}/sync`}>
        <RefreshCw aria-hidden /> Sync now
      </ApiButton>
    )}
    {hasRight(actor, 'administer') && (
      <DialogButton wide label="Test connection" title={`Test ${name}`}>
        <StoredChecks sourceId={id} />
      </DialogButton>
    )}
    {hasRight(actor, 'administer') && !inConfigFile && <ButtonLink href={`/sources/${id}`}>Edit</ButtonLink>}
  </>
);

export function SourceCard({ source, view, actor }: Props) {
  const { name, kind, state, progress, error, notes, rejected, rejectedCount, nextSyncAt } = source;
  const isLate = !source.syncing && nextSyncAt && view.now.getTime() - nextSyncAt.getTime() > LATE_MS;
  return (
    <Card
      title={name}
      description={
        <span className="line-clamp-3 wrap-anywhere">
          {findSourceKind(kind).label} · {describeTarget(source)}
          {source.inConfigFile && ' · set in the config file'}
        </span>
      }
      actions={<Actions source={source} actor={actor} />}
    >
      <dl className="grid grid-cols-2 gap-x-4 gap-y-3 md:grid-cols-3 xl:grid-cols-6">
        <Figure label="State">
          <Badge {...STATES[state]} />
        </Figure>
        <Figure label="Last good sync">
          {source.lastGoodAt ? <Time at={source.lastGoodAt} view={view} ago /> : 'Never'}
        </Figure>
        <Figure label="Next sync">{nextSync(source, view)}</Figure>
        <Figure label="Newest record">
          {source.newestAt ? <Time at={source.newestAt} view={view} ago /> : 'None yet'}
        </Figure>
        {findSourceKind(kind).supplies === 'runs' && (
          <Figure label="Runs left unchecked">{formatCount(source.uncheckedRuns)}</Figure>
        )}
        <Figure label="Rejected records">{formatCount(rejectedCount)}</Figure>
      </dl>
      {progress && (
        <label className="grid gap-1 text-[13px] text-muted">
          Read {formatCount(progress.done)} of {formatCount(progress.total)} {progress.unit} so far
          <progress value={progress.done} max={progress.total} className="h-2 w-full accent-accent" />
        </label>
      )}
      {isLate && (
        <Notice tone="warning">
          The sync that was due <Time at={nextSyncAt} view={view} ago /> has not started. Check that
          Failpath’s worker is running.
        </Notice>
      )}
      {error && (
        <Notice tone="failed">
          <b className="font-semibold">
            The last sync failed, <Time at={source.lastTryAt} view={view} ago />.
          </b>
          <p className="whitespace-pre-line">{error}</p>
        </Notice>
      )}
      {notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {rejected.length > 0 && (
        <details>
          <summary className="cursor-pointer text-[13px] font-medium">
            {rejected.length < rejectedCount
              ? `The latest ${rejected.length} rejected records`
              : 'Why records were rejected'}
          </summary>
          <ul className="mt-2 max-h-72 space-y-1 overflow-y-auto text-[13px] wrap-anywhere" tabIndex={0}>
            {rejected.map(({ place, reason }) => (
              <li key={place}>
                {place}: <span className="text-muted">{reason}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </Card>
  );
}
