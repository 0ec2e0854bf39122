import type { Fact } from './facts';
import type { ReadOptions } from './options';

/** A kind of table that is known by its columns, wherever it is read from. */
export interface TableLayout<Field extends string = string> {
  name: string;
  /** The column that each field is read from. */
  columns: Record<Field, string>;
  recognises(has: (field: Field) => boolean): boolean;
  /** Makes the reader for one pass over a table. It throws a bad-input error for a row that cannot be used. */
  reader(options: ReadOptions): (cell: (field: Field) => string) => Fact;
}

const loosely = (header: string) => header.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** The index of each field's column, if the header is this layout's. Case, spaces and underscores do not matter. */
export function matchHeader(layout: TableLayout, header: string[]): Map<string, number> | null {
  const names = header.map(loosely);
  const found = Object.entries(layout.columns).map(
    ([field, column]) => [field, names.indexOf(loosely(column))] as const,
  );
  const indexes = new Map(found.filter(([, index]) => index >= 0));
  return layout.recognises((field) => indexes.has(field)) ? indexes : null;
}
