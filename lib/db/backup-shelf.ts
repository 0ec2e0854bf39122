// Where the backups go that nobody named a file for: the Blob container if there is one, and otherwise the data folder.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { hasBlob, readBlob, writeBlob } from '@/lib/base/blob-storage';
import type { Location } from './connect';
import { writeWhole } from './drivers';

export interface BackupPlace extends Location {
  storageUrl?: string;
}

export const getBackupsFolder = (dataDir: string) => join(dataDir, 'backups');

const getBlobName = (path: string) => `backups/${basename(path)}`;

/** Moves a file from the backups folder to where it is kept, and says where that is. */
export async function shelveBackup({ storageUrl }: BackupPlace, path: string): Promise<string> {
  if (!storageUrl) return path;
  const name = getBlobName(path);
  await writeBlob(storageUrl, name, createReadStream(path));
  rmSync(path);
  return `${storageUrl}/${name}`;
}

/** Frees a backup's name for a newer one. Its new name comes from its content, so a start that keeps failing fills no disk. */
export async function moveBackupAside(place: BackupPlace, path: string): Promise<void> {
  const [{ storageUrl }, name] = [place, getBlobName(path)];
  if (storageUrl && (await hasBlob(storageUrl, name)))
    await writeWhole(path, (partial) => writeFile(partial, readBlob(storageUrl, name)));
  if (!existsSync(path)) return;
  const hash = createHash('sha256');
  for await (const bytes of createReadStream(path)) hash.update(bytes as Buffer);
  const aside = path.replace(/\.db$/, `-earlier-${hash.digest('hex').slice(0, 12)}.db`);
  renameSync(path, aside);
  await shelveBackup(place, aside);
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
