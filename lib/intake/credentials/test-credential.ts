import type { z } from 'zod';
import { MINUTE } from '@/lib/base/days';
import type { Reader } from '@/lib/db';
import { checkSignIn } from '@/lib/intake/connectors/azure/sign-in';
import type { Check } from '@/lib/intake/connectors/source-kind';
import { CREDENTIAL_FORM } from '@/lib/intake/sources/credential-form';
import { createScrubber } from '@/lib/intake/sources/scrub';
import { acceptSettings } from '@/lib/intake/sources/settings';
import { Draft } from '@/lib/intake/sources/test-connection';
import { findCredential } from './save';

export const CredentialDraft = Draft.omit({ kind: true });

/** Signs in with settings that have not been saved, so that a wrong secret is found before it stops every source. */
export async function testCredential(db: Reader, draft: z.output<typeof CredentialDraft>): Promise<Check[]> {
  const before = draft.id ? await findCredential(db, draft.id) : undefined;
  const { settings } = acceptSettings(CREDENTIAL_FORM, draft.settings, { before, naming: 'label' });
  const check = await checkSignIn(
    settings,
    `${settings.managementAddress}/.default`,
    AbortSignal.timeout(MINUTE),
  );
  return [{ ...check, detail: createScrubber(CREDENTIAL_FORM, settings)(check.detail) }];
}
