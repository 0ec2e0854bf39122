import { CircleAlert, History, Info, TriangleAlert } from 'lucide-react';
import type { EstateFinding } from '@/lib/features/lint/list-findings';
import { loadRunsBehindFindings } from '@/lib/features/lint/history';
import { HISTORY_DAYS } from '@/lib/rules/lint/history-words';
import { RULES, isFault } from '@/lib/rules/lint/rules';
import { pluralise } from '@/lib/base/words';
import { href, pipelineHref } from '../href';
import { Badge } from '../ui/badge';
import { Link } from '../ui/link';
import { Decision } from './decision';
import { FixButton } from './fix-button';

export const SEVERITY_LOOKS = {
  error: { label: 'Error', tone: 'failed', icon: CircleAlert },
  warning: { label: 'Warning', tone: 'warning', icon: TriangleAlert },
  note: { label: 'Note', tone: 'muted', icon: Info },
} as const;

function Happened({ finding }: { finding: EstateFinding }) {
  const { pipelineId, happened, times, runs } = finding;
  if (happened)
    return (
      <Link
        href={href('/runs', { pipeline: pipelineId, ...loadRunsBehindFindings(finding) })}
        className="inline-flex items-center gap-1 font-medium text-failed hover:underline"
      >
        <History aria-hidden className="size-3.5" /> {happened} in {HISTORY_DAYS} days
      </Link>
    );
  if (!runs) return <span>No checked run in {HISTORY_DAYS} days</span>;
  return times === 0 && <span>Not seen in {pluralise(runs, 'run')}</span>;
}

interface Props {
  findings: EstateFinding[];
  canAccept: boolean;
  withPipeline?: boolean;
}

export const FindingList = ({ findings, canAccept, withPipeline }: Props) => (
  <ul aria-label="Findings">
    {findings.map((finding) => {
      const {
        id,
        rule,
        severity,
        step,
        message,
        fix,
        accepted,
        acceptedBy,
        pipelineId,
        pipeline,
        workspace,
      } = finding;
      const { label, ...look } = SEVERITY_LOOKS[severity];
      return (
        <li key={id} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3 not-first:border-t">
          <div className="min-w-0 flex-1 basis-96 space-y-1 wrap-anywhere">
            <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
              <Badge {...look}>{label}</Badge>
              <span className="font-medium">{RULES[rule].title}</span>
              {withPipeline && (
                <span className="text-[13px] text-muted">
                  <Link href={`${pipelineHref(pipelineId)}#what-if`} className="link">
                    {pipeline}
                  </Link>{' '}
                  · {workspace}
                </span>
              )}
            </div>
            <p>
              {message} {!accepted && !fix && <span className="text-muted">{RULES[rule].advice}</span>}
            </p>
            {accepted && (
              <p className="text-[13px]">
                <span className="text-muted">
                  Accepted {acceptedBy ? `by ${acceptedBy}` : 'in the definition'}:
                </span>{' '}
                {accepted}
              </p>
            )}
            <div className="flex flex-wrap items-center gap-x-3 text-xs text-muted">
              <Happened finding={finding} />
              <code>{rule}</code>
            </div>
          </div>
          <div className="flex gap-2 empty:hidden">
            {fix && <FixButton step={step} fix={fix} />}
            {canAccept && !isFault(rule) && (
              <Decision {...{ pipelineId, rule, step, accepted, acceptedBy, message }} also={finding.also} />
            )}
          </div>
        </li>
      );
    })}
  </ul>
);
