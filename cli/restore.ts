import type { Command } from 'commander';
import { recordAudit } from '@/lib/auth/audit';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { getInstallSecret, readConfig, replaceSecret } from '@/lib/base/config';
import type { Db } from '@/lib/db';
import { restoreBackup, writeBackup } from '@/lib/db/backup';
import { clearKilledRestores, shelveBackup } from '@/lib/db/backup-shelf';
import { badInput } from '@/lib/base/errors';
import { adoptRules } from '@/lib/judge/rules-version';
import { pluralise } from '@/lib/base/words';
import { makeDatedBackupPath } from './backup';
import { MIGRATIONS, withDatabase } from './database';
import { type JsonFlag, print } from './output';

const KEY_NOTES = {
  same: null,
  restored: 'The encryption key was restored too.',
  absent:
    'The backup holds no encryption key. Stored credentials open only with the secret.key or FAILPATH_SECRET that they were saved under.',
  overridden:
    "FAILPATH_SECRET is not the backup's key, so stored credentials will not open. Unset it to use the backup's key, which is now in secret.key.",
};

/** Every import and every change by a person leaves an audit entry. */
const holdsData = async ({ client }: Db) =>
  !!((await client.auditEntry.findFirst()) ?? (await client.mention.findFirst()));

function adoptKey(key: string | null): keyof typeof KEY_NOTES {
  if (!key) return 'absent';
  if (key === getInstallSecret()) return 'same';
  replaceSecret(key);
  return readConfig().secret ? 'overridden' : 'restored';
}

async function restore(path: string, flags: JsonFlag & { replace?: boolean }) {
  const result = await withDatabase(async (db) => {
    clearKilledRestores(readConfig());
    let previous = null as string | null;
    const { rows, key } = await restoreBackup(readConfig(), path, MIGRATIONS, async (key) => {
      if (!(await holdsData(db))) return;
      if (!flags.replace)
        throw badInput('This install already holds data. Add --replace to put the backup in its place.');
      // The present key is about to be replaced, and without it the copy's credentials would be lost.
      const losesKey = key && key !== getInstallSecret();
      const copy = makeDatedBackupPath('before-restore');
      await writeBackup(readConfig(), copy, MIGRATIONS, losesKey ? getInstallSecret() : undefined);
      previous = await shelveBackup(readConfig(), copy);
    });
    const adopted = adoptKey(key);
    await db.write((tx) => recordAudit(tx, COMMAND_LINE, 'backup.restore', path));
    await adoptRules(db);
    return { rows, key: adopted, previous };
  }, 'alone');
  print(result, flags, ({ rows, key, previous }) => [
    `Restored ${pluralise(rows, 'row')} from ${path}.`,
    previous && `What was here before is in ${previous}.`,
    KEY_NOTES[key],
  ]);
}

export const restoreCommand = (program: Command) =>
  program
    .command('restore')
    .description('load a backup, into SQLite or PostgreSQL, whichever it came from')
    .argument('<file>', 'a file from `failpath backup`, or its address in the Blob container')
    .option('--replace', 'replace the data that is here, after backing it up')
    .option('--json', 'print JSON')
    .action(restore);
