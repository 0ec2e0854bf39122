import { get, set } from 'es-toolkit/compat';

export type Values = Record<string, unknown>;

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

function valueOf({ type, value, dataset }: Control): unknown {
  if ('null' in dataset) return null;
  if (type === 'number' || 'number' in dataset) return value === '' ? null : Number(value);
  if ('list' in dataset) return value.split('\n').flatMap((line) => line.trim() || []);
  return value;
}

/**
 * A form as JSON. A name with dots nests. A number field, or one marked `data-number`, gives a number or null.
 * `data-list` gives its lines, and `data-null` null. A checkbox gives a boolean or, with a value of its own, joins a list.
 */
export function valuesOf(form: HTMLFormElement): Values {
  const values: Values = {};
  for (const control of form.querySelectorAll<Control>(':is(input, select, textarea)[name]:enabled')) {
    const { name, type, value } = control;
    const checked = 'checked' in control && control.checked;
    if (type === 'checkbox' && value !== 'on')
      set(values, name, [get(values, name, []), checked ? [value] : []].flat());
    else if (type === 'checkbox') set(values, name, checked);
    else if (type !== 'radio' || checked) set(values, name, valueOf(control));
  }
  return values;
}
