import { dig, textAt } from '@/lib/json';

// Database sinks that insert unless they are told otherwise.
const INSERTS_BY_DEFAULT = /sql|warehouse|oracle|snowflake|dataexplorer|odbc|deltalake|lakehousetable|kusto/i;

/** Whether running a copy into this sink twice would store its rows twice. */
export function appendsRows(sink: unknown): boolean {
  if (!sink || dig(sink, 'preCopyScript')) return false;
  const behaviour = dig(sink, 'tableActionOption') ?? dig(sink, 'writeBehavior');
  if (behaviour) return typeof behaviour === 'string' && /^(insert|append)$/i.test(behaviour);
  return INSERTS_BY_DEFAULT.test(textAt(sink, 'type')) && !dig(sink, 'sqlWriterStoredProcedureName');
}
