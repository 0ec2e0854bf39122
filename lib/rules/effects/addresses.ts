import type { Target } from '@/lib/rules/facts/effects';
import { isGuid } from '@/lib/rules/values/fields';
import { hostOf, nameFolder } from './places';
import { nameTable } from './sql';

/** A table or folder in OneLake also says which workspace it is in, by id or by name. */
export type Addressed = Target & { workspace?: string };

const ONELAKE = /(^|[.-])onelake\.|\.z\w\w\.(dfs|blob)\.fabric\./;
const DATA_FILE = /\.(csv|tsv|txt|jsonl?|parquet|avro|orc|xlsx?|xml|zip|gz|dat)$/i;

export const isDataFile = (name: string) => DATA_FILE.test(name);

/** A partition or a single file belongs to the folder or table that holds it. */
function cutToWhole(segments: string[]): string[] {
  const end = segments.findIndex((segment) => /=|^_delta_log$/.test(segment) || isDataFile(segment));
  return end < 0 ? segments : segments.slice(0, end);
}

function nameInOneLake([workspace = '', item = '', area, ...rest]: string[]): Addressed | null {
  const target =
    area === 'tables' && rest.length ? nameTable(rest.slice(0, 2)) : area === 'files' && nameFolder(...rest);
  return target ? { ...target, host: isGuid(item) ? item : `${workspace}/${item}`, workspace } : null;
}

/** Names the table or folder at an address in Azure Storage or OneLake as a definition would. Null for any other address. */
export function nameAddress(address: string): Addressed | null {
  if (!address.includes('://')) return null;
  const [, container, server = '', path = ''] =
    /^(?:abfss?|wasbs?|https):\/\/(?:([^@/:]+)@)?([^@/:?]+)(?::\d+)?(\/[^?#]*)?(?:[?#].*)?$/.exec(
      address.toLowerCase().replaceAll('%20', ' '),
    ) ?? [];
  const segments = cutToWhole([container ?? '', ...path.split('/')].filter(Boolean));
  if (ONELAKE.test(server)) return nameInOneLake(segments);
  const folder = /\.(blob|dfs)\.core\./.test(server) && nameFolder(...segments);
  return folder ? { ...folder, host: hostOf(server) } : null;
}
