import { text } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { NewPassword, resetPassword } from '@/lib/auth/change-password';
import { COMMAND_LINE, NO_ACCESS, ROLES } from '@/lib/auth/rights';
import { makeRandomToken } from '@/lib/auth/tokens';
import {
  RoleChange,
  NewUser,
  type Account,
  addUser,
  changeRole,
  getUserLabel,
  listAccounts,
  removeUser,
} from '@/lib/auth/users';
import { describeAccess } from '@/lib/auth/workspace-limit';
import type { Db } from '@/lib/db';
import { badInput } from '@/lib/base/errors';
import { validate } from '@/lib/base/validate';
import { withDatabase } from './database';
import { makeWorkspaceOption } from './workspace-option';
import { type JsonFlag, print, table } from './output';

type Flags = JsonFlag & {
  passwordStdin?: boolean;
  name?: string;
  role?: string;
  workspace?: string[];
  allWorkspaces?: boolean;
};

const signsInWith = ({ issuer }: Account) => issuer || 'password';

/** A local account and one from the provider can have the same address. */
async function findAccount(db: Db, who: string, among: (account: Account) => boolean = () => true) {
  const named = (await listAccounts(db)).filter(({ id, email }) => id === who || email === who.toLowerCase());
  const [account, ...others] = named.some(among) ? named.filter(among) : named;
  if (!account) throw badInput(`There is no user ${who}. See \`failpath user list\`.`);
  if (!others.length) return account;
  const choices = [account, ...others].map((other) => `${other.id} (${signsInWith(other)})`);
  throw badInput(`Several users have that address. Name one by its id: ${choices.join(', ')}.`);
}

/** A password is never an argument, which the shell's history and the process list would show. */
async function withPassword(flags: Flags, set: (db: Db, password: string) => Promise<{ id: string }>) {
  const made = flags.passwordStdin ? null : makeRandomToken().slice(0, 20);
  const password = made ?? (await text(process.stdin)).replace(/\r?\n$/, '');
  const { id } = await withDatabase((db) => set(db, password));
  print({ id, password: made }, flags, () => [
    made ? `The password is shown only this once: ${made}` : 'The password is set.',
  ]);
}

const list = async (flags: Flags) =>
  print(await withDatabase(listAccounts), flags, (accounts) =>
    accounts.length
      ? table([
          ['E-mail', 'Name', 'Role', 'Workspaces', 'Signs in with', 'Id'],
          ...accounts.map((account) => [
            account.email,
            account.name,
            account.role,
            account.workspaces?.join(', ') ?? 'all',
            signsInWith(account),
            account.id,
          ]),
        ])
      : ['There are no users. Add one with `failpath user add EMAIL --role admin`.'],
  );

const add = (email: string, flags: Flags) =>
  withPassword(flags, (db, password) =>
    addUser(
      db,
      COMMAND_LINE,
      validate(NewUser, {
        email,
        password,
        role: flags.role,
        workspaces: flags.workspace,
        name: flags.name ?? email.split('@')[0],
      }),
    ),
  );

const reset = (who: string, flags: Flags) =>
  withPassword(flags, async (db, password) => {
    const account = await findAccount(db, who, ({ issuer }) => !issuer);
    await resetPassword(db, COMMAND_LINE, account.id, validate(NewPassword, { password }));
    return account;
  });

const setRole = (who: string, choice: string, flags: Flags) =>
  withDatabase(async (db) => {
    const { id } = await findAccount(db, who);
    const workspaces = flags.allWorkspaces ? null : flags.workspace;
    await changeRole(db, COMMAND_LINE, id, validate(RoleChange, { role: choice, workspaces }));
    print(await findAccount(db, id), flags, (account) => [
      `The role of ${getUserLabel(account)} is now ${describeAccess(account.role, account.workspaces)}.`,
    ]);
  });

const remove = (who: string, flags: Flags) =>
  withDatabase(async (db) => {
    const account = await findAccount(db, who);
    await removeUser(db, COMMAND_LINE, account.id);
    print({ id: account.id }, flags, () => [`${getUserLabel(account)} no longer has access.`]);
  });

export function userCommand(program: Command) {
  const user = program.command('user').description('manage users, and recover a lost admin');
  const command = (usage: string, description: string) =>
    user.command(usage).description(description).option('--json', 'print JSON');
  const fromStdin = () =>
    new Option('--password-stdin', 'read the password from standard input instead of making one');

  command('list', 'list everyone who has an account').action(list);
  command('add <email>', 'add a local account and print its password')
    .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).makeOptionMandatory())
    .option('--name <name>', 'the name shown beside their decisions')
    .addOption(makeWorkspaceOption('a workspace that they see; repeat it for more (default: all)'))
    .addOption(fromStdin())
    .action(add);
  command('reset-password <user>', 'give a local account a new password, and sign it out')
    .addOption(fromStdin())
    .action(reset);
  command(
    'role <user> <role>',
    `set a role: ${ROLES.join(', ')}; for single sign-on also ${NO_ACCESS} or mapped`,
  )
    .addOption(makeWorkspaceOption('a workspace that they see; repeat it for more (default: as before)'))
    .addOption(new Option('--all-workspaces', 'lift their limit').conflicts('workspace'))
    .action(setRole);
  command('remove <user>', 'take away all access').action(remove);
}
