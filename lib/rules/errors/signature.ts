import { createAnswerCache } from '@/lib/base/answer-cache';
import { findCodedCause } from './coded-cause';
import { maskValues } from './mask';
import { summariseError, findInnerCode } from './unwrap';

// A log cuts messages at 4,000 characters. Reading less gives its entry the same signature as the activity's row.
const READ = 3000;
// Well short of what was read, so that where the reading stopped does not show.
const KEPT = 1200;

// An error's signature, its class and its outage all start from this text.
const recallSteadyText = createAnswerCache<string>();

/** The words of an error that do not vary. */
export const toSteadyText = (message: string) =>
  recallSteadyText(message, () => maskValues(summariseError(message).slice(0, READ)));

function buildSignature(message: string, code: string): string {
  const side = /Failure happened on (?:the )?'(\w+)' side/.exec(message)?.[1] ?? '';
  const text = toSteadyText(message);
  const coded = findCodedCause(message.slice(0, READ), text);
  const parts = coded
    ? [coded.oneSided ? '' : side, coded.cause]
    : [side, findInnerCode(message).replace(/^UserError(?=\w)/, ''), text || code];
  return parts.join(' ').toLowerCase().replace(/\s+/g, ' ').trim().slice(0, KEPT).toWellFormed();
}

const recallSignature = createAnswerCache<string>();

/** What stays the same each time an error comes back. */
export const getErrorSignature = (message: string, code: string) =>
  // The code counts only where there are no words, so a log entry shares the answer of its activity run.
  toSteadyText(message)
    ? recallSignature(message, () => buildSignature(message, ''))
    : buildSignature(message, code);
