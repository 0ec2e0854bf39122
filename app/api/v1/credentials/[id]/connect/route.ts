import { z } from 'zod';
import { route } from '@/app/_server/route';
import { Choice, connectPlaces } from '@/lib/intake/credentials/connect';

export const POST = route(
  {
    right: 'administer',
    summary:
      'Add sources for factories and workspaces, all or none. Those that a source reads are passed over.',
    input: Choice,
    reply: z.array(z.object({ id: z.string(), name: z.string() })),
  },
  ({ db, actor, input, now, params: { id = '' } }) => connectPlaces(db, actor, id, input, now),
);
