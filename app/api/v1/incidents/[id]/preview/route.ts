import { addRunbookMarkup } from '@/app/_server/preview';
import { route } from '@/app/_server/route';
import { previewIncident } from '@/lib/features/triage/preview';
import { PreviewReply } from '@/lib/features/triage/triage-schemas';

export const GET = route(
  {
    right: 'read',
    summary: 'What triage shows of an incident: its error, runbook, advice and impact.',
    reply: PreviewReply,
  },
  async ({ openView, params: { id = '' } }) => addRunbookMarkup(await previewIncident(await openView(), id)),
);
