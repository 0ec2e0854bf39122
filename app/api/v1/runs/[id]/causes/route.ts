import { listRoute } from '@/app/_server/list-route';
import { Paging } from '@/lib/base/paging';
import { normaliseRunId } from '@/lib/features/runs/judged-runs';
import { CauseRow } from '@/lib/features/runs/run-schemas';
import { listCauses } from '@/lib/features/runs/telling-causes';

export const GET = listRoute(
  {
    right: 'read',
    summary: 'A run’s causes, earliest first and accepted ones last.',
    input: Paging.omit({ sort: true }),
    row: CauseRow,
  },
  async ({ openView, input, params: { id = '' } }) => listCauses(await openView(), normaliseRunId(id), input),
);
