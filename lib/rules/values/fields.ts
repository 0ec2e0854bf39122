import { createAnswerCache } from '@/lib/base/answer-cache';
import { memoizeByText } from '@/lib/base/collections';
import { detachText } from '@/lib/base/detach';
import { badInput } from '@/lib/base/errors';
import { maskForKey } from './key-text';
import { LIMITS } from './limits';
import { redactText } from '@/lib/base/redaction/redact';

const { nameCharacters: MAX_NAME, messageCharacters: MAX_MESSAGE } = LIMITS;

// A notebook's traceback has them.
const COLOUR_CODES = /\x1b\[[\d;]{0,20}m/g;

const GUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

const USUAL_ID = /^(?!00)[\da-f]{8}-[\da-f-]{27}$/;

// Each pass of a loop has one of its own, so remembering these would only push the names out.
const ITERATION_HASH = /^[\da-f]{32}$/;

// Millions of rows repeat a few names, and redacting is the dearest part of reading one.
const redactName = memoizeByText(redactText);

export const isGuid = (text: string) => GUID.test(text);

/** Ids are compared without case, and an all-zero one means none. */
export function cleanId(text: string): string | null {
  if (USUAL_ID.test(text)) return text;
  const id = text
    .trim()
    .replace(/^\{(.*)\}$/, '$1')
    .toLowerCase();
  if (/^[0-]*$/.test(id)) return null;
  if (!/^[\w.:-]{1,100}$/.test(id)) throw badInput(`"${redactText(text).slice(0, 60)}" is not an id`);
  return id;
}

export function cleanName(text: string): string {
  if (text.length > MAX_NAME) throw badInput(`a name or code is longer than ${MAX_NAME} characters`);
  return ITERATION_HASH.test(text) ? text : redactName(text);
}

/** Cut before masking to bound the work, and again after, so that half a secret is never left at the end. */
function cutText(text: string, limit: number, mask: (text: string) => string): string {
  if (!text) return text;
  const clean = mask(
    detachText(text.slice(0, 2 * MAX_MESSAGE))
      .replaceAll('\r\n', '\n')
      .replace(COLOUR_CODES, ''),
  );
  return clean.length > limit ? `${clean.slice(0, limit).toWellFormed()}…` : clean;
}

// An error comes again with each item, retry and log row. One with a secret is redacted each time, which tells of the secret.
const recallHarmless = createAnswerCache<string>((text, redacted) => redacted === text);
const redactMessage = (text: string) => recallHarmless(text, () => redactText(text));

export const cleanMessage = (text: string, limit: number = MAX_MESSAGE) =>
  cutText(text, limit, redactMessage);

/** Text to hash for a row's key, which stays the same when redaction improves. Never store it. */
export const toKeyText = (text: string, limit: number = MAX_MESSAGE) => cutText(text, limit, maskForKey);

export function requireField<T>(value: T | null | undefined, field: string): T {
  if (!value) throw badInput(`${field} is missing`);
  return value;
}
