import { uniq, uniqBy } from 'es-toolkit';
import { formatCount } from '@/lib/base/words';

export interface Figure {
  table: string;
  label: string;
  value: string;
  target?: string;
}

export const progress = (text: string) => console.error(`[${Math.round(process.uptime())} s] ${text}`);

/** By nearest rank, so always a time that was measured. */
export function percentile(values: number[], share: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
  if (value === undefined) throw new Error('Nothing was measured.');
  return value;
}

export const amount = (value: number, unit = '') =>
  `${value < 10 ? value.toFixed(1) : formatCount(Math.round(value))} ${unit}`.trim();

export const atMost = (value: number, limit: number, unit: string) => ({
  value: amount(value, unit) + (value > limit ? ' (missed)' : ''),
  target: `${limit} ${unit}`,
});

export const atLeast = (value: number, limit: number) => ({
  value: amount(value) + (value < limit ? ' (missed)' : ''),
  target: amount(limit),
});

/** When one part fails, the others, and an import that took minutes, are still worth having. */
export const tryPart = (name: string, measure: () => Promise<Figure[]>) =>
  measure().catch((error: unknown): Figure[] => {
    console.error(error);
    process.exitCode = 1;
    return [{ table: 'Failed', label: name, value: 'failed' }];
  });

/** Markdown, with a column for each database. */
export function tables(columns: { title: string; figures: Figure[] }[]): string {
  const all = columns.flatMap(({ figures }) => figures);
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;

  function table(name: string) {
    const rows = uniqBy(
      all.filter(({ table }) => table === name),
      ({ label }) => label,
    ).map(({ label }) => {
      const cells = columns.map(({ figures }) =>
        figures.find((one) => one.table === name && one.label === label),
      );
      return [
        label,
        uniq(cells.flatMap((cell) => cell?.target ?? [])).join('; '),
        ...cells.map((cell) => cell?.value ?? ''),
      ];
    });
    const head = [name, 'Target', ...columns.map(({ title }) => title)];
    return [head, head.map(() => '---'), ...rows].map(line).join('\n');
  }
  return uniq(all.map((figure) => figure.table))
    .map(table)
    .join('\n\n');
}
