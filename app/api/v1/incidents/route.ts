import { z } from 'zod';
import { listRoute } from '@/app/_server/list-route';
import { addRunIds } from '@/lib/features/incidents/list';
import { QueueFilter, pageQueue } from '@/lib/features/incidents/queue';
import { IncidentRow } from '@/lib/features/incidents/incident-schemas';

export const GET = listRoute(
  {
    right: 'read',
    summary: 'Incidents, worst first: the open ones, unless `state` says otherwise.',
    input: QueueFilter.extend({
      limit: QueueFilter.shape.limit.unwrap().default(500),
    }),
    row: IncidentRow.extend({ summary: z.string(), errorClass: z.string(), runIds: z.array(z.string()) }),
  },
  async ({ openView, actor, input }) => {
    const view = await openView();
    const { rows, next } = await pageQueue(view, actor, input);
    return { rows: await addRunIds(view, rows), next };
  },
);
