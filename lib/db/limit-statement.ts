import { memoize } from 'es-toolkit';
import { type Dialect, type Reader, raw } from '.';
import { JSON_SQL } from './json-sql';
import { OWN_LOOKUPS, listOwnSets } from './own-rows';
import { type Rule, SHARED, type Table, listTableRules } from './table-rules';

const WHOLE = '/* whole */ ';

/** Names a table past any limit to workspaces. Use it only for ids, times and yes or no, never for names or text. */
export const whole = (table: Table) => raw(`${WHOLE}"${table}"`);

/** The occurrences `o` of the visible incidents `i`. The join is filter enough, and far cheaper than the rule for occurrences. */
export const OWN_FAILURES = raw(`${WHOLE}"Occurrence" o JOIN "Incident" i ON i."id" = o."incidentId"`);

/** The same filter for a row with an `incidentId`, where a join would spoil the plan. */
export const isOfOwnIncident = ({ limit }: Reader, alias: string) =>
  raw(limit ? `EXISTS (SELECT 1 FROM "Incident" own WHERE own."id" = ${alias}."incidentId")` : 'true');

/** A function that each SQLite connection is given. It is slow, so only a limit with letters beyond ASCII uses it. */
export const UNICODE_LOWER = 'unicode_lower';

/** A function that SQLite's connection for raw reads is given, to ask in place of `own_pipelines`. */
export const IS_OWN_PIPELINE = 'is_own_pipeline';
const AMONG_OWN_PIPELINES = /(\w+\."\w+") IN \(SELECT "id" FROM own_pipelines\)/g;

const SCHEMA = { sqlite: 'main.', postgres: 'public.' };

/** In hexadecimal, so that no name can end its quotes. */
function quoteText(text: string, dialect: Dialect): string {
  const hex = Buffer.from(text).toString('hex');
  return dialect === 'sqlite' ? `CAST(x'${hex}' AS TEXT)` : `convert_from(decode('${hex}', 'hex'), 'UTF8')`;
}

/** The CASE keeps the rule out of the planner's choices, so a query runs as it was tuned to. */
function selectVisible(table: string, { rows, columns }: Rule): string {
  const list =
    columns && Object.entries(columns).map(([name, mask]) => `${mask(`t."${name}"`)} AS "${name}"`);
  return `SELECT ${list?.join(', ') ?? '*'} FROM "${table}" t WHERE CASE WHEN ${rows} THEN true ELSE false END`;
}

function compileRules(dialect: Dialect, asksFunction: boolean) {
  const qualify = (select: string) =>
    (asksFunction ? select.replace(AMONG_OWN_PIPELINES, `${IS_OWN_PIPELINE}($1)`) : select)
      .replace(/"[A-Z]\w*"/g, `${SCHEMA[dialect]}$&`)
      .replace(/\s+/g, ' ');
  const rules: [string, Rule][] = Object.entries(listTableRules(JSON_SQL[dialect]));
  const define = (how: string, selects: Record<string, string>) =>
    Object.entries(selects).map(([name, select]) => ({
      name,
      text: `${name} AS ${how} (${qualify(select)})`,
    }));
  return {
    sets: [
      ...define('MATERIALIZED', listOwnSets(JSON_SQL[dialect])),
      ...define('NOT MATERIALIZED', OWN_LOOKUPS),
    ],
    tables: new Map(
      rules
        .filter(([, rule]) => rule !== SHARED)
        .map(([table, rule]) => [
          table,
          `"${table}" AS NOT MATERIALIZED (${qualify(selectVisible(table, rule))})`,
        ]),
    ),
  };
}

const getRules = memoize((dialect: Dialect) => compileRules(dialect, false));
const getRulesThatAsk = memoize((dialect: Dialect) => compileRules(dialect, true));

/** Takes the pieces of a statement's text that lie between its values, and gives the same number back. */
export type LimitStatement = (pieces: readonly string[]) => string[];

/** Makes a query see only some workspaces, by putting a filtered table of the same name before each that it reads. */
export function createStatementLimiter(
  dialect: Dialect,
  workspaces: readonly string[],
  asksFunction = false,
): LimitStatement {
  const { sets, tables } = (asksFunction ? getRulesThatAsk : getRules)(dialect);
  const lower = dialect === 'sqlite' && /\P{ASCII}/u.test(workspaces.join()) ? UNICODE_LOWER : 'LOWER';
  // PostgreSQL's LOWER follows its locale, and some names are stored as JavaScript lowered them.
  const spellings = new Set(workspaces.flatMap((name) => [name, name.toLowerCase()]));
  const rows = [...spellings].map((name) => `(LOWER(${quoteText(name, dialect)}))`);
  const names = `own_names("name") AS MATERIALIZED (VALUES ${rows.join(', ') || '(CAST(NULL AS TEXT))'})`;

  function listShadows(text: string): string[] {
    const named = new Set(text.match(/(?<!main\.|public\.|main\."|public\.")\b[A-Z][a-z]\w*/g));
    const parts = [...named].flatMap((name) => tables.get(name) ?? []);
    for (const set of sets.toReversed())
      if (parts.some((part) => part.includes(set.name))) parts.unshift(set.text);
    return parts;
  }

  return (pieces) => {
    // A change is not filtered: its target was looked up first, and what it marks for judging must be complete.
    if (/^\s*(INSERT|UPDATE|DELETE)\b/i.test(pieces[0] ?? '')) return [...pieces];
    const [first = '', ...rest] = pieces.map((piece) =>
      piece.replace(/`main`\.|"public"\./g, '').replaceAll(WHOLE, SCHEMA[dialect]),
    );
    const shadows = listShadows([first, ...rest].join(' '));
    if (!shadows.length) return [first, ...rest];
    const [start = '', recursive = ''] = /^\s*WITH\s+(RECURSIVE\s+)?/i.exec(first) ?? [];
    const joint = start ? ',' : '';
    return [
      `WITH ${recursive}${[names, ...shadows].join(', ').replaceAll('LOWER(', `${lower}(`)}${joint} ${first.slice(start.length)}`,
      ...rest,
    ];
  };
}
