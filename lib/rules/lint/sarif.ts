import { hashOf } from '@/lib/base/hash';
import type { LintReport } from './lint-sources';
import { RULES, RULE_NAMES } from './rules';

function uriOf(path: string): string {
  const encoded = path.split('/').map(encodeURIComponent).join('/');
  if (/^[a-z]:\//i.test(path)) return `file:///${encoded.replace('%3A', ':')}`;
  return path.startsWith('/') ? `file://${encoded}` : encoded;
}

const placeOf = (file: string, startLine: number) => ({
  physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine } },
});

/** SARIF 2.1.0, which GitHub code scanning and Azure DevOps show beside the code. */
export function toSarif({ pipelines, unreadable, historyError }: LintReport, version: string) {
  const rules = RULE_NAMES.map((id) => ({
    id,
    shortDescription: { text: RULES[id].title },
    help: { text: RULES[id].advice },
    defaultConfiguration: { level: RULES[id].severity },
  }));
  const results = pipelines.flatMap(({ name, file, findings, accepted }) =>
    [...findings, ...accepted].map((finding) => ({
      ruleId: finding.rule,
      ruleIndex: RULE_NAMES.indexOf(finding.rule),
      level: finding.severity,
      // Braces in a SARIF message mark placeholders.
      message: {
        text: [finding.message, finding.history?.text].filter(Boolean).join(' ').replace(/[{}]/g, '$&$&'),
      },
      baselineState: finding.isNew === undefined ? undefined : finding.isNew ? 'new' : 'unchanged',
      locations: [placeOf(file, finding.line)],
      partialFingerprints: { 'activity/v1': hashOf(name, finding.step, finding.rule) },
      suppressions: finding.accepted ? [{ kind: 'inSource', justification: finding.accepted }] : [],
    })),
  );
  const toolExecutionNotifications: object[] = unreadable.map(({ file, reason }) => ({
    level: 'error',
    message: { text: reason },
    locations: [placeOf(file, 1)],
  }));
  if (historyError) toolExecutionNotifications.push({ level: 'warning', message: { text: historyError } });
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Failpath', version, rules } },
        invocations: [{ executionSuccessful: !unreadable.length, toolExecutionNotifications }],
        results,
      },
    ],
  };
}
