import { href } from '@/components/href';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { VERDICT_LOOKS, colourOf } from '@/components/verdict';
import type { RunSummary } from '@/lib/runs/judged-runs';
import type { View } from '@/lib/view';

// A failure stands taller and a swallowed one is hollow, so that colour is not the only sign.
const SHAPES: Record<string, string> = {
  failed: 'h-5',
  swallowed: 'h-5 bg-transparent!',
  clean: 'h-2 opacity-60',
};

export function RecentRuns({
  view,
  pipelineId,
  recent,
}: {
  view: View;
  pipelineId: string;
  recent: RunSummary[];
}) {
  const last = recent.at(-1);
  if (!last) return <span className="text-xs text-muted">No runs seen</span>;
  return (
    <Link href={href('/runs', { pipeline: pipelineId })} className="flex items-end gap-2 text-xs text-muted">
      <span
        role="img"
        aria-label={`Oldest first: ${recent.map(({ verdict }) => verdict).join(', ')}`}
        className="flex h-6 w-32 items-end justify-end gap-0.5"
      >
        {recent.map(({ runId, verdict }) => (
          <span
            key={runId}
            title={VERDICT_LOOKS[verdict].label}
            className={`w-[7px] rounded-xs border-2 border-current bg-current ${SHAPES[verdict] ?? 'h-3.5'}`}
            style={{ color: colourOf(VERDICT_LOOKS[verdict].tone) }}
          />
        ))}
      </span>
      <Time at={last.startedAt} view={view} ago />
    </Link>
  );
}
