// Wording that the pages and the command line share.

export const formatCount = (value: number) => value.toLocaleString('en-US');

export const pluralise = (value: number, one: string, many = `${one}s`) =>
  `${formatCount(value)} ${value === 1 ? one : many}`;

export const listSome = (names: string[], most = 8) =>
  names.slice(0, most).join(', ') +
  (names.length > most ? ` and ${formatCount(names.length - most)} more` : '');

export function formatPercent(rate: number | null): string {
  if (rate === null) return 'unknown';
  return rate > 0 && rate < 0.0005 ? '<0.1%' : `${(rate * 100).toFixed(1)}%`;
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return 'unknown';
  const seconds = Math.round(ms / 1000);
  const both = (large: number, unit: string, small: number, smallUnit: string) =>
    small ? `${large}${unit} ${small}${smallUnit}` : `${large}${unit}`;
  if (seconds < 60) return ms > 0 && !seconds ? '<1s' : `${seconds}s`;
  if (seconds < 3600) return both(Math.floor(seconds / 60), 'm', seconds % 60, 's');
  if (seconds < 172_800) return both(Math.floor(seconds / 3600), 'h', Math.floor(seconds / 60) % 60, 'm');
  return both(Math.floor(seconds / 86_400), 'd', Math.floor(seconds / 3600) % 24, 'h');
}

const DOLLARS = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

export function formatMoney({ dollars, partial }: { dollars: number; partial: boolean }): string {
  if (partial && dollars < 0.01) return 'unknown';
  const amount = dollars > 0 && dollars < 0.005 ? '<$0.01' : DOLLARS.format(dollars);
  return partial ? `at least ${amount}` : amount;
}

export function describeFailedItems({
  failedItems,
  totalItems,
}: {
  failedItems: number;
  totalItems: number | null;
}): string | null {
  if (totalItems) return `${formatCount(failedItems)} of ${formatCount(totalItems)} failed`;
  return failedItems > 1 ? `${formatCount(failedItems)} items failed` : null;
}

export const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

/** The readers' messages name the command's flags in brackets. On a page or a source, the same options are fields. */
export const dropFlags = (message: string) => message.replace(/ \((?:or )?--[^)]*\)/g, '');
