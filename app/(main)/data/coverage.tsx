import { LinkButton } from '@/components/assets/link-button';
import { pipelineHref } from '@/components/href';
import { StepName } from '@/components/names';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { formatCount, listSome, pluralise } from '@/lib/base/words';
import { COVERAGE_DAYS, type Coverage } from '@/lib/features/assets/coverage';

const SHOWN = 10;

export const CoverageNotice = ({
  steps,
  linked,
  rankingHref,
}: Pick<Coverage, 'steps' | 'linked'> & { rankingHref: string | null }) =>
  steps > 0 && (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-[13px]">
      <span aria-hidden className="h-1.5 w-24 overflow-hidden rounded-full bg-line">
        <span className="block h-full bg-accent" style={{ width: `${(100 * linked) / steps}%` }} />
      </span>
      <p className="min-w-0 flex-1 basis-64">
        <b className="font-medium">
          {formatCount(linked)} of {pluralise(steps, 'working activity', 'working activities')}{' '}
          {linked === 1 ? 'is' : 'are'} linked to data.
        </b>{' '}
        {linked < steps && (
          <>
            Data that the other activities write is not shown here, and may be stale.{' '}
            {rankingHref && (
              <Link href={rankingHref} className="link">
                See what to link next
              </Link>
            )}
          </>
        )}
      </p>
    </div>
  );

function explainRank({
  failedRuns,
  runs,
  ownership: { tier, reports },
}: Coverage['unlinked'][number]): string {
  return [
    tier && `Tier ${tier}.`,
    failedRuns > 0
      ? `Failed in ${formatCount(failedRuns)} of ${pluralise(runs, 'run')}.`
      : runs > 0 && `Ran ${pluralise(runs, 'time')}.`,
    reports.length > 0 && `Its pipeline feeds ${listSome(reports, 2)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export const WorthLinking = ({
  coverage: { unlinked },
  canDecide,
}: {
  coverage: Coverage;
  canDecide: boolean;
}) =>
  unlinked.length > 0 && (
    <Card
      flush
      title="Worth linking next"
      description={`Failpath cannot tell what these write. They are ranked by tier, and then by their failures in the last ${COVERAGE_DAYS} days.`}
    >
      <ol className="divide-y">
        {unlinked.slice(0, SHOWN).map((one) => (
          <li key={one.pipelineId + one.step} className="flex items-center gap-3 px-4 py-2">
            <div className="grid min-w-0 flex-1 items-center gap-x-4 md:grid-cols-2">
              <StepName
                {...one}
                step={one.step || one.pipeline}
                href={`${pipelineHref(one.pipelineId)}#data`}
              />
              <p className="text-[13px] wrap-anywhere">{explainRank(one)}</p>
            </div>
            {canDecide && <LinkButton {...one} />}
          </li>
        ))}
      </ol>
      {unlinked.length > SHOWN && (
        <p className="border-t px-4 py-2 text-xs text-muted">
          {SHOWN} of {formatCount(unlinked.length)}. Each pipeline’s page lists all of its own.
        </p>
      )}
    </Card>
  );
