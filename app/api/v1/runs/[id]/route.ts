import { route } from '@/app/_server/route';
import { UserError } from '@/lib/errors';
import { getRun } from '@/lib/runs/get-run';
import { RunReply } from '@/lib/runs/replies';

export const GET = route(
  { right: 'read', summary: 'One run, with its causes and rerun guidance.', reply: RunReply },
  async ({ openView, params: { id = '' } }) => {
    const run = await getRun(await openView(), id);
    if (!run) throw new UserError('not-found', `Run ${id} has not been seen.`);
    return run;
  },
);
