import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { twJoin } from 'tailwind-merge';
import { href } from '../href';
import { Link } from './link';

export interface Column<Row> {
  label: string;
  cell(row: Row): ReactNode;
  /** The `sort` that a first click asks for, such as "-failedRuns". A second click turns it round. */
  sort?: string;
  /** Aligned to the right. */
  number?: boolean;
  /** Left out on a phone, but not on paper. */
  wide?: boolean;
  className?: string;
}

interface Props<Row> {
  label: string;
  columns: Column<NoInfer<Row>>[];
  rows: Row[];
  keyOf(row: NoInfer<Row>): string | number;
  /** The page's filters, which sorting keeps. */
  query?: Record<string, string>;
  empty: ReactNode;
}

const turned = (sort: string) => (sort.startsWith('-') ? sort.slice(1) : `-${sort}`);

const cellClass = ({ number, wide }: { number?: boolean; wide?: boolean }) =>
  twJoin(
    'px-2 py-2 first:pl-4 last:pr-4 sm:px-3 print:px-1.5 print:py-1',
    number && 'text-right tabular-nums',
    wide && 'not-print:max-md:hidden',
  );

function Heading<Row>({ column, query }: { column: Column<Row>; query: Record<string, string> }) {
  const { label, sort } = column;
  const active = sort && (query.sort === sort || query.sort === turned(sort)) ? query.sort : null;
  const descending = active?.startsWith('-');
  const Arrow = descending ? ArrowDown : ArrowUp;
  return (
    <th
      scope="col"
      aria-sort={active ? (descending ? 'descending' : 'ascending') : undefined}
      className={`${cellClass(column)} font-medium md:whitespace-nowrap`}
    >
      {sort ? (
        <Link
          scroll={false}
          href={href('', { ...query, cursor: null, sort: active ? turned(active) : sort })}
          className="inline-flex items-center gap-1 hover:text-ink"
        >
          {label}
          {active && <Arrow aria-hidden className="size-3" />}
        </Link>
      ) : (
        label
      )}
    </th>
  );
}

export function Table<Row>({ label, columns, rows, keyOf, query = {}, empty }: Props<Row>) {
  if (!rows.length) return empty;
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className="relative overflow-x-auto print:overflow-visible"
    >
      <table aria-label={label} className="w-full text-left print:text-xs">
        <thead className="text-xs text-muted">
          <tr>
            {columns.map((column) => (
              <Heading key={column.label} column={column} query={query} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)} className="break-inside-avoid border-t hover:bg-canvas">
              {columns.map((column) => (
                <td
                  key={column.label}
                  className={twJoin(
                    cellClass(column),
                    column.number && 'whitespace-nowrap',
                    column.className,
                  )}
                >
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
