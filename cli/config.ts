import type { Command } from 'commander';
import { readConfig } from '@/lib/base/config';
import { badInput } from '@/lib/base/errors';
import { pluralise } from '@/lib/base/words';
import { type Outcome, applyConfigFile, checkConfigFile } from '@/lib/features/config-file/apply';
import { exportConfig } from '@/lib/features/config-file/export';
import { buildJsonSchema } from '@/lib/features/config-file/sections';
import { withDatabase } from './database';
import { type JsonFlag, type Line, print } from './output';

const VERBS = { add: 'Add', change: 'Change', remove: 'Remove' };

const describe = ({ changes, adopted, notes, access }: Outcome, done: boolean): Line[] => [
  ...changes.flatMap(({ action, what, details }) => [
    `${VERBS[action]} ${what}`,
    ...details.map((one) => `  ${one}`),
  ]),
  ...access.map(({ user, detail }) => `Access of ${user}: ${detail}`),
  ...adopted.map((what) => `Leave ${what} unchanged, and manage it from the file`),
  ...notes.map((note) => `Note: ${note}`),
  changes.length
    ? `${pluralise(changes.length, 'change')} ${done ? 'made.' : 'would be made. Nothing was changed.'}`
    : `No setting ${done ? 'was' : 'would be'} changed.`,
];

function findFile(path = readConfig().sourcesFile): string {
  if (!path) throw badInput('There is no config file. Set FAILPATH_SOURCES to its path.');
  return path;
}

const printJson = (value: unknown) => console.log(JSON.stringify(value, null, 2));

export function configCommand(program: Command): void {
  const config = program.command('config').description('keep settings in a file');
  config
    .command('export')
    .description('print the present settings as a config file, without any secret')
    .action(async () => printJson(await withDatabase((db) => exportConfig(db, new Date()))));
  config
    .command('check')
    .description('check a config file, and show what it would change')
    .argument('[file]', 'the one in FAILPATH_SOURCES unless given')
    .option('--json', 'print JSON')
    .action(async (file: string | undefined, flags: JsonFlag) => {
      const path = findFile(file);
      print(await withDatabase((db) => checkConfigFile(db, path, new Date())), flags, (one) =>
        describe(one, false),
      );
    });
  config
    .command('apply')
    .description('apply the file in FAILPATH_SOURCES now, without a restart')
    .option('--json', 'print JSON')
    .action(async (flags: JsonFlag) => {
      const path = findFile();
      print(await withDatabase((db) => applyConfigFile(db, path, new Date())), flags, (one) =>
        describe(one, true),
      );
    });
  config
    .command('schema')
    .description("print the config file's JSON Schema, for editors")
    .action(() => printJson(buildJsonSchema()));
}
