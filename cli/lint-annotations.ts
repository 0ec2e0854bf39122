// A build agent obeys commands that it finds in a step's output, so nothing from a definition may reach it unescaped.
import { isCounted } from '@/lib/rules/lint/baseline';
import type { LintReport } from '@/lib/rules/lint/lint-sources';
import { RULES, type Severity } from '@/lib/rules/lint/rules';
import { stripControlCharacters } from './output';

interface Annotation {
  severity: Severity;
  text: string;
  file?: string;
  line?: number;
  rule?: string;
}

/** Azure's agent finds `##vso[` anywhere in a line. GitHub's finds `##[` anywhere, and `::` at the start. */
export const defuseCommands = (text: string) =>
  stripControlCharacters(text)
    .replace(/#(?=#(vso)?\[)/gi, '# ')
    .replace(/^(\s*:)(?=:)/gm, '$1 ');

const escapeWith = (percent: string, special: RegExp) => (value: string | number) =>
  defuseCommands(String(value)).replace(special, (found) =>
    found === '%' ? percent : encodeURIComponent(found),
  );

const listProperties = (
  properties: Record<string, string | number | undefined>,
  special: RegExp,
  percent: string,
) =>
  Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escapeWith(percent, special)(value)}`,
  );

const WRITERS = {
  azure({ severity, text, file, line, rule }: Annotation) {
    const type = severity === 'error' ? 'error' : 'warning';
    const properties = listProperties(
      { type, sourcepath: file, linenumber: line, code: rule },
      /[%\n;\]]/g,
      '%AZP25',
    );
    return `##vso[task.logissue ${properties.join(';')}]${escapeWith('%AZP25', /[%\n]/g)(text)}`;
  },
  github({ severity, text, file, line, rule = 'Failpath' }: Annotation) {
    const properties = listProperties({ file, line, title: rule }, /[%\n:,]/g, '%25');
    return `::${severity === 'note' ? 'notice' : severity} ${properties.join(',')}::${escapeWith('%25', /[%\n]/g)(text)}`;
  },
};

export function listAnnotations(
  { pipelines, unreadable, historyError }: LintReport,
  agent: keyof typeof WRITERS,
  withNotes: boolean,
  toRepositoryPath: (file: string) => string,
): string[] {
  const annotations: Annotation[] = [
    ...unreadable.map(({ file, reason }) => ({
      severity: 'error' as const,
      text: `Not checked: ${reason}`,
      file: toRepositoryPath(file),
    })),
    ...(historyError ? [{ severity: 'warning' as const, text: historyError }] : []),
    ...pipelines.flatMap(({ file, findings }) =>
      findings
        .filter((finding) => isCounted(finding) && (withNotes || finding.severity !== 'note'))
        .map(({ severity, message, history, rule, line }) => ({
          severity,
          text: [message, history?.text, RULES[rule].advice].filter(Boolean).join(' '),
          file: toRepositoryPath(file),
          line,
          rule,
        })),
    ),
  ];
  return annotations.map(WRITERS[agent]);
}
