import { readFileSync, readdirSync, mkdirSync, rmSync } from 'node:fs';
import { type Plugin, build } from 'esbuild';
import ts from 'typescript';

// Half of Zod is its messages in other languages, which every process would load.
const englishZod: Plugin = {
  name: 'english-zod',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    })),
};

function findLeadingSpreads(node: ts.Node, found: number[] = []): number[] {
  const [first, second] = ts.isObjectLiteralExpression(node) ? node.properties : [];
  if (first && second && ts.isSpreadAssignment(first)) found.push(first.pos);
  ts.forEachChild(node, (child) => void findLeadingSpreads(child, found));
  return found;
}

// Node 20 gives each object made by `{ ...row, more }` a hidden class of its own, so it is several times dearer to make
// and to read. That happens only when the spread comes first, so the prototype that it has anyway is put before it.
const sharedShapes: Plugin = {
  name: 'shared-shapes',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const text = readFileSync(path, 'utf8');
      if (!/\{\s*\.\.\./.test(text)) return undefined;
      const cuts = [0, ...findLeadingSpreads(ts.createSourceFile(path, text, ts.ScriptTarget.Latest))];
      const pieces = cuts.map((cut, at) => text.slice(cut, cuts[at + 1]));
      return { contents: pieces.join('__proto__: Object.prototype,'), loader: 'ts' };
    }),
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
  plugins: [englishZod, sharedShapes],
  external: ['better-sqlite3', 'pg-native'],
  banner: {
    js: "#!/usr/bin/env node\nimport { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
