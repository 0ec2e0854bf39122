import { z } from 'zod';
import { route } from '@/app/_server/route';
import { CredentialReply, listCredentials } from '@/lib/intake/credentials/list';
import { CredentialInput, addCredential } from '@/lib/intake/credentials/save';

export const GET = route(
  {
    right: 'administer',
    summary: 'The shared credentials, and what uses each. Secrets are named and never given.',
    reply: z.array(CredentialReply),
  },
  async ({ db, now }) => z.array(CredentialReply).parse(await listCredentials(db, now)),
);

export const POST = route(
  {
    right: 'administer',
    summary: 'Add a credential that sources and mail can share.',
    input: CredentialInput,
    reply: z.object({ id: z.string() }),
  },
  async ({ db, actor, input, now }) => ({ id: await addCredential(db, actor, input, now) }),
);
