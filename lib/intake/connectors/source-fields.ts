/** One setting of a source, as the form shows it. Its name is also its key in the config file. */
export interface Field {
  name: string;
  label: string;
  /** `secret` and `secret-text` (many lines) are encrypted, and never sent back. A `list` is of strings. */
  type?: 'text' | 'secret' | 'secret-text' | 'number' | 'date' | 'select' | 'checkbox' | 'list';
  help?: string;
  placeholder?: string;
  options?: { value: string; label: string }[];
  /** Checked only while the field applies, so the schema can leave it optional. */
  required?: boolean;
  /** The field applies only while another has one of these values. Otherwise its value is dropped. */
  when?: { field: string; is: string[] };
  /** Folded away until asked for. */
  advanced?: boolean;
}

export const isSecret = ({ type }: Field) => type === 'secret' || type === 'secret-text';

/** The fields that apply, given the values so far. A field may depend only on one before it. */
export function listApplyingFields(fields: Field[], values: Record<string, unknown>): Field[] {
  const applying: Field[] = [];
  for (const field of fields) {
    const { when } = field;
    if (
      !when ||
      (applying.some(({ name }) => name === when.field) && when.is.includes(String(values[when.field])))
    )
      applying.push(field);
  }
  return applying;
}

/** The one switch for all that changes anything in a service. */
export const ALLOW_RERUN_FIELD: Field = {
  name: 'allowRerun',
  label: 'Let operators rerun pipelines from Failpath',
  type: 'checkbox',
  help: 'They can then also start an overdue run and cancel a stuck one, so the identity needs those rights. Each is confirmed first and audited.',
};
