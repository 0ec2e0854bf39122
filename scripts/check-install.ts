// Usage: npm run check-install -- tarball|git. Installs Failpath outside this checkout, and runs demo, import and serve.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dependencies } from '../package.json';
import { whileServing } from './serving';

const way = process.argv[2];
assert(way === 'tarball' || way === 'git', 'Say how to install: tarball or git.');

const folder = mkdtempSync(join(tmpdir(), 'failpath-install-'));
const installed = join(folder, 'node_modules', 'failpath');
// `npm run` describes this checkout in the environment, which must not reach the new install.
const env = {
  ...process.env,
  npm_config_local_prefix: '',
  FAILPATH_DATA_DIR: join(folder, 'data'),
  DATABASE_URL: '',
  npm_config_better_sqlite3_local_prebuilds: folder,
};

const npm = (cwd: string, ...args: string[]) =>
  execFileSync(process.execPath, [process.env.npm_execpath ?? 'npm', ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
const failpath = (...args: string[]) => npm(folder, 'exec', '--no', '--', 'failpath', ...args);

function source(): string {
  if (way === 'git') return `git+${pathToFileURL(process.cwd()).href}`;
  npm('.', 'pack', '--loglevel=warn', '--pack-destination', folder);
  return join(folder, readdirSync(folder).find((name) => name.endsWith('.tgz')) ?? '');
}

/** The addon's installer takes this as it would a download, and so does not compile what this checkout already has. */
function offerBuiltAddon() {
  const { platform, arch, versions } = process;
  const name = `better-sqlite3-v${dependencies['better-sqlite3']}-node-v${versions.modules}-${platform}-${arch}.tar.gz`;
  execFileSync('tar', ['-czf', join(folder, name), 'build/Release/better_sqlite3.node'], {
    cwd: join('node_modules', 'better-sqlite3'),
  });
}

// The first bytes of Linux, macOS and Windows programs.
const PROGRAM = /^(7f454c46|cffaedfe|cafebabe|4d5a9000)/;

const programsIn = (root: string) =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => PROGRAM.test(readFileSync(file).toString('hex', 0, 4)));

/** A page holds some text, and its scripts and styles load. */
async function checkPage(url: string, text: string) {
  const html = await (await fetch(url)).text();
  assert(html.includes(text), `${url} does not say "${text}".`);
  for (const [path] of html.matchAll(/\/_next\/static\/[^"\\]+/g))
    assert((await fetch(new URL(path, url))).ok, `${path} is missing.`);
}

try {
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  offerBuiltAddon();
  npm(folder, 'install', '--prefer-offline', '--no-audit', '--no-fund', source());
  assert.deepEqual(programsIn(installed), [], 'The package holds a platform’s binary.');
  const command = { file: join(installed, 'dist', 'failpath.js'), cwd: folder, env };

  await whileServing(command, 'demo', ({ url }) => checkPage(url, 'Swallowed'));

  cpSync(join('examples', 'run-history'), join(folder, 'exports'), { recursive: true });
  // So much that it is read on a thread, which is a program of its own in the package.
  writeFileSync(join(folder, 'exports', 'padding.json'), `[]${' '.repeat(3_000_000)}`);
  failpath('import', 'exports');
  const incidents = JSON.parse(failpath('incidents', '--all', '--json')) as unknown[];
  assert(incidents.length > 0, 'The import found no incident.');

  const headers = { Authorization: `Bearer ${failpath('token', 'create', '--role', 'viewer').trim()}` };
  await whileServing(command, 'serve', async ({ url, setupUrl }) => {
    await checkPage(setupUrl ?? url, 'Create the first admin');
    const served = (await (
      await fetch(`${url}/api/v1/incidents?state=all`, { headers })
    ).json()) as unknown[];
    assert.equal(served.length, incidents.length);
  });
  console.log(`Installed from a ${way === 'git' ? 'git URL' : way}: demo, import and serve work.`);
} finally {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
