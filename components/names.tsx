import { ELSEWHERE } from '@/lib/base/elsewhere';
import { ITEM_KIND_WORDS, type ItemKind } from '@/lib/rules/facts/item-kinds';
import { pipelineHref, runHref } from './href';
import { Badge } from './ui/badge';
import { Link } from './ui/link';

interface Named {
  pipelineId: string;
  pipeline: string;
  workspace: string;
  itemKind?: ItemKind;
}

/** Follows the name of anything that is not a pipeline. */
export const KindBadge = ({ itemKind = 'pipeline' }: Pick<Named, 'itemKind'>) =>
  itemKind !== 'pipeline' && (
    <>
      {' '}
      <Badge>{ITEM_KIND_WORDS[itemKind].label}</Badge>
    </>
  );

export const PipelineLink = ({ pipelineId, pipeline, itemKind }: Omit<Named, 'workspace'>) =>
  pipeline === ELSEWHERE.pipeline ? (
    pipeline
  ) : (
    <>
      <Link href={pipelineHref(pipelineId)} className="wrap-anywhere hover:underline">
        {pipeline}
      </Link>
      <KindBadge itemKind={itemKind} />
    </>
  );

/** A table cell that names an activity, with its pipeline and workspace beneath. */
export const StepName = ({ step, href, ...named }: Named & { step: string; href: string }) => (
  <div className="min-w-32">
    <Link href={href} className="font-medium wrap-anywhere hover:underline">
      {step}
    </Link>
    <div className="text-xs text-muted">
      <PipelineLink {...named} /> · {named.workspace}
    </div>
  </div>
);

export const RunLink = ({ runId }: { runId: string }) => (
  <Link href={runHref(runId)} title={runId} className="font-mono text-xs whitespace-nowrap link">
    {runId.length > 13 ? runId.slice(0, 8) : runId}
  </Link>
);
