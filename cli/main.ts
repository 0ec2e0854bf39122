import { Command, CommanderError } from 'commander';
import { describeFault } from '@/lib/db/faults';
import { isUserError } from '@/lib/errors';
import { logError } from '@/lib/log';
import { version } from '../package.json';
import { demoCommand } from './demo';
import { backupCommand } from './backup';
import { importCommand } from './import';
import { importsCommand } from './imports';
import { incidentsCommand } from './incidents';
import { inspectCommand } from './inspect';
import { lintCommand } from './lint';
import { mappingCommand } from './mapping';
import { plainText } from './output';
import { rebuildCommand } from './rebuild';
import { reportCommand } from './report';
import { restoreCommand } from './restore';
import { runCommand } from './run';
import { schedulesCommand } from './schedules';
import { serveCommand } from './serve';
import { syncCommand } from './sync';
import { tokenCommand } from './token';
import { userCommand } from './user';
import { whatifCommand } from './whatif';
import { workerCommand } from './worker';

const program = new Command('failpath')
  .description('Finds the failures that Fabric, Data Factory and Synapse pipelines hide.')
  .version(version)
  .exitOverride();

const commands = [
  serveCommand,
  demoCommand,
  importCommand,
  syncCommand,
  inspectCommand,
  importsCommand,
  mappingCommand,
  runCommand,
  incidentsCommand,
  schedulesCommand,
  reportCommand,
  whatifCommand,
  lintCommand,
  tokenCommand,
  userCommand,
  rebuildCommand,
  backupCommand,
  restoreCommand,
  workerCommand,
];
for (const addTo of commands) addTo(program);

// A reader such as `head` may stop listening.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 3));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode ? 2 : 0;
  } else if (isUserError(error)) {
    console.error(plainText(`failpath: ${error.message}`));
    process.exitCode = 2;
  } else {
    const fault = describeFault(error);
    if (fault) console.error(`failpath: ${fault}`);
    else logError('failpath', error);
    process.exitCode = 3;
  }
}
