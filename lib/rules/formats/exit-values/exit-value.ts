import { badInput } from '@/lib/base/errors';
import { isObject } from '@/lib/base/json';
import { getCellText } from '@/lib/rules/values/cells';
import { DEFAULT_ERROR_WORDS, findOutcomes, findFailureReports } from './exit-reports';
import { cleanMessage } from '@/lib/rules/values/fields';
import { LIMITS } from '@/lib/rules/values/limits';

const KEPT = 2000;
const MAX_DEPTH = 6;
const EXIT_KEY = /^(?:exit_?val(?:ue)?|run_?output|notebook_?output)$/i;
/** Where other activities return the customer's rows, whose columns may have any name. */
const DATA_KEY = /^(?:firstRow|value|resultSets)$/i;

/** Each service, and each kind of notebook, nests it differently. */
function findExitValue(holder: unknown, depth: number): string {
  if (!isObject(holder) || depth > MAX_DEPTH) return '';
  for (const key in holder) {
    const value = holder[key];
    const found = EXIT_KEY.test(key)
      ? getCellText(value)
      : typeof value === 'object' && !DATA_KEY.test(key) && findExitValue(value, depth + 1);
    if (found) return found;
  }
  return '';
}

/** The first few different ones, as JSON. */
function firstOf(fields: Iterable<{ key: string; value: string }>): string[] {
  const pairs = new Set<string>();
  for (const { key, value } of fields)
    if (pairs.add(`${JSON.stringify(key)}: ${JSON.stringify(cleanMessage(value, 200))}`).size >= 4) break;
  return [...pairs];
}

/** A notebook's exit value. Of a long one, what it says of its outcome goes first, so that cutting it loses no failure. */
export function readExitValue(output: unknown): string | undefined {
  const whole = findExitValue(output, 0);
  if (whole.length > LIMITS.exitValueCharacters)
    throw badInput(`the exit value is larger than ${LIMITS.exitValueCharacters / 1e6} MB`);
  const kept = cleanMessage(whole, KEPT);
  if (kept === whole || !kept.endsWith('…')) return kept || undefined;
  const reports = firstOf(findFailureReports(whole, DEFAULT_ERROR_WORDS));
  const [stillSaid] = findFailureReports(kept, DEFAULT_ERROR_WORDS);
  const outcome = reports.length ? reports : firstOf(findOutcomes(whole));
  if (!outcome.length || (stillSaid && !/^["[{(]/.test(kept))) return kept;
  return cleanMessage(`{${outcome.join(', ')}}\n${kept}`, KEPT);
}
