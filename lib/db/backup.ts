// A backup is a SQLite database, whichever database it was taken from. So an old one upgrades by the ordinary migrations.
import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from 'es-toolkit';
import { readBlob } from '@/lib/base/blob-storage';
import { badInput, getErrorMessage } from '@/lib/base/errors';
import type { BackupPlace } from './backup-shelf';
import type { Location } from './connect';
import { copySqlite, withSqlite, writeWhole } from './drivers';
import { migrateSqlite } from './migration-scripts';
import { countRows, exportTables, importTables } from './transfer';

const totalRows = async (path: string) => sum(Object.values(await countRows(path)));

/** Safe while Failpath is serving. The encryption key goes in only if it is given. */
export async function writeBackup(location: Location, path: string, migrations: string, key?: string) {
  if (existsSync(path)) throw badInput(`${path} already exists. Name a new file.`);
  await writeWhole(path, async (partial) => {
    await exportTables(location, partial, migrations);
    if (key)
      await withSqlite(partial, {}, (file) =>
        file.exec('CREATE TABLE _key (value TEXT)').prepare('INSERT INTO _key VALUES (?)').run(key),
      );
  });
  return { rows: await totalRows(path), bytes: statSync(path).size };
}

/** Reads a backup through, and gives the key that it holds. */
async function checkBackup(path: string, name: string): Promise<string | null> {
  if (!existsSync(path)) throw badInput(`${name} does not exist.`);
  return withSqlite(path, { readonly: true }, (file) => {
    const has = (table: string) => file.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(table);
    if (!has('_migrations') || !has('Incident')) throw new Error('it has none of its tables');
    if (file.pragma('quick_check(1)', { simple: true }) !== 'ok') throw new Error('it is damaged');
    return has('_key') ? (file.prepare<[], string>('SELECT value FROM _key').pluck().get() ?? null) : null;
  }).catch((error: unknown) => {
    throw badInput(`${name} is not a whole Failpath backup (${getErrorMessage(error)}).`);
  });
}

/** Copies a backup, from a file or from the Blob container, and gives the key that it holds. */
async function fetchBackup({ storageUrl }: BackupPlace, source: string, copy: string) {
  if (!source.startsWith('https://')) {
    const key = await checkBackup(source, source);
    await copySqlite(source, copy);
    return key;
  }
  if (!storageUrl || !source.startsWith(`${storageUrl}/`))
    throw badInput('That address is not in the container in FAILPATH_STORAGE_URL. Download the file first.');
  await writeFile(copy, readBlob(storageUrl, source.slice(storageUrl.length + 1)));
  return checkBackup(copy, source);
}

/** Replaces all that a migrated database holds. `beforeReplacing` runs once the backup is known to be good. */
export async function restoreBackup(
  place: BackupPlace,
  source: string,
  migrations: string,
  beforeReplacing?: (key: string | null) => Promise<void>,
) {
  mkdirSync(place.dataDir, { recursive: true, mode: 0o700 });
  const scratch = mkdtempSync(join(place.dataDir, 'restoring-'));
  try {
    const upgraded = join(scratch, 'backup.db');
    const key = await fetchBackup(place, source, upgraded);
    await migrateSqlite(upgraded, migrations);
    await beforeReplacing?.(key);
    await importTables(place, upgraded);
    return { rows: await totalRows(upgraded), key };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
