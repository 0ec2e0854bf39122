import { pipelineHref, runHref } from './href';
import { Link } from './ui/link';

interface Named {
  pipelineId: string;
  pipeline: string;
  workspace: string;
}

export const PipelineLink = ({ pipelineId, pipeline }: Omit<Named, 'workspace'>) => (
  <Link href={pipelineHref(pipelineId)} className="wrap-anywhere hover:underline">
    {pipeline}
  </Link>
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
