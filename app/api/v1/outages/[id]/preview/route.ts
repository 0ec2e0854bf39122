import { addRunbookMarkup } from '@/app/_server/preview';
import { parseNumericId } from '@/app/_server/request';
import { route } from '@/app/_server/route';
import { previewOutage } from '@/lib/features/triage/preview';
import { PreviewReply } from '@/lib/features/triage/triage-schemas';

export const GET = route(
  {
    right: 'read',
    summary: 'What triage shows of an outage: its error, runbook, advice and impact.',
    reply: PreviewReply,
  },
  async ({ openView, params }) =>
    addRunbookMarkup(await previewOutage(await openView(), parseNumericId(params))),
);
