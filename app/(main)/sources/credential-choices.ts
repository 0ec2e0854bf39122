import type { Reader } from '@/lib/db';
import type { Field } from '@/lib/intake/connectors/source-fields';
import { listCredentialNames } from '@/lib/intake/credentials/list';

/** A kind's fields, with the shared credentials to choose from. */
export async function offerCredentials(db: Reader, fields: Field[]): Promise<Field[]> {
  const options = (await listCredentialNames(db)).map((name) => ({ value: name, label: name }));
  return fields.map((field) =>
    field.name === 'sharedCredential' ? { ...field, type: 'select', options } : field,
  );
}
