import { z } from 'zod';
import { memoizeByText } from '@/lib/base/collections';
import { LIMITS } from '@/lib/rules/values/limits';
import { ENCODINGS } from './encodings';
import { TimeOptions } from '@/lib/rules/values/time-options';

export const LOG_FIELDS = [
  'runId',
  'pipeline',
  'step',
  'message',
  'code',
  'status',
  'time',
  'startTime',
  'workspace',
  'item',
  'schema',
  'destination',
  'destinationSchema',
  'failureType',
  'rowsCopied',
  'parameterId',
  'rowId',
] as const;
export type LogField = (typeof LOG_FIELDS)[number];

const Name = z.string().trim().min(1).max(LIMITS.nameCharacters);

/** A column, or a field inside a column of JSON: a path such as `error.message`, or one name at any depth. */
const Source = z.union([Name, z.strictObject({ column: Name, field: Name })]);
export type Source = z.infer<typeof Source>;

/** How to read a team's failure log, whether it is a file, a SQL table or a Delta table. */
export const Mapping = z
  .strictObject({
    ...TimeOptions.shape,
    columns: z
      .partialRecord(z.enum(LOG_FIELDS), Source)
      .refine((columns) => Object.keys(columns).length, 'must name at least one column'),
    /** The statuses that mean failure, or a rule. A status that neither list has is read by its words. */
    failures: z.union([z.enum(['every-row', 'with-error']), z.array(Name).min(1).max(100)]).optional(),
    /** The statuses that mean no failure. */
    successes: z.array(Name).max(100).optional(),
    /** Of a text file that has no byte-order mark and is not UTF-8. */
    encoding: z.enum(ENCODINGS).optional(),
    /** For rows that name no pipeline. */
    pipeline: Name.optional(),
    /** The columns of the table that it was made for. */
    header: z.array(z.string().max(LIMITS.nameCharacters)).max(LIMITS.columns).optional(),
  })
  .refine(({ failures, columns }) => !Array.isArray(failures) || columns.status, {
    path: ['failures'],
    error: 'a list of statuses needs a status column',
  })
  .refine(({ successes, columns }) => !successes?.length || columns.status, {
    path: ['successes'],
    error: 'a list of statuses needs a status column',
  })
  .refine(({ failures, columns }) => failures !== 'with-error' || columns.message || columns.code, {
    path: ['failures'],
    error: 'with-error needs a message or a code column',
  });
export type Mapping = z.infer<typeof Mapping>;

export interface NamedMapping {
  name: string;
  mapping: Mapping;
}

export const getColumn = (source: Source) => (typeof source === 'string' ? source : source.column);

export const getSourceText = (source: Source) =>
  typeof source === 'string' ? source : `${source.column} → ${source.field}`;

/** Case, spaces, punctuation and Log Analytics' `[UTC]` make no difference to a column's name. */
export const normaliseColumnName = memoizeByText((header) =>
  header
    .normalize('NFC')
    .toLowerCase()
    .replace(/(?<=\S)\s?\[[^\]]{1,60}\]\s*$/, '')
    .replace(/[^\p{L}\p{N}]/gu, ''),
);

/** Where a column is in a header, or -1. An exact spelling comes before a loose one. */
export function findColumnIndex(header: string[], column: string): number {
  const [exact, loose] = [header.indexOf(column), normaliseColumnName(column)];
  return exact >= 0 || !loose ? exact : header.findIndex((name) => normaliseColumnName(name) === loose);
}

export const findMissingColumns = ({ columns }: Mapping, header: string[]) => [
  ...new Set(
    Object.values(columns)
      .map(getColumn)
      .filter((column) => findColumnIndex(header, column) < 0),
  ),
];

const headerKey = (header: string[]) => header.map(normaliseColumnName).filter(Boolean).sort().join();

export const isMadeFor = (mapping: Mapping, header: string[]) =>
  !!mapping.header &&
  headerKey(mapping.header) === headerKey(header) &&
  !findMissingColumns(mapping, header).length;
