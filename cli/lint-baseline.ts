import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { attempt } from 'es-toolkit';
import { badInput, getErrorMessage } from '@/lib/base/errors';
import { Baseline } from '@/lib/rules/lint/baseline';

/** A CI runs in the repository's root. */
export const toRepositoryPath = (file: string) => relative('.', file).split(sep).join('/');

export function readBaseline(path: string) {
  const [error, bytes] = attempt(() => readFileSync(path));
  if (!bytes) throw badInput(`The baseline cannot be read: ${getErrorMessage(error)}`);
  // Windows PowerShell redirects into UTF-16.
  const [, baseline] = attempt(() => Baseline.parse(JSON.parse(legacyHookDecode(bytes))));
  if (!baseline) throw badInput(`${path} is not a baseline. Make one with \`failpath lint FOLDER --json\`.`);
  return baseline;
}
