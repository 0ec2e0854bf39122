import { MAX_ROWS, type WhatIfRow } from '@/lib/engine/what-if-table';
import { listNames, toldText } from '@/lib/engine/wording';
import { count } from '@/lib/words';
import { Empty } from '../ui/empty';
import { type Column, Table } from '../ui/table';
import { EndingBadge } from './ending';

const WORST_FIRST = ['Succeeded', 'Depends', 'Failed'];

// A handler's failure comes on top of another, so it matters less.
const rankOf = ({ status, after }: WhatIfRow) =>
  after.length ? WORST_FIRST.length : WORST_FIRST.indexOf(status);

const Note = ({ children }: { children: string }) => <div className="text-xs text-muted">{children}</div>;

interface Props {
  rows: WhatIfRow[];
  cutShort: boolean;
  pick(step: string): void;
}

export function WhatIfTable({ rows, cutShort, pick }: Props) {
  const columns: Column<WhatIfRow>[] = [
    {
      label: 'Activity',
      className: 'w-1/3 align-top break-words max-w-36',
      cell: ({ via, step, after, childUnknown }) => (
        <>
          {via.length ? (
            <span className="font-medium">{step}</span>
          ) : (
            <button
              type="button"
              className="max-w-full text-left font-medium text-accent hover:underline"
              onClick={() => pick(step)}
            >
              {step}
            </button>
          )}
          {via.length > 0 && <Note>{`In the child of ${via.join(' › ')}`}</Note>}
          {after.length > 0 && <Note>{`While handling ${listNames(after)}`}</Note>}
          {childUnknown && <Note>Its child’s activities are not known</Note>}
        </>
      ),
    },
    {
      label: 'The run is',
      className: 'align-top wrap-anywhere',
      cell: ({ status, reason }) => (
        <>
          <EndingBadge status={status} />
          <Note>{reason}</Note>
        </>
      ),
    },
    { label: 'Told', className: 'w-1/4 max-w-28 align-top text-xs break-words', cell: toldText },
  ];
  return (
    <div className="max-h-[36rem] overflow-y-auto">
      <Table
        label="If each activity fails"
        columns={columns}
        rows={rows.toSorted((a, b) => rankOf(a) - rankOf(b))}
        keyOf={({ via, step }) => JSON.stringify([via, step])}
        empty={<Empty title="This pipeline has no activity that can fail." />}
      />
      {cutShort && (
        <p className="border-t px-4 py-2 text-xs text-muted">
          Only the first {count(MAX_ROWS)} activities are listed.
        </p>
      )}
    </div>
  );
}
