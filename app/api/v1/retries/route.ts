import { listRoute } from '@/app/_server/list-route';
import { pageOf } from '@/lib/paging';
import { stepKey } from '@/lib/reports/failing-steps';
import { ReportFilter, RetryTotals, StepName } from '@/lib/reports/replies';
import { retryReport } from '@/lib/reports/retries';
import { scopeOf } from '@/lib/reports/scope';

export const GET = listRoute(
  {
    right: 'read',
    summary: 'What retries cost and rescued, by step.',
    input: ReportFilter,
    row: StepName.extend(RetryTotals.shape),
  },
  async ({ openView, input, parsed }) => {
    const view = await openView();
    return pageOf((await retryReport(view, scopeOf(view, input))).steps, parsed, stepKey);
  },
);
