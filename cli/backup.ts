import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { getInstallSecret, readConfig } from '@/lib/base/config';
import { writeBackup } from '@/lib/db/backup';
import { getBackupsFolder, shelveBackup } from '@/lib/db/backup-shelf';
import { formatCount, pluralise } from '@/lib/base/words';
import { MIGRATIONS, withDatabase } from './database';
import { type JsonFlag, print } from './output';

export const makeDatedBackupPath = (prefix: string) =>
  join(
    getBackupsFolder(readConfig().dataDir),
    `${prefix}-${new Date().toISOString().replace(/[-:.]/g, '')}.db`,
  );

async function backUp(path: string | undefined, flags: JsonFlag & { withKey?: boolean }) {
  const written = resolve(path ?? makeDatedBackupPath('failpath'));
  const withKey = !!flags.withKey;
  const { rows, bytes } = await withDatabase(() =>
    writeBackup(readConfig(), written, MIGRATIONS, withKey ? getInstallSecret() : undefined),
  );
  const file = path ? written : await shelveBackup(readConfig(), written);
  print({ file, rows, bytes, withKey }, flags, () => [
    `Wrote ${pluralise(rows, 'row')} (${formatCount(Math.ceil(bytes / 1e6))} MB) to ${file}.`,
    withKey
      ? 'It holds the encryption key, so whoever has it can read stored credentials.'
      : 'It does not hold the encryption key. Keep that too, or stored credentials must be entered again.',
  ]);
}

export const backupCommand = (program: Command) =>
  program
    .command('backup')
    .description('write everything to one file; safe while Failpath is serving')
    .argument(
      '[file]',
      'a new file (default: a dated one under backups, in the data folder or the Blob container)',
    )
    .option('--with-key', 'include the key that stored credentials are encrypted with')
    .option('--json', 'print JSON')
    .action(backUp);
