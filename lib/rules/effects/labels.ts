import { omit } from 'es-toolkit';
import { memoizeByText } from '@/lib/base/collections';
import { getPath, getText, listAt } from '@/lib/base/json';
import { getWrittenStep } from '@/lib/rules/definitions/definition';
import type { Names, Target } from '@/lib/rules/facts/effects';
import { isDataFile, nameAddress } from './addresses';
import { evaluateExpression } from './expression';
import { hasHole } from './holes';
import { nameFolder } from './places';
import { type Setting, buildScopes } from './value-scopes';
import { nameTable } from './sql';
import { toBareName } from './sql-statements';

// People name what a step reads and writes in their own words: in user properties, and in the columns of a log.

const MAX_NAMES = 50;

function parseName(text: string, mayBeBare: boolean): Target | null {
  const addressed = nameAddress(text);
  if (addressed) return omit(addressed, ['workspace']);
  if (/[@:{]/.test(text)) return null;
  if (text.includes('/')) return nameFolder(text.replace(/[^/]*\.\w+$/, ''));
  const name = toBareName(text);
  const isTable =
    /^[\p{L}\w$ ]+(\.[\p{L}\w$ ]+){1,2}$/u.test(name) || (mayBeBare && /^\p{L}[\p{L}\w$]*$/u.test(name));
  return isTable && !isDataFile(name) && !hasHole(name) ? nameTable(name.split('.')) : null;
}

const parseNames = (text: string, mayBeBare: boolean): Target[] =>
  text.split(/[,;]/, MAX_NAMES).flatMap((name) => (name.trim() && parseName(name.trim(), mayBeBare)) || []);

// Every night's rows repeat the same labels.
const parseUsualNames = memoizeByText((text) => parseNames(text, false));

/** A list of tables as `schema.table`, and of files by their paths. One word is more often a system than a table. */
export const parseLabel = (text: string, mayBeBare = false): Target[] =>
  mayBeBare ? parseNames(text, true) : parseUsualNames(text).map((target) => ({ ...target }));

/** What the user properties Source and Destination name. */
export function readLabels(getProperty: (name: string) => string): Names | undefined {
  const [reads, writes] = [parseLabel(getProperty('source')), parseLabel(getProperty('destination'))];
  return reads.length || writes.length ? { reads, writes } : undefined;
}

export function readDefinedLabels(setting: Setting, step: string): Names | undefined {
  const wired = setting.wiring?.get(step);
  const properties = wired ? listAt(getWrittenStep(wired.step), 'userProperties') : [];
  if (!wired || !properties.length) return undefined;
  const scope = buildScopes(setting)(wired);
  return readLabels((name) => {
    const property = properties.find((one) => getText(one, 'name').toLowerCase() === name);
    return evaluateExpression(getPath(property, 'value'), scope);
  });
}
