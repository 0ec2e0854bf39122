import { route } from '@/app/_server/route';
import { RunContextReply } from '@/lib/runs/replies';
import { getRunContext, requireRun } from '@/lib/runs/run-detail';

export const GET = route(
  {
    right: 'read',
    summary: 'A run’s parent, children, other tries and log entries.',
    reply: RunContextReply,
  },
  async ({ openView, params: { id = '' } }) => {
    const view = await openView();
    return getRunContext(view, await requireRun(view, id));
  },
);
