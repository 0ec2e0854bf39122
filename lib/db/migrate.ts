import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { badInput, getErrorMessage } from '@/lib/base/errors';
import { describeFault } from '@/lib/base/logging/faults';
import { type BackupPlace, getBackupsFolder, moveBackupAside, shelveBackup } from './backup-shelf';
import { getSqliteFile } from './connect';
import { writeWhole } from './drivers';
import { migratePostgres, migrateSqlite } from './migration-scripts';
import { exportTables } from './transfer';

interface Upgrade extends BackupPlace {
  skipsUpgradeBackup?: boolean;
  /** The backup then takes another name, since the usual one may be the very file that is to be restored. */
  isRestoring?: boolean;
}

/** Applies every new migration or none, after backing up a database that holds tables. Several processes may call it at once. */
export async function migrate(place: Upgrade, migrations: string): Promise<void> {
  const { dataDir, databaseUrl } = place;

  async function backUp(firstDue: string) {
    if (place.skipsUpgradeBackup) return;
    const name = `before-${place.isRestoring ? 'restore-and-' : ''}${firstDue.replace(/\.sql$/, '.db')}`;
    const path = join(getBackupsFolder(dataDir), name);
    try {
      await moveBackupAside(place, path);
      await writeWhole(path, (partial) => exportTables(place, partial, migrations, firstDue));
      await shelveBackup(place, path);
    } catch (error) {
      throw badInput(
        `The database could not be backed up, so it was not upgraded. ${describeFault(error) ?? getErrorMessage(error)}`,
      );
    }
  }

  if (databaseUrl) return migratePostgres(databaseUrl, migrations, backUp);
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  await migrateSqlite(getSqliteFile(dataDir), migrations, { backUp });
}
