import { route } from '@/app/_server/route';
import { FirstAdmin, createFirstAdmin } from '@/lib/auth/first-admin';

export const POST = route(
  {
    right: 'public',
    summary: 'Create the first admin, with the token that Failpath prints when it starts.',
    input: FirstAdmin,
  },
  ({ db, input }) => createFirstAdmin(db, input),
);
