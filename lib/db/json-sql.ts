import type { Dialect } from '.';

/** SQL on JSON lists, which each database spells in its own way. An element is always `element.value`. */
export interface JsonSql {
  /** For a FROM clause. */
  elementsOf(list: string): string;
  /** The text of an element that is a string. */
  text: string;
  /** Its size in bytes, which is known without reading it. */
  sizeOf(list: string): string;
  /** The elements that meet a condition. */
  keep(list: string, condition: string): string;
  /** Every element, with some of its fields overwritten. */
  overwrite(list: string, fields: Record<string, string>): string;
  /** A column, or else a substitute. */
  choose(condition: string, column: string, substitute: string): string;
}

export const JSON_SQL: Record<Dialect, JsonSql> = {
  sqlite: {
    elementsOf: (list) => `json_each(${list}) element`,
    text: 'element.value',
    sizeOf: (list) => `octet_length(${list})`,
    keep: (list, condition) =>
      `(SELECT json_group_array(element.value) FROM json_each(${list}) element WHERE ${condition})`,
    overwrite: (list, fields) =>
      `(SELECT json_group_array(json_patch(element.value, '${JSON.stringify(fields)}')) FROM json_each(${list}) element)`,
    // A CASE would lose the declared type by which JSON is told from text. A subquery has that of its last part.
    choose: (condition, column, substitute) =>
      `(SELECT ${substitute} WHERE NOT (${condition}) UNION ALL SELECT ${column})`,
  },
  postgres: {
    elementsOf: (list) => `jsonb_array_elements(${list}) element`,
    text: `(element.value #>> '{}')`,
    sizeOf: (list) => `pg_column_size(${list})`,
    keep: (list, condition) =>
      `(SELECT COALESCE(jsonb_agg(element.value), '[]') FROM jsonb_array_elements(${list}) element WHERE ${condition})`,
    overwrite: (list, fields) =>
      `(SELECT COALESCE(jsonb_agg(element.value || '${JSON.stringify(fields)}'), '[]') FROM jsonb_array_elements(${list}) element)`,
    choose: (condition, column, substitute) => `CASE WHEN ${condition} THEN ${column} ELSE ${substitute} END`,
  },
};
