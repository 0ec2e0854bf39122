import { badInput } from '@/lib/errors';
import { type Mapping, loosely } from './mapping';

export type LogOutcome = 'failed' | 'succeeded' | 'started' | 'other';

const WORDS: [LogOutcome, RegExp][] = [
  ['succeeded', /^(noerrors?|(completed?|finished)with(out|no)errors?)$/],
  ['failed', /fail|error|exception|timedout|timeout|abort|fatal|critical|unsuccessful/],
  ['succeeded', /^(succe|complete|finished|end)|(succeeded|success|completed)$|^(ok|done|passed|loaded)$/],
  ['started', /^start|started$|^(inprogress|running|queued|pending|preparing|validating)$/],
  ['other', /^(cancel|skip|blocked|warn|info|debug|inactive|deduped|unknown)/],
];

/** What a log's status word means, if it is a usual one. */
export function outcomeOf(status: string): LogOutcome | undefined {
  const word = loosely(status);
  return WORDS.find(([, pattern]) => pattern.test(word))?.[0];
}

const ALL_WELL = /^(0|ok|success(ful)?|succeeded|completed|no errors?)?\.?$/i;

/** Whether a row of a log is a failure. An unfamiliar status is refused: a guess could hide a failure. */
export function isFailure(
  { failures, columns }: Mapping,
  { status, code, message }: Record<'status' | 'code' | 'message', string>,
): boolean {
  if (Array.isArray(failures)) return failures.some((word) => word.toLowerCase() === status.toLowerCase());
  const hasError = !ALL_WELL.test(code) || !ALL_WELL.test(message);
  const outcome = outcomeOf(status);
  if (outcome === 'succeeded' || outcome === 'failed') return outcome === 'failed';
  if (failures === 'every-row') return !outcome || hasError;
  if (failures === 'with-error') return hasError;
  if (outcome) return false;
  if (status)
    throw badInput(
      `the status "${status.slice(0, 60)}" is unfamiliar: say in a mapping which statuses mean failure (--mapping)`,
    );
  return hasError || !(columns.message || columns.code || columns.status || columns.rowsCopied);
}
