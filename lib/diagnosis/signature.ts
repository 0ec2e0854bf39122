import { gist, innerCode } from './unwrap';

// A log cuts messages at 4,000 characters. Reading less gives its entry the same signature as the activity's row.
const LENGTH = 1500;

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
const EXTENSION = 'csv|tsv|txt|json|xml|parquet|avro|orc|xlsx?|zip|gz|dat|pdf';

const VARIABLE: [RegExp, string][] = [
  [/\b[a-z][a-z+]{1,10}:\/\/[^\s'"<>]*[^\s'"<>.,;)]/gi, '<url>'],
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, '<id>'],
  [/\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b/g, '<address>'],
  [/(?<=\b(?<!error )name: )[\w.-]*\w/gi, '<name>'],
  [
    new RegExp(
      `\\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:\\d{1,2} ${MONTH}|${MONTH} \\d{1,2}),? \\d{4}\\b`,
      'gi',
    ),
    '<time>',
  ],
  [/\b(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[/.]\d\d?[/.]\d{4})(?:T|\b)/g, '<time> '],
  [/\b\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M\b)?(?:Z|[+-]\d\d:\d\d)?/g, '<time>'],
  [/(?<![^\s'"(=:,])(?:[a-z]:\\|\\\\|\/|[\w.=%-]+\/(?=[\w.=%-]+\/))[^\s'"(),;]*[^\s'"(),;.]/gi, '<path>'],
  [new RegExp(`(?<![^\\s'"(=:,])[^\\s'"(=:,]{1,200}\\.(?:${EXTENSION})\\b(?!\\.\\w)`, 'g'), '<path>'],
  [/\b(?!0x)(?=[a-z]*\d)(?=\d*[a-z])(?:[0-9a-f]{8,}|[a-z0-9]{24,})\b/gi, '<id>'],
];

const NAMES_A_CODE =
  /(?:code|status|error ?(?:number|name|type)|reason|exception|state)["']?\s*(?:[-:=]|is|was)?\s*$/i;
const QUOTED =
  /(?<!\w)'([^']{0,300})'(?!\w)|(?<!\w)"([^"]{0,300})"(?!\w)|`[^`]{1,200}`|\[[^\]]{1,128}\](?:\.\[[^\]]{1,128}\])+/g;

/** A quoted name varies, but a quoted code, JSON key or whole sentence is what tells two errors apart. */
function maskQuoted(
  quoted: string,
  single: string | undefined,
  double: string | undefined,
  at: number,
  text: string,
): string {
  const inner = single ?? double;
  if (inner === undefined) return '<name>';
  const before = text.slice(Math.max(0, at - 30), at);
  const isCode =
    NAMES_A_CODE.test(before) ||
    /(?:message|error|detail)s?["']?\s*[-:=]\s*$/i.test(before) ||
    /^[45]\d\d\b|(?:Error|Exception)$/.test(inner);
  const isKey = double !== undefined && text[at + quoted.length] === ':';
  const isSentence = inner.split(' ').length > 4 && !/^(?:<path>|\/)/.test(inner);
  return isCode || isKey || isSentence ? ` ${inner.replace(QUOTED, maskQuoted)} ` : '<name>';
}

const BEFORE_ERROR_NUMBER =
  /(?:(?:code|status|error|errno|err|number|http(?:\/[\d.]+)?|returned|responded with|response|msg|sqlstate|hresult)["']?[\s:=#(-]*(?:is |was |of )?|\b(?:ORA|PLS|TNS|SQL|DF|AADSTS|HY|ERR|E)-?)$/i;
const BEFORE_COUNT = /(?:row|line|record|column|page|part|batch|order|invoice|serial)\s*number[\s:=]*$/i;
const AFTER_HTTP_STATUS =
  /^\)?[\s:(-]*(?:bad|unauth|payment|forbid|not ?(?:found|allowed|accept|impl)|method|request ?(?:time|ent)|conflict|gone|precond|payload|unproc|unsupp|locked|too ?many|internal|service ?un|gateway|client error|server error|error)/i;

function maskNumber(number: string, at: number, text: string): string {
  const before = text.slice(Math.max(0, at - 30), at);
  const after = text.slice(at + number.length, at + number.length + 30);
  const isStatus =
    /^[45]\d\d$/.test(number) &&
    (AFTER_HTTP_STATUS.test(after) ||
      (/(?:\(|with|got|received|failed:?|^) ?$/i.test(before) && !/^ ?[a-z]/.test(after)));
  const isErrorNumber =
    number.startsWith('0x') ||
    (BEFORE_ERROR_NUMBER.test(before) &&
      !BEFORE_COUNT.test(before) &&
      !/^ (?:rows|records|items|files)/.test(after));
  return isStatus || isErrorNumber ? number : '#';
}

/** What stays the same each time an error comes back. When in doubt it keeps text: splitting is the lesser harm. */
export function signatureOf(message: string, code: string): string {
  const side = /Failure happened on '(\w+)' side/.exec(message)?.[1] ?? '';
  const text = VARIABLE.reduce(
    (result, [pattern, mask]) => result.replace(pattern, mask),
    gist(message).slice(0, LENGTH),
  )
    .replace(QUOTED, maskQuoted)
    .replace(/\b0x[0-9a-f]+\b|\d+(?:[.,]\d+)*/gi, maskNumber);
  return [side, innerCode(message), text || code]
    .join(' ')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 600)
    .toWellFormed();
}
