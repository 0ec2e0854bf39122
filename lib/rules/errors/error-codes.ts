import { uniq } from 'es-toolkit';
import { DATABASES, type Meaning } from './error-numbers';

// The parts of a message that no translation or rewording changes.

/** What the first matching group of each match holds, once each. */
function found(text: string, pattern: RegExp): string[] {
  // Most find nothing, and `matchAll` would first copy the pattern.
  if (text.search(pattern) < 0) return [];
  return uniq([...text.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? ''));
}

export interface ErrorNumber extends Partial<Meaning> {
  database: string;
  number: number;
}

export const findErrorNumbers = (message: string): ErrorNumber[] =>
  DATABASES.flatMap(({ name, written, echoes, meanings }) =>
    uniq(found(message, written).map(Number))
      .filter((number) => !echoes.includes(number))
      .map((number) => ({ database: name, number, ...meanings.get(number) })),
  );

export const findSqlServerSeverity = (message: string) =>
  Number(/\b(?:Class ?[=:]|Severity:|Msg \d+, \p{L}+) ?(\d\d)\b/u.exec(message)?.[1]);

const STATE = '(?:\\d[0-9A-Z]|HY|IM)[0-9A-Z]{3}';
const SQL_STATE = new RegExp(
  `\\b(?:SQL ?STATE|Sql ?State|sqlstate|SQL state)\\W{1,4}(${STATE})\\b|ERROR \\[(${STATE})\\]|\\[(${STATE})\\] ?\\[|\\b\\d{4,6} \\((${STATE})\\):|(?:^|Message=|Exception[^:]{0,15}: |PostgreSQL: |: ')(${STATE}): `,
  'g',
);

export const findSqlStates = (message: string) => found(message, SQL_STATE);

/** The codes that Data Factory, Fabric and Azure Storage write inside a message, outermost first. */
export const findServiceCodes = (message: string) =>
  found(
    message,
    /\b[Ee]rror ?[Cc]ode\\?["']?(?:=|: ?)\\?["']?([A-Z][\w-]*[a-z][\w-]*)|\b(DF-[A-Za-z0-9]+-\w+)|\b(AADSTS\d+)|\[(TooManyRequestsForCapacity)\]/g,
  ).map((code) => code.replace(/^UserError(?=\w)/, ''));

/** Spark's and Delta's error classes, without the subclass that only says whether a hint follows. */
export const findSparkClasses = (message: string) =>
  found(message, /(?<![\].])\[([A-Z]+(?:_[A-Z0-9]+)+)(?:\.[A-Z_]+)?\](?= )(?<!(?:column|table|object) \S+)/g);

/** Power Query's reasons, the codes in an API's reply, and the types of exceptions. */
export const findOtherCodes = (message: string) =>
  found(
    message,
    /\b((?:Expression|DataFormat|DataSource|Formula)\.[A-Z]\w+)|Mashup Exception ((?:Expression|Data Format) Error)|"(?:code|error|error_?code|reason)\\?" ?: ?\\?"([A-Za-z][\w.]+)\\?"|\b([A-Z]\w+(?:Error|Exception))\b(?!['"\]])/g,
  );

export const findMashupNumber = (message: string) => /\bMashup\.ErrorCode ?= ?(\d+)/.exec(message)?.[1];

const STATUS_NAMES: Record<string, number> = {
  badrequest: 400,
  unauthorized: 401,
  forbidden: 403,
  notfound: 404,
  requesttimeout: 408,
  toomanyrequests: 429,
  internalservererror: 500,
  badgateway: 502,
  serviceunavailable: 503,
  gatewaytimeout: 504,
};

/** Takes masked text, in which a count of 503 rows is no longer a number. */
export const findHttpStatuses = (masked: string) =>
  found(
    masked,
    // "Msg 515" and "error number 547" are SQL Server's own numbers.
    /(?<!(?:msg|number)\W{0,3}|[\w.-])([45]\d\d)\b|status ?(?:code)?\W{1,5}([a-z]+)/gi,
  ).flatMap((status) => Number(status) || (STATUS_NAMES[status.toLowerCase()] ?? []));

const STATED_STATUS =
  /(?:status|code|http|returned|respon[sd]|server error)[\w/.]*(?: \w+){0,4}?\W{1,5}[45]\d\d\b|\b[45]\d\d\W{1,3}(?:bad|unauth|forbid|not ?found|too ?many|service ?un|gateway|(?:client|server) error)|status ?(?:code)?\W{1,5}[a-z]+\b(?!\W{1,5}\d)/gi;

/** Those that the words around them show to be statuses. A bare 503 may be a value in the data. */
export const findStatedStatuses = (masked: string) =>
  findHttpStatuses((masked.match(STATED_STATUS) ?? []).join('; '));
