import { groupInto } from '@/lib/base/collections';
import { listNames } from '@/lib/rules/definitions/wording';
import { isCounted } from '@/lib/rules/lint/baseline';
import type { LintReport } from '@/lib/rules/lint/lint-sources';
import { RULES, RULE_NAMES, SEVERITIES } from '@/lib/rules/lint/rules';
import { pluralise } from '@/lib/base/words';
import { type Line, table } from './output';

export interface Fixed {
  file: string;
  pipeline: string;
  step: string;
  summary: string;
  stops: string[];
}

/** It holds nothing from a definition. */
export function summariseLint({ pipelines }: LintReport): string {
  const all = pipelines.flatMap(({ findings }) => findings);
  const counted = all.filter(isCounted);
  const accepted = pipelines.flatMap((pipeline) => pipeline.accepted).length;
  const totals = [
    ...SEVERITIES.map((severity) =>
      pluralise(counted.filter((one) => one.severity === severity).length, severity),
    ),
    accepted && `${accepted} accepted`,
    all.length > counted.length && `and ${all.length - counted.length} more in the baseline`,
  ];
  return `${pluralise(pipelines.length, 'pipeline')}: ${totals.filter(Boolean).join(', ')}.`;
}

export function describeLint(report: LintReport & { fixed: Fixed[] }, withNotes: boolean): Line[] {
  const { pipelines, unreadable, skipped, fixed, historyError } = report;
  const all = pipelines.flatMap(({ findings }) => findings.filter(isCounted));
  const byRule = groupInto(all, ({ rule }) => rule);
  const fixable = all.filter(({ fix }) => fix).length;
  return [
    ...fixed.map(
      ({ file, summary, stops }) =>
        `Fixed ${file}: ${summary}${stops.length ? ` That failure now also stops ${listNames(stops)}.` : ''}`,
    ),
    fixed.length && '',
    ...pipelines.flatMap(({ name, file, findings }) => {
      const shown = findings.filter(isCounted).filter(({ severity }) => withNotes || severity !== 'note');
      const rows = shown.flatMap(({ line, severity, message, rule, history }) => [
        [`  ${line}`, severity, `${message} [${rule}]`],
        ...(history ? [['', '', history.text]] : []),
      ]);
      return rows.length ? [`${name} (${file})`, ...table(rows), ''] : [];
    }),
    ...table(
      RULE_NAMES.flatMap((rule) =>
        byRule.has(rule) ? [[String(byRule.get(rule)?.length), rule, RULES[rule].advice]] : [],
      ),
    ),
    all.length && '',
    ...unreadable.map(({ file, reason }) => `Not checked: ${file}: ${reason}`),
    skipped.length && `Skipped ${pluralise(skipped.length, 'file')} with no pipeline: ${listNames(skipped)}.`,
    historyError,
    summariseLint(report),
    !withNotes && all.some(({ severity }) => severity === 'note') && 'Add --notes to list the notes.',
    fixable && `--fix can correct ${pluralise(fixable, 'finding')}.`,
  ];
}
