import { steadyText } from './signature';
import type { ErrorClass } from './types';
import { innerCode } from './unwrap';

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

// "Msg 515" and "error number 547" are SQL Server's own numbers, not HTTP statuses.
const status = (numbers: string) => `(?<!(?:msg|number)\\W{0,3})\\b(?:${numbers})\\b`;

const THROTTLED = anyOf(status('429|430'), 'too ?many ?requests', 'throttl', 'rate limit', 'deadlock');

const PERMANENT = anyOf(
  status('401|403|404'),
  'unauthori[sz]ed|forbidden|not ?authori[sz]ed|authori[sz]ation ?(?:failed|permission)|authentication ?fail|login failed',
  '(?:access|permission)s? (?:is |was )?denied|does not have (?:the )?(?:permission|access)|insufficient ?privileges',
  'invalid[ _]?(?:client|credential|password|username|grant)|credentials? .{0,30}(?:invalid|expired|missing)|(?:secret|password|token|key)s? .{0,60}expired',
  'AADSTS\\d|TokenRefreshFailed|unable to acquire user token',
  "not[ _]?found|(?:doesn't|not) ?exist|(?:cannot|could not|can't|couldn't|unable to) (?:be )?(?:find|found|resolve)|no such (?:file|table|column)",
  '(?:blob|file|path|folder|column|table)s? (?:\\S+ )?(?:is |are )?missing|missing (?:required )?(?:blob|file|path|folder|column|table)',
  'invalid ?(?:object|column) ?name|invalid identifier|un(?:resolved|known)[ _]column',
  'syntax[ _]?error|incorrect syntax|ParseException|InvalidTemplate',
);

const LOST_CONNECTION = anyOf(
  'connection (?:was |is |has been )?(?:reset|closed|lost|aborted|refused|timed out|forcibly closed|broken)|lost connection|broken pipe',
  'transport-level error|network-related|communication link failure|ECONNRESET|ETIMEDOUT|(?:gateway|runtime).{0,40}(?:offline|unreachable)',
);

const SERVER_TROUBLE = anyOf(
  status('408|50[0-4]'),
  'service ?unavailable|internal ?server ?error|bad ?gateway|gateway ?time-?out|temporarily unavailable|not currently available|(?:retry|try again) later',
);

const FIREWALLED = /forbidden by its access permissions|not allowed to access the server/i;

/** Whether a rerun is likely to get further, judged by the error's text. The service's `failureType` is too often wrong. */
export function classifyError(message: string, code: string, stepType: string): ErrorClass {
  // Masked, so that neither a table called deadlock_log nor a count of 503 rows can mislead.
  const text = `code ${code} ${innerCode(message)} ${steadyText(message)}`;
  if (THROTTLED.test(text)) return 'transient';
  // SQL Server says "was not found" of a server that it could not reach.
  if (LOST_CONNECTION.test(text) && !FIREWALLED.test(text)) return 'transient';
  if (PERMANENT.test(text) || FIREWALLED.test(text)) return 'permanent';
  // Dataflow Gen2 hides its real error behind such general words.
  if (/^refreshdataflow$/i.test(stepType)) return 'investigate';
  return SERVER_TROUBLE.test(text) ? 'transient' : 'investigate';
}
