import { listRoute } from '@/app/_server/list-route';
import { listFailingSteps } from '@/lib/reports/failing-steps';
import { FailingStepRow, ReportFilter } from '@/lib/reports/replies';

export const GET = listRoute(
  { right: 'read', summary: 'Failing steps, most often first.', input: ReportFilter, row: FailingStepRow },
  async ({ openView, input }) => listFailingSteps(await openView(), input),
);
