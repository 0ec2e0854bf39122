import { type Command, Option } from 'commander';
import { ENCODINGS } from '@/lib/formats/options';
import type { FileReport } from '@/lib/formats/read-file';
import { plural } from '@/lib/words';
import type { Line } from './output';

export const withReadOptions = (command: Command) =>
  command
    .option('--workspace <name>', 'the factory or workspace that the files come from')
    .addOption(new Option('--encoding <name>', 'how the text is encoded (default: utf-8)').choices(ENCODINGS))
    .option('--time-zone <zone>', 'the zone of times in a CSV that name none (default: UTC)')
    .addOption(new Option('--date-order <order>', 'how to read 03/04/2026').choices(['dmy', 'mdy']))
    .option('--json', 'print JSON');

export const describeFile = ({
  file,
  format,
  rowCount,
  rejected,
  rejectedCount,
  error,
}: FileReport): Line[] => [
  format
    ? `${file}: ${plural(rowCount, 'row')} of ${format}${rejectedCount ? `, ${rejectedCount} rejected` : ''}`
    : `${file}: skipped`,
  ...rejected.map(({ line, reason }) => `  ${file}:${line}: ${reason}`),
  rejectedCount > rejected.length && `  and ${rejectedCount - rejected.length} more`,
  error && `  ${error}`,
];

/** Why a file counts as bad input. One that was only found in a folder does not, unless it is of a known kind. */
export function faultOf({ file, format, rowCount, rejected, error }: FileReport, named: boolean): string[] {
  if (error) return named || format ? [`${file}: ${error}`] : [];
  return named && !rowCount && rejected[0]
    ? [`${file}: no row could be used (line ${rejected[0].line}: ${rejected[0].reason})`]
    : [];
}
