import type { ErrorClass } from './types';
import { gist, innerCode } from './unwrap';

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

const status = (numbers: string) => `(?:status|code|http|error)\\W{0,6}(?:${numbers})\\b`;

const THROTTLED = anyOf(status('429|430'), 'too ?many ?requests', 'throttl', 'rate limit', 'deadlock');

const PERMANENT = anyOf(
  status('401|403|404'),
  'unauthori[sz]ed|forbidden|not ?authori[sz]ed|authori[sz]ation ?(?:failed|permission)|authentication ?fail|login failed',
  '(?:access|permission)s? (?:is |was )?denied|does not have (?:the )?(?:permission|access)|insufficient ?privileges',
  'invalid (?:client|credential|password|username)|credentials? .{0,30}(?:invalid|expired|missing)|(?:secret|password|token|key)s? .{0,60}expired',
  'AADSTS\\d|TokenRefreshFailed|unable to acquire user token',
  "not[ _]?found|(?:does not|doesn't|not) exist|(?:cannot|could not|can't) (?:be )?(?:find|found|resolved)|no such (?:file|table|column)",
  '(?:blob|file|path|folder|column|table) is missing|missing (?:blob|file|path|folder|column|table)|invalid (?:object|column) name|unresolved_column',
  'syntax ?error|incorrect syntax|ParseException|InvalidTemplate',
);

const LOST_CONNECTION = anyOf(
  'connection (?:was |has been )?(?:reset|closed|lost|aborted|refused|timed out|forcibly closed|broken)|lost connection|broken pipe',
  'transport-level error|network-related|communication link failure|ECONNRESET|ETIMEDOUT|(?:gateway|runtime).{0,40}(?:offline|unreachable)',
);

const SERVER_TROUBLE = anyOf(
  status('408|5\\d\\d'),
  'service ?unavailable|internal ?server ?error|bad ?gateway|gateway ?time-?out|temporarily unavailable|not currently available|(?:retry|try again) later',
);

const FIREWALLED = /forbidden by its access permissions|not allowed to access the server/i;

/** Whether a rerun is likely to get further, judged by the error's text. The service's `failureType` is too often wrong. */
export function classifyError(message: string, code: string, stepType: string): ErrorClass {
  const text = `${code} ${innerCode(message)} ${gist(message).slice(0, 2000)}`;
  if (THROTTLED.test(text)) return 'transient';
  // SQL Server says "was not found" of a server that it could not reach.
  if (LOST_CONNECTION.test(text) && !FIREWALLED.test(text)) return 'transient';
  if (PERMANENT.test(text) || FIREWALLED.test(text)) return 'permanent';
  // Dataflow Gen2 hides its real error behind such general words.
  if (/^refreshdataflow$/i.test(stepType)) return 'investigate';
  return SERVER_TROUBLE.test(text) ? 'transient' : 'investigate';
}
