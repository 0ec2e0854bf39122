import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { NewToken, createToken } from '@/lib/auth/tokens';
import { validate } from '@/lib/base/validate';
import { COMMAND } from '@/test/command';
import { databaseFor, placeFor } from '@/test/databases';
import { teams, work } from '@/test/definitions';
import { load } from '@/test/estate';
import { serveFor } from '@/test/faults/server';
import { at, definition, row, run } from '@/test/wire';

const caught = (step) => [work(step), teams(`Tell of ${step}`, { [step]: 'Failed' })];

async function makeRepository() {
  const { dataDir } = await placeFor('sqlite');
  const cwd = join(dataDir, 'repository');
  const runIn = (program, args, env) =>
    spawnSync(program, args, { cwd, encoding: 'utf8', env: { ...process.env, FAILPATH_TOKEN: '', ...env } });
  return {
    dataDir,
    cwd,
    runIn,
    lint: (flags, env) => runIn(process.execPath, [COMMAND, 'lint', 'factory', ...flags.split(' ')], env),
    write(name, content) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content.properties ? JSON.stringify(content, null, 2) : content);
    },
  };
}

test('against a baseline, a finding fails only if it is new to its file', async () => {
  const { write, lint } = await makeRepository();
  write('factory/a/p.json', definition(caught('Load')));
  // Inside the folder, and as Windows PowerShell saves it.
  write('factory/baseline.json', Buffer.from(`\uFEFF${lint('--json').stdout}`, 'utf16le'));
  const against = '--baseline factory/baseline.json';

  write('factory/a/p.json', definition([work('First'), ...caught('Load')]));
  expect(lint(against)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/0 errors.*in the baseline/),
  });

  write('factory/a/p.json', definition([...caught('Load'), ...caught('More')]));
  write('factory/b/p.json', definition(caught('Load')));
  const { status, stdout } = lint(`${against} --json`);
  const errors = JSON.parse(stdout).pipelines.map(({ findings }) =>
    findings.filter(({ severity }) => severity === 'error').map(({ step, isNew }) => [step, isNew]),
  );
  expect(status).toBe(1);
  expect(errors).toEqual([
    [
      ['Load', false],
      ['More', true],
    ],
    [['Load', true]],
  ]);

  write('milder.json', stdout.replaceAll('"severity": "error"', '"severity": "warning"'));
  expect(lint('--baseline milder.json').stdout).toContain('3 errors');
  expect(lint('--baseline factory/a/p.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a baseline'),
  });
});

test('names in a definition give the build agent no command', async () => {
  const { write, lint } = await makeRepository();
  const name = '5%0A]\n::warning::a #\u0001#vso[task.complete]b ##[error]c';
  write('factory/a;b,c].json', definition(caught(name), '::notice::d'));
  const said = 'If "5%0A]\n: :warning::a # #vso[task.complete]b # #[error]c" fails';

  const [azure, ...afterAzure] = lint('--format azure').stdout.trimEnd().split('\n');
  expect(azure).toContain(
    `##vso[task.logissue type=error;sourcepath=factory/a%3Bb,c%5D.json;linenumber=6;code=swallows-failure]${said.replace('%', '%AZP25').replace('\n', '%0A')}`,
  );
  const [github, ...afterGithub] = lint('--format github').stdout.trimEnd().split('\n');
  expect(github).toContain(
    `::error file=factory/a;b%2Cc].json,line=6,title=swallows-failure::${said.replace('%', '%25').replace('\n', '%0A')}`,
  );
  for (const rest of [afterAzure, afterGithub])
    expect(rest).toEqual([expect.stringMatching(/^1 pipeline: 1 error/)]);
  expect(lint('--notes').stdout).not.toMatch(/##(vso)?\[|^\s*::/m);
});

test.skipIf(process.platform === 'win32')(
  'both examples fail on what a pull request adds, and say what history makes of it',
  async () => {
    const { db, ...place } = await databaseFor('sqlite');
    const now = Math.floor((Date.now() - at(0)) / 60_000);
    for (const [index, start] of [
      now - 100 * 24 * 60,
      ...range(5).map((hours) => now - 60 - hours * 60),
    ].entries())
      await load(db, [run(`r${index}`, 'Failed', start)], {
        value: [row(`r${index}`, 'Load', start, { error: 'Gone' })],
      });
    const { token } = await createToken(db, COMMAND_LINE, validate(NewToken, { name: 'CI', role: 'viewer' }));
    const { url } = await serveFor(place, token, {}, ['--no-worker']);

    const { dataDir, cwd, write, lint, runIn } = await makeRepository();
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd });
    for (const load of [[work('Load')], [...caught('Load'), ...caught('Added')]]) {
      write('factory/nightly.json', definition([...caught('Old'), ...load]));
      for (const command of ['-c init.defaultBranch=main init -q', 'add .', 'commit -qm change'])
        git(...command.split(' '));
    }
    writeFileSync(join(dataDir, 'failpath'), `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`, {
      mode: 0o755,
    });

    for (const [example, start] of [
      ['github.yml', '::error file=factory/nightly.json'],
      ['azure-pipelines.yml', '##vso[task.logissue type=error'],
    ]) {
      const script = /: \|\n((?:( +)\S.*\n)(?:\2.*\n)*)/.exec(
        readFileSync(join(import.meta.dirname, '../examples/ci', example), 'utf8'),
      )[1];
      const scratch = join(dataDir, example);
      const { status, stdout } = runIn('bash', ['-ec', script], {
        PATH: dataDir + delimiter + process.env.PATH,
        FOLDER: 'factory',
        RUNNER_TEMP: scratch,
        AGENT_TEMPDIRECTORY: scratch,
        FAILPATH_URL: url,
        FAILPATH_TOKEN: token,
      });
      expect(status).toBe(1);
      expect(stdout.split('\n').filter((line) => line.startsWith(start))).toEqual([
        expect.stringContaining(
          'In sales, this step failed at least 5 times in 90 days, and this change would have hidden them.',
        ),
        expect.stringContaining('no run of this step is known in 90 days'),
      ]);
    }

    expect(lint(`--server ${url} --workspace other`, { FAILPATH_TOKEN: token }).stdout).toContain(
      'no pipeline of this name',
    );
    expect(lint(`--server ${url} --fail-on never`, { FAILPATH_TOKEN: 'fp_revoked' })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('It does not know the token'),
    });
    expect(lint('--server http://failpath.example').stderr).toContain('must be an https address');
  },
);
