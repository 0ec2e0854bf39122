import { sortBy } from 'es-toolkit';
import { AssetLink, AssetStateBadge } from '@/components/assets/looks';
import { href } from '@/components/href';
import { PipelineLink } from '@/components/names';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { indexBy } from '@/lib/base/collections';
import { formatCount } from '@/lib/base/words';
import type { AssetReport } from '@/lib/features/assets/get-asset';
import type { AssetGraph } from '@/lib/features/assets/graph';
import type { Direction } from '@/lib/features/assets/lineage';
import type { View } from '@/lib/view/view';
import { LineagePicture } from './lineage-picture';

const SIDES = {
  upstream: { title: 'Upstream', verb: 'Feeds', none: 'Its inputs are not known.' },
  downstream: {
    title: 'Downstream',
    verb: 'Made from',
    none: 'No linked pipeline or report reads it. Others may.',
  },
};

/** Of the steps that make one link. */
const STEPS_SHOWN = 3;

const Evidence = ({ view, evidence }: { view: View; evidence: AssetGraph['edges'][number]['evidence'] }) =>
  evidence.slice(0, STEPS_SHOWN).map(({ step, grounds, lastAt, ...named }) => (
    <span key={named.pipelineId + step}>
      {' '}
      {(named.pipelineId || step) && (
        <>
          Through {step}
          {step && named.pipelineId && ' in '}
          {named.pipelineId && <PipelineLink {...named} />}
          {lastAt && (
            <>
              , last on <Time at={lastAt} view={view} />
            </>
          )}
          .{' '}
        </>
      )}
      {grounds.map((ground) => `${ground}.`).join(' ')}
    </span>
  ));

function Side({ view, asset: { id, graph }, side }: { view: View; asset: AssetReport; side: Direction }) {
  const [{ title, verb, none }, { total, hidden, goesElsewhere }] = [SIDES[side], graph[side]];
  const [own, other] = side === 'upstream' ? (['fromId', 'toId'] as const) : (['toId', 'fromId'] as const);
  const byId = indexBy(graph.nodes, (node) => node.id);
  const nodes = sortBy(
    graph.nodes.filter(({ level }) => (side === 'upstream' ? level < 0 : level > 0)),
    [({ level }) => Math.abs(level)],
  );
  return (
    <section aria-label={title} className="min-w-0 space-y-2 p-4">
      <h3 className="font-semibold">{title}</h3>
      {!nodes.length && !goesElsewhere && <p className="text-muted">{none}</p>}
      <ul className="space-y-2">
        {nodes.map((node) => (
          <li key={node.id}>
            <div className="flex items-center justify-between gap-2 font-medium">
              <AssetLink {...node} /> <AssetStateBadge state={node.state} />
            </div>
            {graph.edges
              .filter((edge) => edge[own] === node.id)
              .map((edge) => (
                <p key={edge[other]} className="pl-4.5 text-xs wrap-anywhere text-muted">
                  {verb} {byId.get(edge[other])?.name}.<Evidence view={view} evidence={edge.evidence} />
                </p>
              ))}
          </li>
        ))}
      </ul>
      {goesElsewhere && <p className="text-muted">Some data {side} is in a workspace that you cannot see.</p>}
      {hidden > 0 && (
        <p className="text-[13px]">
          The nearest and worst are shown.{' '}
          <Link href={href('/data', { [side]: id })} className="link">
            See all {formatCount(total)} {side}
          </Link>
        </p>
      )}
    </section>
  );
}

export const Lineage = ({ view, asset }: { view: View; asset: AssetReport }) => (
  <Card flush title="Upstream and downstream" description="Only what is linked is shown.">
    {asset.graph.nodes.length > 1 && <LineagePicture graph={asset.graph} />}
    <div className="grid max-md:divide-y md:grid-cols-2 md:divide-x md:not-first:border-t">
      <Side view={view} asset={asset} side="upstream" />
      <Side view={view} asset={asset} side="downstream" />
    </div>
  </Card>
);
