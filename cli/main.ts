import { Command, CommanderError } from 'commander';
import { describeFault } from '@/lib/base/logging/faults';
import { isUserError } from '@/lib/base/errors';
import { logError } from '@/lib/base/logging/log';
import { version } from '../package.json';
import { stripControlCharacters } from './output';

const program = new Command('failpath')
  .description('Finds the failures that Fabric, Data Factory and Synapse pipelines hide.')
  .version(version)
  .exitOverride();

const commands = new Map<string, () => Promise<(program: Command) => unknown>>([
  ['serve', async () => (await import('./serve')).serveCommand],
  ['demo', async () => (await import('./demo')).demoCommand],
  ['import', async () => (await import('./import')).importCommand],
  ['sync', async () => (await import('./sync')).syncCommand],
  ['inspect', async () => (await import('./inspect')).inspectCommand],
  ['imports', async () => (await import('./imports')).importsCommand],
  ['mapping', async () => (await import('./mapping')).mappingCommand],
  ['run', async () => (await import('./run')).runCommand],
  ['incidents', async () => (await import('./incidents')).incidentsCommand],
  ['outages', async () => (await import('./outages')).outagesCommand],
  ['assets', async () => (await import('./assets')).assetsCommand],
  ['schedules', async () => (await import('./schedules')).schedulesCommand],
  ['report', async () => (await import('./report')).reportCommand],
  ['whatif', async () => (await import('./whatif')).whatifCommand],
  ['lint', async () => (await import('./lint')).lintCommand],
  ['token', async () => (await import('./token')).tokenCommand],
  ['user', async () => (await import('./user')).userCommand],
  ['config', async () => (await import('./config')).configCommand],
  ['rebuild', async () => (await import('./rebuild')).rebuildCommand],
  ['backup', async () => (await import('./backup')).backupCommand],
  ['restore', async () => (await import('./restore')).restoreCommand],
  ['prepare', async () => (await import('./prepare')).prepareCommand],
  ['worker', async () => (await import('./worker')).workerCommand],
]);
// Loading every command takes longer than some take to run, so only help and mistakes do that.
const named = commands.get(process.argv[2] ?? '');
for (const load of named ? [named] : commands.values()) (await load())(program);

// A reader such as `head` may stop listening.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 3));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode ? 2 : 0;
  } else if (isUserError(error)) {
    console.error(stripControlCharacters(`failpath: ${error.message}`));
    process.exitCode = 2;
  } else {
    const fault = describeFault(error);
    if (fault) console.error(`failpath: ${fault}`);
    else logError('failpath', error);
    process.exitCode = 3;
  }
}
