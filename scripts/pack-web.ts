// Turns Next's standalone output into dist/web, which holds no native addon and no symbolic link.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const isAddon = (path: string) => basename(path).startsWith('better-sqlite3');

rmSync('dist/web', { recursive: true, force: true });
cpSync('.next/standalone', 'dist/web', {
  recursive: true,
  dereference: true,
  filter: (path) => !(isAddon(path) && path.includes('node_modules')),
});
cpSync('.next/static', 'dist/web/.next/static', { recursive: true });

// The server asks for the addon under a hashed name. Point that at the one that npm installed.
const aliases = '.next/standalone/.next/node_modules';
for (const name of existsSync(aliases) ? readdirSync(aliases).filter(isAddon) : []) {
  const folder = join('dist/web/.next/node_modules', name);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name, type: 'commonjs' }));
  writeFileSync(join(folder, 'index.js'), "module.exports = require('better-sqlite3');\n");
}

const start = fileURLToPath(import.meta.resolve('./start-web.ts'));
buildSync({
  entryPoints: [start],
  outfile: 'dist/web/start.js',
  format: 'esm',
  bundle: true,
  platform: 'node',
});
