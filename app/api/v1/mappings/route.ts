import { z } from 'zod';
import { route } from '@/app/_server/route';
import { SavedMapping, listMappings, saveMapping } from '@/lib/intake/files/mappings';

export const GET = route(
  {
    right: 'read-all',
    summary: 'The saved mappings of failure logs.',
    reply: z.array(SavedMapping.extend({ savedBy: z.string(), updatedAt: z.date() })),
  },
  ({ db }) => listMappings(db),
);

export const POST = route(
  {
    right: 'import',
    summary: 'Save a mapping, replacing any of its name.',
    input: SavedMapping,
    reply: z.object({ name: z.string() }),
  },
  ({ db, actor, input }) => saveMapping(db, actor, input),
);
