import { type Command, Option } from 'commander';
import { COMMAND_LINE, TOKEN_ROLES } from '@/lib/auth/rights';
import { createToken } from '@/lib/auth/tokens';
import { withDatabase } from './database';
import { type JsonFlag, print } from './output';

export const tokenCommand = (program: Command) =>
  program
    .command('token')
    .description('manage API tokens')
    .command('create')
    .description('print a new API token; it cannot be shown again')
    .addOption(
      new Option('--role <role>', 'what the token may do').choices(TOKEN_ROLES).makeOptionMandatory(),
    )
    .option('--name <name>', 'what it is for', 'command line')
    .option('--json', 'print JSON')
    .action(async (flags: JsonFlag) =>
      print(await withDatabase((db) => createToken(db, COMMAND_LINE, flags)), flags, ({ token }) => [token]),
    );
