import { type Command, Option } from 'commander';
import { readConfig } from '@/lib/base/config';
import { SIZES, type SizeName, buildDemoCompany } from '@/lib/features/demo/company';
import { ensureDemo } from '@/lib/features/demo/ensure';
import { exportDemo } from '@/lib/features/demo/export';
import { pluralise } from '@/lib/base/words';
import { MIGRATIONS } from './database';
import { type JsonFlag, print } from './output';
import { serve, withAddress } from './serve';

interface Flags extends JsonFlag {
  size: SizeName;
  export?: string;
  serve: boolean;
}

function exportFiles(folder: string, flags: Flags) {
  const company = buildDemoCompany(new Date(), SIZES[flags.size]);
  const files = exportDemo(company, folder);
  print({ folder, files, workspaces: company.workspaces.map(({ name }) => name) }, flags, () => [
    `Wrote ${pluralise(files, 'file')} to ${folder}, with a folder for each workspace.`,
  ]);
}

async function demo(flags: Flags) {
  if (flags.export !== undefined) return exportFiles(flags.export, flags);
  console.error('Building the demo: making up a company and importing its history.');
  const folder = await ensureDemo(readConfig().dataDir, MIGRATIONS, { size: flags.size, afresh: true });
  if (!flags.serve) return print({ folder }, flags, () => [`The demo's data is in ${folder}.`]);
  // The demo asks for no sign-in, so it must never open the real database or share its key.
  Object.assign(process.env, {
    FAILPATH_DATA_DIR: folder,
    FAILPATH_DEMO: '1',
    DATABASE_URL: '',
    FAILPATH_SECRET: '',
    FAILPATH_PUBLIC_URL: '',
    FAILPATH_STORAGE_URL: '',
  });
  await serve(flags);
}

export const demoCommand = (program: Command) =>
  withAddress(program.command('demo'), 3001)
    .description('look at a made-up company, kept apart from your own data')
    .addOption(
      new Option('--size <name>', 'how much history to make').choices(Object.keys(SIZES)).default('demo'),
    )
    .option('--export <folder>', 'write its files to a folder instead of serving it')
    .option('--no-serve', 'make its data folder and stop')
    .action(demo);
