'use client';

import { useRouter } from 'next/navigation';
import { toast } from 'sonner';
import { useSettings } from '@/app/(main)/sources/use-settings';
import { send } from '@/components/api';
import { href } from '@/components/href';
import { ButtonLink } from '@/components/ui/button';
import { Field, Input } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import type { Values } from '@/components/ui/form-values';
import type { Field as Setting } from '@/lib/intake/connectors/source-fields';
import type { ShownCredential } from '@/lib/intake/credentials/list';

const URL = '/api/v1/credentials';

interface Props {
  fields: Setting[];
  /** Left out for a new one. */
  credential?: ShownCredential;
  /** Goes on to list what a new one can see. */
  thenConnect?: boolean;
}

export function CredentialForm({ fields, credential, thenConnect }: Props) {
  const router = useRouter();
  const { controls, advancedControls, testButton, checks, forgetTest } = useSettings(fields, credential, {
    label: 'Test sign-in',
    url: `${URL}/test`,
  });
  const back = thenConnect ? '/sources' : '/settings/credentials';

  async function save(values: Values) {
    if (credential) {
      await send('PUT', `${URL}/${credential.id}`, values);
      toast('Saved for everything that uses it.');
      router.push(back);
    } else {
      const { id } = await send<{ id: string }>('POST', URL, values);
      router.push(thenConnect ? href('/sources/connect', { credential: id }) : back);
    }
    router.refresh();
  }

  return (
    <div onChange={forgetTest}>
      <Form
        submit={thenConnect ? 'Save and list what it can see' : 'Save'}
        onSubmit={save}
        actions={
          <>
            {testButton}
            <ButtonLink look="quiet" href={back}>
              Cancel
            </ButtonLink>
          </>
        }
      >
        <Field label="Name" hint="Sources and mail refer to the credential by this name.">
          <Input name="name" required maxLength={100} autoComplete="off" defaultValue={credential?.name} />
        </Field>
        {controls}
        <details>
          <summary className="cursor-pointer text-[13px] font-medium">Advanced</summary>
          <div className="mt-3 space-y-4">{advancedControls}</div>
        </details>
        {checks}
      </Form>
    </div>
  );
}
