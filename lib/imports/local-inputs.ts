import { posix } from 'node:path';
import { sumBy } from 'es-toolkit';
import { folderStore } from '@/lib/connectors/delta/folder-store';
import { LOG_FOLDER } from '@/lib/connectors/delta/log-files';
import { openDeltaTable } from '@/lib/connectors/delta/table';
import type { Finding } from '@/lib/formats/input-file';
import type { ReadOptions } from '@/lib/formats/options';
import { numbered } from '@/lib/formats/numbered';
import { readTable } from '@/lib/formats/read-table';
import { type LocalFile, localFiles } from './local-files';

async function* readDelta(folder: string, options: ReadOptions): AsyncGenerator<Finding> {
  // Said first, so that a table which cannot be opened is a fault and not a file of no known kind.
  yield { format: 'delta' };
  const table = await openDeltaTable(folderStore(folder));
  yield* readTable(table.columns, numbered(table.rows()), options);
}

const tidy = (path: string) => posix.join(path.replaceAll('\\', '/'), '/');

/** Like `localFiles`, but a Delta table is one input. Its Parquet files alone would bring back deleted rows. */
export function localInputs(paths: string[]) {
  const files = localFiles(paths);
  const folderOf = ({ path }: LocalFile) => {
    const parent = posix.dirname(path);
    return posix.basename(parent) === LOG_FOLDER ? posix.dirname(parent) : [];
  };
  const folders = [...new Set(files.filter(({ named }) => !named).flatMap(folderOf))];
  const isIn = (folder: string, { path, named }: LocalFile) =>
    !named && (folder === '.' || path.startsWith(tidy(folder)));

  const tables = folders.map((path) => ({
    path,
    named: paths.some((given) => tidy(given) === tidy(path)),
    size: sumBy(files, (file) => (isIn(path, file) ? file.size : 0)),
    async *parts(options: ReadOptions) {
      yield { path, findings: readDelta(path, options) };
    },
  }));
  return [...files.filter((file) => !folders.some((folder) => isIn(folder, file))), ...tables];
}
