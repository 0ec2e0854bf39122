import { z } from 'zod';
import { route } from '@/app/_server/route';
import { freshness } from '@/lib/reports/freshness';
import { pulseOf } from '@/lib/reports/pulse';

export const GET = route(
  {
    right: 'read',
    summary: 'How new the data is. Trust an empty list of incidents only while the state is "fresh".',
    reply: z.object({
      state: z.string(),
      newestAt: z.date().nullable(),
      workspaces: z.array(
        z.object({ workspace: z.string(), newestAt: z.date().nullable(), stale: z.boolean() }),
      ),
      pulse: z.string().describe('Changes whenever there may be something new to read.'),
    }),
  },
  async ({ openView }) => {
    const view = await openView();
    return { ...(await freshness(view)), pulse: await pulseOf(view) };
  },
);
