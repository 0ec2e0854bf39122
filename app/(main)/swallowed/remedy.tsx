import { EVIDENCE } from '@/components/cause/evidence';
import { FixButton } from '@/components/lint/fix-button';
import type { Evidence } from '@/lib/rules/diagnosis/types';
import type { FailingStepRow as Row } from '@/lib/features/reports/failing-steps';
import type { Finding } from '@/lib/rules/lint/types';

function remedyFor(evidence: Evidence[]): string {
  if (evidence.includes('exit-value'))
    return 'Raise an exception in the notebook, or test its exit value and end with a Fail activity.';
  if (evidence.every((kind) => kind === 'logged'))
    return 'Once it has logged the failure, raise it again or end with a Fail activity.';
  return 'End its failure path with a Fail activity that carries the message.';
}

/** `findings` are those of the pipeline's newest definition, which may offer a fix. */
export function Remedy({ row, findings = [] }: { row: Row; findings?: Finding[] }) {
  const fix = findings.find(({ rule, step }) => rule === 'swallows-failure' && step === row.step)?.fix;
  const evidence = [...new Set(row.errors.flatMap((error) => error.evidence))];
  return (
    <div className="space-y-1 text-[13px]">
      <p className="text-muted">{evidence.map((kind) => EVIDENCE[kind]).join('. ')}.</p>
      {!row.accepted && <p>{remedyFor(evidence)}</p>}
      {!row.accepted && fix && <FixButton step={row.step} fix={fix} />}
    </div>
  );
}
