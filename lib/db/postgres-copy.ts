import { formatStoredTime } from './time-text';

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };
const NULL = '\\N';

const escapeText = (text: string) => text.replace(/[\\\t\n\r]/g, (character) => ESCAPES[character] ?? '');

function formatCell(value: unknown, isJson: boolean): string {
  if (value === null || value === undefined) return NULL;
  if (value instanceof Date) return formatStoredTime(value);
  if (typeof value === 'number') return Number.isFinite(value) ? String(value) : NULL;
  return escapeText(typeof value === 'string' && !isJson ? value : JSON.stringify(value));
}

/** Rows in the text format of PostgreSQL's COPY. */
export const formatCopyRows = (
  columns: { name: string; isJson: boolean }[],
  rows: Record<string, unknown>[],
) =>
  rows
    .map((row) => `${columns.map(({ name, isJson }) => formatCell(row[name], isJson)).join('\t')}\n`)
    .join('');
