import { isUserError } from '@/lib/errors';
import type { Fact } from './facts';
import { type InputFile, headOf } from './input-file';
import type { ReadOptions } from './options';
import { readCsv } from './read-csv';
import { readJson } from './read-json';
import { redact } from './redact';

const MAX_LISTED = 1000;

export const EXPECTED =
  'Expected JSON of pipeline runs, job instances, activity runs, a Fabric pipeline list or a pipeline definition; ' +
  'or a CSV of ops_pipeline_failures, pipeline_errors, pipeline_log, pipeline_parameter or runbooks.';

export interface FileReport {
  file: string;
  /** Null when the file is of no known kind. */
  format: string | null;
  columns: string[];
  mapping: Record<string, string>;
  rowCount: number;
  rejectedCount: number;
  /** The first thousand. */
  rejected: { line: number; reason: string }[];
  /** Why the file could not be read, or not to its end. */
  error: string | null;
}

/** Tells a file's kind from its content and hands over its facts one by one. Bad input ends up in the report. */
export async function readFile(
  file: InputFile,
  options: ReadOptions,
  onFact: (fact: Fact) => void | Promise<void>,
): Promise<FileReport> {
  const report: FileReport = {
    file: redact(file.path),
    format: null,
    columns: [],
    mapping: {},
    rowCount: 0,
    rejectedCount: 0,
    rejected: [],
    error: null,
  };
  try {
    const head = await headOf(file, options, 32_768);
    const findings = /^\s*(\{|\[\s*([{\]]|$))/.test(head)
      ? readJson(file, options)
      : readCsv(file, options, head);
    for await (const finding of findings) {
      if ('fact' in finding) {
        if (finding.fact.kind !== 'full-listing') report.rowCount++;
        await onFact(finding.fact);
      } else if ('rejected' in finding) {
        if (report.rejectedCount++ < MAX_LISTED)
          report.rejected.push({ ...finding.rejected, reason: redact(finding.rejected.reason) });
      } else {
        Object.assign(report, finding);
      }
    }
    if (!report.format)
      report.error = head.trim() ? `Not a kind of file that Failpath knows. ${EXPECTED}` : 'It is empty.';
  } catch (error) {
    if (!isUserError(error)) throw error;
    report.error = error.message;
  }
  return report.format ? report : { ...report, rejectedCount: 0, rejected: [] };
}
