import { type Command, Option } from 'commander';
import { COMMAND_LINE, TOKEN_ROLES } from '@/lib/auth/rights';
import { NewToken, createToken, listTokens, revokeToken } from '@/lib/auth/tokens';
import { badInput } from '@/lib/base/errors';
import { validate } from '@/lib/base/validate';
import { withDatabase } from './database';
import { type JsonFlag, print, table } from './output';
import { makeWorkspaceOption } from './workspace-option';

async function create({ workspace: names, ...flags }: JsonFlag & { role: string; workspace?: string[] }) {
  const isBound = flags.role === 'ingest' && names?.length === 1;
  const input = validate(NewToken, {
    ...flags,
    ...(isBound ? { workspace: names[0] } : { workspaces: names }),
  });
  print(await withDatabase((db) => createToken(db, COMMAND_LINE, input)), flags, ({ token }) => [token]);
}

const list = async (flags: JsonFlag) =>
  print(await withDatabase(listTokens), flags, (tokens) =>
    tokens.length
      ? table([
          ['Id', 'Name', 'Role', 'Workspaces', 'Created by', 'Created'],
          ...tokens.map(({ id, name, role, createdAs, workspace, workspaces, createdBy, createdAt }) => [
            String(id),
            name,
            role === createdAs ? role : `${role} (made as ${createdAs})`,
            role === 'ingest' ? workspace : (workspaces?.join(', ') ?? 'all'),
            createdBy,
            createdAt.toISOString(),
          ]),
        ])
      : ['There are no tokens.'],
  );

async function revoke(text: string, flags: JsonFlag) {
  if (!/^\d{1,9}$/.test(text)) throw badInput('Name the token by its id, as `failpath token list` shows it.');
  const id = Number(text);
  await withDatabase((db) => revokeToken(db, COMMAND_LINE, id));
  print({ id }, flags, () => [`Token ${id} is revoked.`]);
}

export function tokenCommand(program: Command) {
  const token = program.command('token').description('manage API tokens');
  const command = (usage: string, description: string) =>
    token.command(usage).description(description).option('--json', 'print JSON');

  command('create', 'print a new API token; it cannot be shown again')
    .addOption(
      new Option('--role <role>', 'what the token may do').choices(TOKEN_ROLES).makeOptionMandatory(),
    )
    .option('--name <name>', 'what it is for', 'command line')
    .addOption(
      makeWorkspaceOption(
        'a workspace that it sees; repeat it for more (default: all). An ingest token logs to one (default: the first that it does)',
      ),
    )
    .action(create);
  command('list', 'list the active tokens').action(list);
  command('revoke <id>', 'stop a token from working').action(revoke);
}
