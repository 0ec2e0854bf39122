import { route } from '@/app/_server/route';
import { countWork } from '@/lib/features/reports/count-work';
import { WorkReply } from '@/lib/features/triage/triage-schemas';

export const GET = route(
  { right: 'read', summary: 'The counts that the navigation shows.', reply: WorkReply },
  async ({ openView }) => countWork(await openView()),
);
