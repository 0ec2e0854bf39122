import type { Command } from 'commander';
import { issueSetupToken } from '@/lib/auth/first-admin';
import { readConfig } from '@/lib/base/config';
import { withDatabase } from './database';
import { applySourcesFile } from './sources-file';

/** The launcher's own: it migrates, applies the config file, and prints the setup token if there is one. */
export const prepareCommand = (program: Command) =>
  program.command('prepare', { hidden: true }).action(() =>
    withDatabase(async (db) => {
      await applySourcesFile(db);
      if (!readConfig().demo) process.stdout.write((await issueSetupToken(db)) ?? '');
    }),
  );
