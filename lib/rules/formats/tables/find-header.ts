import { maxBy } from 'es-toolkit';
import { LIMITS } from '@/lib/rules/values/limits';
import { recogniseLog } from '@/lib/rules/formats/logs/log-shapes';
import { openTable } from './open-table';
import type { ReadOptions } from '@/lib/rules/formats/input/options';

const isLabel = (cell: string) => /\p{L}/u.test(cell) && cell.length <= 100;

/**
 * Of the rows at the top of a table, the one that names its columns: a known header if there is one,
 * or else the first of the widest rows of labels. Titles above it are narrower.
 */
export function findHeader<Candidate extends { cells: string[] }>(
  candidates: Candidate[],
  options: ReadOptions,
): Candidate | undefined {
  const width = ({ cells }: Candidate) => cells.filter(Boolean).length;
  const known = candidates
    .toSorted((a, b) => width(b) - width(a))
    .find(
      ({ cells }) => cells.length <= LIMITS.columns && (openTable(cells, options) ?? recogniseLog(cells)),
    );
  const labelled = candidates.filter(
    (row) => width(row) > 1 && row.cells.filter(isLabel).length >= 0.8 * width(row),
  );
  return known ?? maxBy(labelled, width);
}
