import { listRoute } from '@/app/_server/list-route';
import { Paging } from '@/lib/base/paging';
import { normaliseRunId } from '@/lib/features/runs/judged-runs';
import { AttemptRow } from '@/lib/features/runs/run-schemas';
import { listAttempts } from '@/lib/features/run-report/list-attempts';

export const GET = listRoute(
  { right: 'read', summary: 'A run’s activity runs, failed ones first.', input: Paging, row: AttemptRow },
  async ({ openView, input, params: { id = '' } }) =>
    listAttempts(await openView(), normaliseRunId(id), input),
);
