import { Badge } from '@/components/ui/badge';
import type { Cost } from '@/lib/rules/diagnosis/cost';
import { formatCount, formatMoney, formatPercent } from '@/lib/base/words';

// Fewer tries than this say little about whether a retry can help.
const ENOUGH = 3;

const HOURS = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

export const cuHours = ({ cuHours: hours, partial }: Cost) =>
  `${partial ? '≥ ' : ''}${HOURS.format(hours ?? 0)} CU-h`;

export const CostCell = ({ cost }: { cost: Cost }) =>
  cost.cuHours === null ? (
    formatMoney(cost)
  ) : (
    <>
      {cuHours(cost)}
      <div className="text-xs text-muted">{formatMoney(cost)}</div>
    </>
  );

export const Rescues = ({
  rescued,
  retriedItems,
  rescueRate,
}: {
  rescued: number;
  retriedItems: number;
  rescueRate: number | null;
}) => (
  <>
    {!rescued && retriedItems >= ENOUGH ? <Badge tone="warning">Never</Badge> : formatPercent(rescueRate)}
    <div className="text-xs text-muted">
      {formatCount(rescued)} of {formatCount(retriedItems)}
    </div>
  </>
);
