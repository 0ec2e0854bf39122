// Where the backups go that nobody named a file for: the Blob container if there is one, and otherwise the data folder.
import { createReadStream, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeBlob } from '@/lib/base/blob-storage';
import type { Location } from './connect';

export interface BackupPlace extends Location {
  storageUrl?: string;
}

export const getBackupsFolder = (dataDir: string) => join(dataDir, 'backups');

/** Moves a file from the backups folder to where it is kept, and says where that is. */
export async function shelveBackup({ storageUrl }: BackupPlace, path: string): Promise<string> {
  if (!storageUrl) return path;
  const name = `backups/${basename(path)}`;
  await writeBlob(storageUrl, name, createReadStream(path));
  rmSync(path);
  return `${storageUrl}/${name}`;
}

function removeMatching(folder: string, pattern: RegExp) {
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (pattern.test(name)) rmSync(join(folder, name), { recursive: true, force: true });
}

/** Each is as large as the database, or holds a key. Call it only while no other restore can be running. */
export function clearKilledRestores({ dataDir }: Location): void {
  removeMatching(dataDir, /^(restoring-\w{6}|secret\.\w+\.partial)$/);
  removeMatching(getBackupsFolder(dataDir), /^before-restore-\w+\.db\.partial(-\w+)?$/);
}
