import { createAnswerCache } from '@/lib/base/answer-cache';
import {
  findErrorNumbers,
  findHttpStatuses,
  findMashupNumber,
  findOtherCodes,
  findServiceCodes,
  findSparkClasses,
  findSqlServerSeverity,
  findSqlStates,
  findStatedStatuses,
} from './error-codes';
import { classifySqlState } from './error-numbers';
import { toSteadyText } from './signature';
import type { ErrorClass } from './types';
import { summariseError } from './unwrap';

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

// A code is judged by its name, without separators. One that only says that something failed matches neither.

const TRANSIENT_CODE = anyOf(
  'toomanyrequests|throttl|ratelimit|request(?:limitexceeded|blocked)|capacitylimitexceeded|serverbusy|deadlock|concurrent(?!.*not)',
  '(?:service|server|temporarily)unavailable|connection(?:is)?(?:closed|reset|aborted|timeout)|gateway.*(?:offline|unreachable)',
  'sqlbatchwritetimeout|alreadyrunning|refreshinprogress|^aadsts(?:90033|50196)$',
);

const PERMANENT_CODE = anyOf(
  'not(?:found|exists?|allowed|allownull|supported|authori[sz]ed|published|active|defined|enabled)|neverpublished|unsupported|unresolved',
  'unauthori[sz]ed|forbidden|(?:access|permission)denied|authori[sz]ation(?:fail|permission)|authenticationfail|insufficient(?:priv|perm|scope)',
  'tokenrefreshfailed|credentials?(?:notspecified|expired)|(?:secret|password)expired|^aadsts',
  'missing|missed$|mismatch|incompatible|malformed|ambiguous|duplicate|alreadyexists|morecolumns|columnunavailable',
  // .NET and Java call any misuse an invalid operation or state, a closed connection too.
  'invalid(?!operation|state|response|status|sessionid|handle)',
  'conversion|overflow|dividebyzero|cannot(?:cast|parse|merge|upcast)|failedtomerge|multiplesourcerow|violat|parse(?:error|exception)|syntax',
  '^(?:expressionerror|dataformaterror|formulafirewall|(?:name|indentation|import|zerodivision)error)$',
);

const THROTTLED = anyOf(
  'too ?many ?(?:requests|connections|concurrent)|throttl|rate limit|deadlock',
  '(?:exceed|reach|limit|maximum)[^.]{0,60}(?:concurren|simultaneous)|concurren[^.]{0,40}(?:exceeded|reached)',
);

const PERMANENT = anyOf(
  'unauthori[sz]ed|forbidden|not ?authori[sz]ed|authori[sz]ation ?(?:failed|permission)|authentication ?fail|login failed',
  '(?:access|permission)s? (?:is |was )?denied|does not have (?:the )?(?:permission|access)|insufficient ?privileges',
  'invalid[ _]?(?:client|credential|password|username|grant)|credentials? .{0,30}(?:invalid|expired|missing)|(?:secret|password|token|key)s? .{0,60}expired',
  'unable to acquire user token|credentials are required',
  "not[ _]?found|n't found|(?:doesn't|not) ?exist|(?:cannot|could not|can't|couldn't|unable to) (?:be )?(?:find|found|resolve)|no such (?:file|table|column)",
  '(?:blob|file|path|folder|column|table)s? (?:\\S+ )?(?:is |are )?missing|missing (?:required )?(?:blob|file|path|folder|column|table)',
  'invalid ?(?:object|column) ?name|invalid identifier|un(?:resolved|known)[ _]column|ambiguous column|could not be bound|no module named',
  'syntax[ _]?error|incorrect syntax|your SQL syntax|compilation error|must declare the|expects (?:the )?parameter|too many arguments|cannot be evaluated',
  "(?:is|are)(?: not|n't) (?:supported|allowed)|(?:not|never) (?:been )?published|unpublished|(?:cannot|can't) be refreshed(?![^.]*(?:now|moment|time|progress|running))|didn't match any rows",
  "conversion failed|error converting|(?:cannot|can't|couldn't|could not) (?:be )?(?:convert|cast)|incompatible types|schema mismatch",
  'duplicate key|violat[^.]{0,40}constraint|conflicted with the[^.]{0,30}constraint|cannot insert (?:the value )?null',
  '(?:would|will) be truncated|value too (?:long|large)|arithmetic overflow|divi(?:de|sion) by zero',
);

const LOST_CONNECTION = anyOf(
  'connection (?:was |is |has been )?(?:reset|closed|lost|aborted|refused|timed out|forcibly closed|broken)|lost connection|broken pipe',
  'transport-level error|network-related|communication link failure|ECONNRESET|ETIMEDOUT|(?:gateway|runtime).{0,40}(?:offline|unreachable)',
);

const SERVER_TROUBLE = anyOf(
  'service ?unavailable|internal ?server ?error|bad ?gateway|gateway ?time-?out|temporarily unavailable|not currently available|(?:retry|try again) later',
);

/** A server closes the connection after it refuses a sign-in. TLS uses the same words for a connection that dropped. */
const SIGN_IN_REFUSED =
  /(?:login|authentication) failed(?! because the remote| due to)|(?:access|permission) (?:is |was )?denied/i;

const FAULT_IN_CODE = /^(?:Key|Value|Type|Attribute|Index)Error$/;

const FIREWALLED = /forbidden by its access permissions|not allowed to access the server/i;

/** Errors that pass on another server's, or that stop a statement for a reason outside it. */
const PASSED_ON = [596, 3930, 4861, 7303, 7320, 7330, 7399, 7412];
const COLUMN_NOT_FOUND = '10224';

function byNumber(message: string): ErrorClass | undefined {
  const classes = [
    ...findErrorNumbers(message).map(({ errorClass }) => errorClass),
    ...findSqlStates(message).map(classifySqlState),
  ];
  return classes.find(Boolean) ?? (findMashupNumber(message) === COLUMN_NOT_FOUND ? 'permanent' : undefined);
}

function byCode(codes: string[]): ErrorClass | undefined {
  const names = codes.map((code) => code.replace(/[\W_]/g, ''));
  if (names.some((name) => TRANSIENT_CODE.test(name))) return 'transient';
  return names.some((name) => PERMANENT_CODE.test(name)) ? 'permanent' : undefined;
}

function byStatus(statuses: number[], text: string): ErrorClass | undefined {
  const has = (...some: number[]) => statuses.some((status) => some.includes(status));
  // Some APIs throttle with a 403.
  if (has(408, 429, 430, 502, 503, 504) || (has(403) && THROTTLED.test(text))) return 'transient';
  return has(401, 403, 404, 405, 410, 413, 415, 422, 501) ? 'permanent' : undefined;
}

function byWords(text: string): ErrorClass | undefined {
  if (THROTTLED.test(text)) return 'transient';
  if (SIGN_IN_REFUSED.test(text)) return 'permanent';
  // SQL Server says "was not found" of a server that it could not reach.
  if (LOST_CONNECTION.test(text)) return 'transient';
  return PERMANENT.test(text) ? 'permanent' : undefined;
}

/** SQL Server gives a severity of 11 to 16 to what the user must correct. From 50000 the numbers are a team's own. */
function isForUserToCorrect(message: string): boolean {
  const severity = findSqlServerSeverity(message);
  const [first] = findErrorNumbers(message);
  const isSystem =
    !!first && first.number > 100 && first.number < 50_000 && !PASSED_ON.includes(first.number);
  return isSystem && severity >= 11 && severity <= 16;
}

function findClass(message: string, code: string, stepType: string): ErrorClass {
  // Masked, so that neither a table called deadlock_log nor a count of 503 rows can mislead.
  const text = toSteadyText(message);
  const statuses = findHttpStatuses(`code ${code} ${text}`);
  // A firewall is reported under the numbers of a lost connection.
  if (FIREWALLED.test(text)) return 'permanent';
  const otherCodes = findOtherCodes(summariseError(message));
  const decided =
    byNumber(message) ??
    byCode([code, ...findServiceCodes(message), ...findSparkClasses(message)]) ??
    byStatus(findStatedStatuses(`code ${code}; ${text}`), text) ??
    byCode(otherCodes) ??
    byWords(`${code} ${text}`);
  if (decided) return decided;
  if (isForUserToCorrect(message)) return 'permanent';
  if (otherCodes.some((name) => FAULT_IN_CODE.test(name)) && !SERVER_TROUBLE.test(text)) return 'permanent';
  const byBareStatus = byStatus(statuses, text);
  if (byBareStatus) return byBareStatus;
  // Dataflow Gen2 hides its real error behind general words and statuses.
  if (/^refreshdataflow$/i.test(stepType)) return 'investigate';
  if (statuses.includes(500) || SERVER_TROUBLE.test(text)) return 'transient';
  return statuses.includes(400) && !/\bagain\b|\bretry\b/i.test(text) ? 'permanent' : 'investigate';
}

const recallClass = createAnswerCache<ErrorClass>();

/** Whether a rerun is likely to get further: by numbers, then codes, then words. The service's `failureType` is too often wrong. */
export const classifyError = (message: string, code: string, stepType: string): ErrorClass =>
  recallClass(JSON.stringify([code, stepType]) + message, () => findClass(message, code, stepType));
