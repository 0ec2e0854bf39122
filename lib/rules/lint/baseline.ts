import { z } from 'zod';
import { groupInto } from '@/lib/base/collections';
import type { LintReport } from './lint-sources';
import { SEVERITIES, isAtLeast } from './rules';

/** What an earlier `failpath lint --json` printed. Its rules may be those of another version. */
export const Baseline = z.object({
  pipelines: z.array(
    z.object({
      name: z.string(),
      file: z.string(),
      findings: z.array(
        z.object({
          rule: z.string(),
          step: z.string(),
          severity: z.enum(SEVERITIES),
          about: z.array(z.string()).default([]),
          stakes: z.array(z.string()).default([]),
        }),
      ),
    }),
  ),
});

/**
 * Marks each finding as new, unless the baseline has it as bad or worse, about all the same steps and with the same at stake.
 * Lines and wording may differ.
 * The file counts, because two factories in one repository often have pipelines of one name.
 */
export function markNewFindings(
  report: LintReport,
  baseline: z.output<typeof Baseline>,
  normalisePath: (file: string) => string,
): LintReport {
  const keyOf = ({ file, name }: { file: string; name: string }) =>
    JSON.stringify([normalisePath(file), name]);
  const earlier = groupInto(baseline.pipelines, keyOf);
  const pipelines = report.pipelines.map((pipeline) => {
    const unmatched = new Set(earlier.get(keyOf(pipeline))?.flatMap(({ findings }) => findings));
    const findings = pipeline.findings.map((finding) => {
      const known = [...unmatched].find(
        ({ rule, step, severity, about, stakes }) =>
          rule === finding.rule &&
          step === finding.step &&
          isAtLeast(severity, finding.severity) &&
          finding.about.every((name) => about.includes(name)) &&
          finding.stakes.every((one) => stakes.includes(one)),
      );
      if (known) unmatched.delete(known);
      return { ...finding, isNew: !known };
    });
    return { ...pipeline, findings };
  });
  return { ...report, pipelines };
}

/** Without a baseline, every finding counts. */
export const isCounted = ({ isNew }: { isNew?: boolean }) => isNew !== false;
