import { readdirSync, mkdirSync, rmSync } from 'node:fs';
import { type Plugin, build } from 'esbuild';

// Half of Zod is its messages in other languages, which every process would load.
const englishZod: Plugin = {
  name: 'english-zod',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) if (name.startsWith('part-')) rmSync(`dist/${name}`);

await build({
  entryPoints: { failpath: 'cli/main.ts', reader: 'cli/reader.ts' },
  outdir: 'dist',
  bundle: true,
  // A large library that is imported where it is used costs no time or memory until then.
  splitting: true,
  chunkNames: 'part-[hash]',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  plugins: [englishZod],
  external: ['better-sqlite3', 'pg-native'],
  banner: {
    js: "#!/usr/bin/env node\nimport { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
