import { route } from '@/app/_server/route';
import { CredentialDraft, testCredential } from '@/lib/intake/credentials/test-credential';
import { ChecksReply } from '@/lib/intake/sources/source-schemas';

export const POST = route(
  {
    right: 'administer',
    summary: 'Sign in with a credential that has not been saved.',
    input: CredentialDraft,
    reply: ChecksReply,
  },
  ({ db, input }) => testCredential(db, input),
);
