// What `npm start`, `npm test`, `npm run demo` and `npm run bench` do.
// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const [task, ...rest] = process.argv.slice(2);

Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: '1', CHECKPOINT_DISABLE: '1' });

/** @param {string[]} args */
function node(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

/** @param {string[]} args */
const npm = (...args) => node(process.env.npm_execpath ?? 'npm', ...args);

/** @param {string} script */
const typescript = (script) => node('--import', 'tsx', script);

/** @type {(path: string) => string[]} */
const filesIn = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path)
        .sort()
        .flatMap((name) => filesIn(join(path, name)))
    : [path];

/**
 * Does the work unless its stamp shows that it was done for these same inputs.
 * @param {string} stamp @param {string[]} inputs @param {() => void} work
 */
function whenChanged(stamp, inputs, work) {
  const hash = createHash('sha256').update(process.versions.modules);
  for (const file of inputs.flatMap(filesIn))
    if (!file.endsWith('.test.ts')) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  work();
  writeFileSync(stamp, digest);
}

function installPackages() {
  // As `prepare`, this follows an install. A global one from git has put the packages somewhere else.
  const justInstalled = task === 'prepare' && ['ci', 'install'].includes(process.env.npm_command ?? '');
  if (justInstalled && existsSync('node_modules/next')) return;
  process.env.INSTALLING_FAILPATH = '1';
  npm('ci', '--include=dev', '--global=false', '--location=project', '--prefix=.', '--dry-run=false');
  delete process.env.INSTALLING_FAILPATH;
}

function install() {
  whenChanged('node_modules/.installed', ['package-lock.json'], installPackages);
  whenChanged('lib/db/generated/.generated', ['prisma/schema.prisma', 'package-lock.json'], () =>
    typescript('scripts/generate.ts'),
  );
}

function build() {
  install();
  const sources = [
    'app',
    'cli',
    'components',
    'lib',
    'scripts',
    'next.config.ts',
    'postcss.config.mjs',
    'proxy.ts',
    'package.json',
    'package-lock.json',
  ];
  whenChanged('dist/.built', sources, () => {
    typescript('scripts/build-cli.ts');
    node('node_modules/next/dist/bin/next', 'build');
    typescript('scripts/pack-web.ts');
  });
}

// The install that this script starts calls it again, as `prepare`.
if (process.env.INSTALLING_FAILPATH) process.exit();
build();
if (task === 'test') {
  for (const script of ['lint', 'typecheck', 'unused', 'test:unit', 'test:browser']) npm('run', script);
} else if (task === 'bench') {
  node('--import', 'tsx', 'bench/main.ts', ...rest);
} else if (task !== 'build' && task !== 'prepare') {
  // In this process, so that a signal reaches the command itself.
  const command = join(process.cwd(), 'dist', 'failpath.js');
  process.argv = [process.execPath, command, task ?? 'serve', ...rest];
  await import(new URL('../dist/failpath.js', import.meta.url).href);
}
