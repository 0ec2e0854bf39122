import { once } from 'es-toolkit';
import { runWithinTime } from '@/lib/base/time-limit';
import { loadSqlLibrary } from './sql-library.cjs';

const [MAX_TEXT, MAX_SHAPE, MAX_NESTING, MAX_STATEMENTS, MAX_PARSE_MS] = [200_000, 20_000, 12, 100, 1000];

const NAME = String.raw`[\w.[\]"]{1,400}`;
const IF_IT_EXISTS = new RegExp(
  String.raw`\bif[\s(]+(?:object_id\s*\(\s*n?'(${NAME})'(?:\s*,\s*n?'u')?\s*\)\s+is\s+not\s+null\)?` +
    String.raw`|exists\s*\(\s*select\s+\S{1,50}\s+from\s+(?:sys\.(?:tables|objects)|information_schema\.tables)\s+where\s+((?:[^()]|\([^()]{0,400}\)){1,600})\))` +
    String.raw`\s*(begin\s+)?((?:truncate\s+table|drop\s+table|delete\s+from)\s+(${NAME}))(\s*;?\s*end\b(?!\s+(?:try|catch)))?`,
  'g',
);
const LITERAL =
  /--[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)|(?:\bn)?'(?:[^']|'')*(?:'|$)|\[[^\]]*(?:\]|$)|"[^"]*(?:"|$)|`[^`]*(?:`|$)|\b\d{2,}\b/g;
export const QUOTED_NAME = /\[[^\]]*\]|"[^"]*"|`[^`]*`/g;
export const INTO_TABLE = /\binto ((?:\[[^\]]*\]|[^\s[])+)(?= from\b)/;
const BOUNDARY =
  /\[[^\]]*\]|"[^"]*"|`[^`]*`|[();]|(?<![@#.])\b(?:truncate|drop|insert|delete|declare|create|select|set(?= @))\b/g;
/** A SELECT belongs to the statement before it, unless that one cannot hold it. */
const HOLDS_NO_SELECT = /^;? ?(truncate|drop|delete|declare|set|insert\b.*\bvalues)\b/;

export const toBareName = (name: string) => name.replace(/[[\]"`]/g, '').trim();

/** "If the table exists, empty it" leaves it as empty as the plain statement does. */
function withoutGuard(
  whole: string,
  ...[asked, filter, begin, statement, table, end]: (string | undefined)[]
) {
  const name = toBareName(table ?? '');
  const parts = [name, ...name.split('.'), 'u', 'base table'];
  const named = [...(filter?.matchAll(/'([^']*)'/g) ?? [])].map(([, text = '']) => toBareName(text));
  const isAboutIt = asked
    ? toBareName(asked) === name
    : named.length > 0 &&
      named.every((one) => parts.includes(one)) &&
      !/\bnot\b|[<>!]|\d\s*=|=\s*\d/.test(filter ?? '');
  return isAboutIt && !begin === !end ? ` ${statement} ` : whole;
}

/**
 * SQL in lower case, without its comments and values, so that rows which differ in a date share one parse.
 * Null where databases would disagree on what is a comment or a value.
 */
export function getStatementShape(sql: string): string | null {
  if (sql.length > MAX_TEXT) return null;
  let plain = true;
  const shape = sql
    .toLowerCase()
    .replace(LITERAL, (found) => {
      if (found.startsWith('--')) return ' ';
      if (found.startsWith('/*')) {
        plain &&= found.endsWith('*/') && !/^\/\*!|.\/\*/s.test(found);
        return ' ';
      }
      return found;
    })
    .replace(IF_IT_EXISTS, withoutGuard)
    .replace(LITERAL, (found) => {
      if (!/^n?'/.test(found)) return /^\d/.test(found) ? '10' : found;
      plain &&= /'.*'$/s.test(found) && !/\\'./s.test(found);
      return "''";
    })
    .replace(/\s+/g, ' ')
    .trim();
  return plain && shape.length <= MAX_SHAPE ? shape : null;
}

/** T-SQL needs no semicolons, but the parser does. A wrong cut leaves a piece that does not parse. */
function split(shape: string): string[] | null {
  const cuts = [0];
  let depth = 0;
  for (const { 0: token, index } of shape.matchAll(BOUNDARY)) {
    if (token === '(' && ++depth > MAX_NESTING) return null;
    if (token === ')') depth--;
    if (depth || !/^[;a-z]/.test(token)) continue;
    if (token !== 'select' || HOLDS_NO_SELECT.test(shape.slice(cuts.at(-1), index))) cuts.push(index);
  }
  const pieces = cuts
    .map((cut, i) =>
      shape
        .slice(cut, cuts[i + 1])
        .replace(/^;/, '')
        .trim(),
    )
    .filter(Boolean);
  return pieces.length > MAX_STATEMENTS ? null : pieces;
}

/** Other spellings of what the parser knows. */
const respelled = (text: string) =>
  text
    .replace(/\btry_(cast|convert)\b/g, '$1')
    .replace(/char ?\( ?max ?\)/g, 'char(10)')
    .replace(/\?a?dfdynamicrangepartitioncondition\b/g, '1 = 1')
    .replace(/\?a?df\w+/g, '1')
    .replace(
      / option ?\([\w ,]*\)$| at time zone ''| for system_time (all|as of '')| within group ?\(order by [^()]*\)/g,
      '',
    )
    .replace(/ with ?\( ?tablockx? ?\)| restart identity$/g, '')
    .replace(/ (except|intersect|minus) (?=\(?select\b)/g, ' union ')
    .replace(/(?<=[\w\]])\.\.(?=[\w[])/g, '.dbo.')
    .replace(
      /\bopenrowset ?\( ?bulk [^()]*\)|\bchangetable ?\( ?changes ([^(), ]+) ?,[^()]*\)/g,
      (_, table?: string) => table ?? '#files',
    )
    .replace(/^(insert [^']*?) output (inserted\.\S+ )+(?=values\b)/, '$1 ')
    .replace(/^set @\w+ ?=/, 'select ')
    .replace(/^truncate (table )?(if exists )?/, 'truncate table ')
    .replace(/^delete (?!from\b|top\b)(\S+)$/, 'delete from $1');

export interface Statement {
  text: string;
  tree: unknown;
}

const parser = once(() => new (loadSqlLibrary().Parser)());

const SETS_AN_OPTION =
  /^set ((nocount|xact_abort|ansi_\w+|quoted_identifier|arithabort) (on|off)|transaction isolation level (read (un)?committed|snapshot))\b ?/;
/** A block or a transaction around the whole changes nothing that it does. */
const WRAPPED = /^begin tran(?:saction)?\b(.*)\bcommit(?: tran(?:saction)?)?[ ;]*$|^begin\b(.*)\bend[ ;]*$/;

/** Null if any of it does not parse. */
export function parseStatements(shape: string): Statement[] | null {
  const texts = split(shape.replace(WRAPPED, '$1$2'))?.flatMap(
    (text) => respelled(text.replace(SETS_AN_OPTION, '')) || [],
  );
  if (!texts) return null;
  const library = parser();
  const parse = (): Statement[] =>
    texts.flatMap((text) =>
      // It knows SELECT INTO only for a name with no schema.
      [
        library.astify(text.startsWith('select') ? text.replace(INTO_TABLE, '') : text, {
          database: 'transactsql',
        }),
      ]
        .flat()
        .map((tree) => ({ text, tree })),
    );
  try {
    // The parser backtracks.
    const statements = runWithinTime(MAX_PARSE_MS, parse);
    return statements.length === texts.length ? statements : null;
  } catch {
    return null;
  }
}
