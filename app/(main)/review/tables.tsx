import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Query, href } from '@/components/href';
import { buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Table } from '@/components/ui/table';
import type { Figures } from '@/lib/features/review/figures';
import type { Finding } from '@/lib/features/review/findings';
import { formatCount, formatPercent } from '@/lib/base/words';
import { Change, RUNS_BEHIND } from './headline';

const Nothing = ({ children }: { children: ReactNode }) => <p className="px-4 py-3 text-muted">{children}</p>;

export const CsvLink = ({ period, by }: { period: Query; by: string }) => (
  <a
    download
    href={href('/api/v1/review', { ...period, format: 'csv', by })}
    className={`${buttonClass({ look: 'quiet' })} print:hidden`}
  >
    <Download aria-hidden /> CSV by {by}
  </a>
);

interface Shown {
  period: Query;
  /** The section that is shown in full, or `print` for every one. */
  all?: string;
}

const More = ({ id, hidden, period }: { id: string; hidden: number; period: Query }) =>
  hidden > 0 && (
    <Link
      scroll={false}
      href={href('/review', { ...period, all: id })}
      className="block border-t px-4 py-2 text-xs text-accent hover:underline"
    >
      <span className="print:hidden">Show {formatCount(hidden)} more</span>
      <span className="not-print:hidden">
        And {formatCount(hidden)} more. The Print button prints them all.
      </span>
    </Link>
  );

export interface Group extends Record<'current' | 'previous', Figures> {
  name: string;
  beneath?: string;
  filter: Query;
}

export function Breakdown({ by, groups, period, all }: Shown & { by: string; groups: Group[] }) {
  const shown = all === by || all === 'print' ? groups.length : 10;
  const rate = (name: keyof Figures['rates'], part: 'failed' | 'failures' | 'unrecovered') =>
    function Rate({ current, filter }: Group) {
      return (
        <Link
          href={href('/runs', { ...period, ...filter, ...RUNS_BEHIND[part] })}
          className="hover:underline"
        >
          {formatPercent(current.rates[name])}{' '}
          <span className="text-xs text-muted">({formatCount(current.runs[part])})</span>
        </Link>
      );
    };
  return (
    <Card
      flush
      id={by}
      title={`By ${by}`}
      description={by === 'pipeline' && 'The pipeline with the worst true rate comes first.'}
      actions={<CsvLink period={period} by={by} />}
    >
      <Table<Group>
        label={`Failure rates by ${by}`}
        rows={groups.slice(0, shown)}
        keyOf={({ filter }) => JSON.stringify(filter)}
        empty={<Nothing>No run is known in either period.</Nothing>}
        columns={[
          {
            label: 'Name',
            className: 'w-1/3 wrap-anywhere',
            cell: ({ name, beneath, filter }) => (
              <>
                <Link
                  href={href('/review', { ...period, ...filter })}
                  className="font-medium hover:underline"
                >
                  {name}
                </Link>{' '}
                <span className="text-xs text-muted">{beneath}</span>
              </>
            ),
          },
          {
            label: 'Runs',
            number: true,
            cell: ({ current, filter }) => (
              <Link
                href={href('/runs', { ...period, ...filter, ...RUNS_BEHIND.finished })}
                className="hover:underline"
              >
                {formatCount(current.runs.finished)}
              </Link>
            ),
          },
          {
            label: 'Reported',
            number: true,
            wide: true,
            cell: rate('reported', 'failed'),
          },
          { label: 'True', number: true, cell: rate('true', 'failures') },
          {
            label: 'Previous true rate',
            number: true,
            cell: ({ current, previous }) => (
              <span className="inline-flex items-center gap-1 text-muted">
                {previous.runs.finished ? formatPercent(previous.rates.true) : 'no runs'}
                <span className="w-3">
                  <Change now={current.rates.true} before={previous.rates.true} />
                </span>
              </span>
            ),
          },
          {
            label: 'Unrecovered',
            number: true,
            wide: true,
            cell: rate('unrecovered', 'unrecovered'),
          },
          by === 'pipeline'
            ? {
                label: 'Days with failures',
                number: true,
                wide: true,
                cell: ({ current }) => formatCount(current.badDays),
              }
            : {
                label: 'Per pipeline',
                number: true,
                wide: true,
                cell: ({ current }) => formatPercent(current.rates.perPipeline),
              },
        ]}
      />
      <More id={by} hidden={groups.length - shown} period={period} />
    </Card>
  );
}

export function Findings({
  id,
  title,
  findings,
  period,
  all,
}: Shown & { id: string; title: string; findings: Finding[] }) {
  if (!findings.length) return null;
  const shown = all === id || all === 'print' ? findings.length : 5;
  return (
    <Card flush id={id} title={`${title} (${formatCount(findings.length)})`}>
      <ul>
        {findings.slice(0, shown).map(({ workspace, pipeline, step, detail, figure, path }, i) => (
          <li key={i} className="break-inside-avoid not-first:border-t">
            <Link href={path} className="flex items-baseline gap-3 px-4 py-2 hover:bg-canvas print:py-1">
              <span className="min-w-0 flex-1 wrap-anywhere">
                <span className="font-medium">{step || workspace}</span>{' '}
                <span className="text-xs text-muted">{pipeline && `${pipeline} · ${workspace}`}</span>
                <span className="line-clamp-2 text-xs text-muted print:line-clamp-none">{detail}</span>
              </span>
              <span className="text-[13px] whitespace-nowrap tabular-nums">{figure}</span>
            </Link>
          </li>
        ))}
      </ul>
      <More id={id} hidden={findings.length - shown} period={period} />
    </Card>
  );
}
