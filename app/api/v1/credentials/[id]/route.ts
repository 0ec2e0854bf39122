import { route } from '@/app/_server/route';
import { CredentialInput, changeCredential, removeCredential } from '@/lib/intake/credentials/save';

export const PUT = route(
  {
    right: 'administer',
    summary:
      'Replace a credential, for all that use it. A secret that is left out is kept, unless its hosts change.',
    input: CredentialInput,
  },
  async ({ db, actor, input, now, params: { id = '' } }) =>
    void (await changeCredential(db, actor, id, input, now)),
);

export const DELETE = route(
  { right: 'administer', summary: 'Remove a credential. It is refused while anything uses it.' },
  ({ db, actor, params: { id = '' } }) => removeCredential(db, actor, id),
);
