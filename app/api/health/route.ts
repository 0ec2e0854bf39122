import { z } from 'zod';
import { route } from '@/app/_server/route';

export const GET = route(
  { right: 'public', summary: 'Whether the web server is up.', reply: z.object({ ok: z.boolean() }) },
  async () => ({ ok: true }),
);
